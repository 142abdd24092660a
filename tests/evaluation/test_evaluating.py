"""The model reads plain sentences rightly, so labels that are wrong on purpose give known scores."""

import json
from xml.etree import ElementTree

import pytest

import thingraph
from thingraph.cli.main import main
from thingraph.evaluation.metrics import Counts

TEXT = "Marie Curie was born in Warsaw. She married Pierre Curie."
MARIE = ("m", "Person", "Marie Curie", "She")
WARSAW, PIERRE = ("w", "Place", "Warsaw"), ("p", "Person", "Pierre Curie")


def record(entities, facts=(), text=TEXT):
    def mentions(words):
        return [{"start": text.index(each), "end": text.index(each) + len(each)} for each in words]

    return {
        "text": text,
        "entities": [
            {"id": key, "type": name, "mentions": mentions(words)} for key, name, *words in entities
        ],
        "relations": [dict(zip(("subject", "predicate", "object"), f.split(), strict=True)) for f in facts],
    }


@pytest.fixture
def labelled(tmp_path):
    def labelled(*records):
        content = "\n".join(each if isinstance(each, str) else json.dumps(each) for each in records)
        (tmp_path / "labelled.txt").write_text(content)
        return tmp_path / "labelled.txt"

    return labelled


@pytest.fixture
def sections(labelled, extractor):
    return lambda *records: thingraph.evaluate(labelled(*records), extractor).sections


def test_right_labels_score_100_in_every_task(sections):
    found = sections(record([MARIE, WARSAW, PIERRE], ["m birthPlace w", "p spouse m"]))
    scores = {task: section.scores()["all"] for task, section in found.items()}
    assert scores == {"names": Counts(3, 3, 3), "coreference": Counts(1, 1, 1), "relations": Counts(2, 2, 2)}


def test_only_what_the_file_labels_is_judged(sections):
    found = sections(record([MARIE, PIERRE], ["m spouse p"]))
    assert found["names"].scores() == {"Person": Counts(2, 2, 2), "all": Counts(2, 2, 2)}
    assert found["relations"].scores() == {"spouse": Counts(1, 1, 1), "all": Counts(1, 1, 1)}


def test_a_missing_label_and_a_reversed_fact_are_mistakes(sections):
    found = sections(record([MARIE, WARSAW], ["w birthPlace m"]))
    assert found["names"].scores()["Person"] == Counts(1, 2, 1)
    assert found["relations"].scores()["birthPlace"] == Counts(0, 1, 1)
    [mistake] = found["names"].mistakes
    assert mistake.sentence == "She married [Pierre Curie]."


def test_wikidata_s_properties_stand_for_our_predicates(sections):
    found = sections(record([MARIE, WARSAW, PIERRE], ["m P19 w", "m P26 p", "m admires p"]))["relations"]
    assert found.lacking == {"admires"}
    assert (found.scores()["all known"], found.scores()["all"]) == (Counts(2, 2, 2), Counts(2, 2, 3))


def test_a_fine_type_is_scored_apart_from_its_category(sections):
    found = sections(record([("w", "Country", "Warsaw")]))
    assert found["names"].f1 == 100
    assert found["types"].confusion.cells == {("Country", "City"): 1}


def test_a_set_of_pairs_judges_only_its_pair(sections):
    text = "Ann Lee was born in Paris. Tom Hill was born in Rome."
    pair = {"text": text, "h": {"pos": [0, 7]}, "t": {"pos": [20, 25]}, "relation": "birthPlace"}
    assert sections(pair)["relations"].scores()["all"] == Counts(1, 1, 1)


def test_semeval_gets_its_official_score(sections):
    sentence = '\t"The <e1>fire</e1> was caused by a <e2>spark</e2>."\nCause-Effect'
    found = sections(f"1{sentence}(e2,e1)", f"2{sentence}(e1,e2)")
    assert found["marked pairs"].figures == {"official macro-F1": 50}


def test_a_tree_is_scored_on_the_file_s_words(sections):
    rows = ["1 She 2 nsubj:x", "2 sold 0 root", "3 cars 2 iobj", "4 . 1 punct"]
    found = sections(*("{}\t{}\t_\t_\t_\t_\t{}\t{}\t_\t_".format(*row.split()) for row in rows))
    assert found["tree"].figures == {"LAS": 50, "UAS": 75}


def test_words_are_scored_by_category(sections):
    words = [{"start": 0, "end": 5, "category": "Person"}, {"start": 24, "end": 30, "category": "Event"}]
    found = sections({"text": TEXT, "words": words})
    assert found["words"].confusion.cells == {("Person", "Person"): 1, ("Event", "Place"): 1}


def test_a_file_without_labels_is_refused(sections):
    with pytest.raises(thingraph.InputError, match="no label of a kind that this model gives"):
        sections(record([]))


def test_the_command_lists_mistakes_and_writes_a_harmless_page(labelled, tmp_path, capfd):
    hostile = record([("w", "<script>", "Warsaw"), MARIE], ["m birthPlace w"], TEXT + " <script>\x1b[2J")
    file, page = str(labelled(hostile)), tmp_path / "report.html"
    assert main(["evaluate", file, "--report", str(page)]) == 0
    printed = capfd.readouterr().out
    assert "line 1: Pierre Curie: labelled (none), predicted Person" in printed
    assert "\x1b" not in printed
    html = page.read_text(encoding="utf-8")
    assert "<script>" not in html
    pictures = [
        ElementTree.fromstring(f"<svg{part.split('</svg>')[0]}</svg>") for part in html.split("<svg")[1:]
    ]
    assert "How often facts are right" in "".join(pictures[-1].itertext())

    assert main(["evaluate", file, "--json"]) == 0
    assert json.loads(capfd.readouterr().out)["relations"]["scores"]["birthPlace"]["f1"] == 100
