"""The reader of marked pairs learns, and so gets pairs to learn from."""

from itertools import islice
from random import Random

import pytest

from thingraph.annotations.semeval import read_semeval
from thingraph.extraction.extractor import Extractor
from thingraph.extraction.model_folder import DEFAULT_MODEL, TOKENIZER_FILE
from thingraph.extraction.pieces import Speller
from thingraph.training.adapting.marked import adapt_marked_reader
from thingraph.training.adapting.networks import restored
from thingraph.training.corpora.written import FOLDER, passages
from thingraph.training.examples import Coverage, Draft
from thingraph.training.marked.unlabelled import likeliest, likely_pairs, recombined
from thingraph.training.network.joint import float_finder


def pair(sentence, label):
    [read] = read_semeval(f'1\t"{sentence}"\n{label}\n', "test")
    return read


def nouns(marked):
    return tuple(marked.text[span.start : span.end] for span in (marked.first, marked.second))


CAUSE = pair("The <e1>outage</e1> was caused by a <e2>storm</e2>.", "Cause-Effect(e2,e1)")
MOVE = pair("We poured the <e1>rain water</e1> into a <e2>tank</e2>.", "Entity-Destination(e1,e2)")


@pytest.fixture
def finder(extractor):
    return float_finder(
        restored(DEFAULT_MODEL, extractor.vocabulary), Speller(DEFAULT_MODEL / TOKENIZER_FILE)
    )


def test_related_nouns_are_found_in_plain_text(finder):
    texts = ["", "Yes.", "The dog slept near a tree. " * 9 + "The delay was caused by a strike."]
    [best] = likeliest(likely_pairs(finder, texts), [CAUSE], 1)
    assert (nouns(best), best.label) == (("delay", "strike"), CAUSE.label)


def test_recombined_pairs_mark_their_new_nouns():
    made = {nouns(each) for each in recombined([CAUSE, MOVE], [], 300, Random(0))}
    assert made == {(first, second) for first in ("outage", "rain water") for second in ("storm", "tank")}


def test_a_user_s_convention_is_learnt_and_other_relations_are_kept(finder, tmp_path):
    things = ("engine", "valve", "pump", "wheel", "lid", "handle")
    own = [
        pair(f"The <e1>{each}</e1> docks with the <e2>frame</e2>.", "Message-Topic(e1,e2)") for each in things
    ]
    asked, model = [own.pop(), CAUSE, MOVE], Extractor(finder, jobs=1)
    assert next(model.relate_many(asked)) != asked[0].label
    examples = [Draft(each.text).example(Coverage(), each) for each in own]
    rehearsed = list(islice(passages(FOLDER / "nouns.txt"), 25))
    adapt_marked_reader(
        finder.network.network, finder, examples, rehearsed, checkpoint=tmp_path / "reader.pt", seed=1
    )
    assert list(model.relate_many(asked)) == [each.label for each in asked]
