"""Names the SemEval relation of two spans that the caller marked."""

from typing import NamedTuple

import numpy as np

from thingraph.document import MarkedPair
from thingraph.errors import InputError
from thingraph.extraction.batch import Batch
from thingraph.extraction.findings import Finder
from thingraph.extraction.links import antecedent_candidates
from thingraph.extraction.mentions import NOMINAL, Mentions
from thingraph.extraction.pairs import Pairs
from thingraph.extraction.pieces import Speller
from thingraph.extraction.windows import Passage, whole_passage
from thingraph.ontology.predicates import SEMEVAL_LABELS, opposite_label


class Marked(NamedTuple):
    passage: Passage
    # First and last words of the two spans, in text order.
    spans: list[tuple[int, int]]
    is_reversed: bool


def locate(speller: Speller, pair: MarkedPair) -> Marked:
    passage = whole_passage(pair.text, speller)
    spans = [passage.covering(span.start, span.end) for span in (pair.first, pair.second)]
    if any(first > last for first, last in spans):
        raise InputError(f"pair {pair.id}: a marked span holds no word")
    return Marked(passage, sorted(spans), pair.second < pair.first)


def relate(finder: Finder, marked: list[Marked]) -> list[str]:
    network = finder.network
    batch = Batch([each.passage for each in marked])
    spans = np.array([each.spans for each in marked]) + batch.passage_edges[:-1, None, None]
    first, last = spans.reshape(-1, 2).T
    mentions = Mentions.at(batch, first, last, np.full(len(first), NOMINAL))
    pairs = Pairs(np.arange(0, len(first), 2), np.arange(1, len(first), 2), near=len(marked))
    words, table = finder.read_words(batch), mentions.table(batch)
    reading = network.read_mentions(words, table, *antecedent_candidates(batch, mentions))
    best = network.read_pairs(words, reading, table, *pairs.tables(mentions)).marked.argmax(axis=1)
    labels = [SEMEVAL_LABELS[index] for index in best.tolist()]
    return [
        opposite_label(label) if each.is_reversed else label
        for label, each in zip(labels, marked, strict=True)
    ]
