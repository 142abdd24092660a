"""The formats that mark pairs or list spans: each must give the same fact."""

import json
import re

import pytest

from thingraph import InputError

TOKENS = ["Acme", "Foods", "-LRB-", "Ohio", "-RRB-", "sued", "Bolt", "Inc", "."]
TEXT = "Acme Foods (Ohio) sued Bolt Inc."
OPENNRE = {"token": TOKENS, "h": {"pos": [0, 2]}, "t": {"pos": [6, 8]}, "relation": "sued"}
TACRED = {"subj_start": 0, "subj_end": 1, "obj_start": 6, "obj_end": 7, "relation": "sued"}
CORE = {"context": TOKENS, "e1_start": 6, "e1_end": 7, "e2_start": 0, "e2_end": 1, "relation": "sued"}
FEWREL = {"tokens": TOKENS, "h": ["acme foods", "Q1", [[0, 1]]], "t": ["bolt", "Q2", [[6, 7]]]}
CROSSRE = {"sentence": TOKENS, "ner": [[0, 1, "org"], [6, 7, "org"]], "relations": [[0, 1, 6, 7, "sued", ""]]}
DOCRED = {
    "sents": [TOKENS[:5], TOKENS[5:]],
    "vertexSet": [
        [{"sent_id": 1, "pos": [1, 3], "type": "ORG", "name": "Bolt Inc"}],
        [{"sent_id": 0, "pos": [0, 2], "type": "ORG", "name": "Acme Foods"}],
    ],
    "labels": [{"h": 1, "t": 0, "r": "sued", "evidence": [1]}],
}
FACT = {"property": "sued", "subjectStart": 0, "subjectEnd": 10, "objectStart": 23, "objectEnd": 31}
FORMATS = {
    "opennre tokens": [OPENNRE],
    "opennre characters": [{"text": TEXT, "h": {"pos": [0, 10]}, "t": {"pos": [23, 31]}, "relation": "sued"}],
    "tacred": json.dumps([TACRED | {"token": TOKENS}], indent=1),
    "tacred tokens": [TACRED | {"tokens": TOKENS}],
    "core": [CORE | {"invert_relation": 1}],
    "fewrel": json.dumps({"sued": [FEWREL]}),
    "crossre": [CROSSRE],
    "docred": json.dumps([DOCRED]),
    "knowledgenet": [
        {"text": TEXT, "facts": [FACT], "exhaustivelyAnnotatedProperties": ["sued"], "documentId": "1"}
    ],
    "semeval": '1\t"<e2>Acme Foods</e2> (Ohio) sued <e1>Bolt Inc</e1>."\r\nsued(e2,e1)\r\nComment:\r\n\r\n',
}


@pytest.mark.parametrize("format", FORMATS)
def test_each_format_gives_the_fact(read, facts, caplog, format):
    [document] = read(FORMATS[format])
    assert (document.text, facts(document)) == (TEXT, [("Acme Foods", "sued", "Bolt Inc")])
    assert not caplog.text


@pytest.mark.parametrize("label", ["NA", "N/A", "no_relation", "Other", "None", "undefined"])
def test_spellings_of_no_relation(read, label):
    [document] = read([OPENNRE | {"relation": label}])
    assert (len(document.entities), document.relations) == (2, ())


def test_a_docred_pair_can_have_several_labels(read, facts):
    [document] = read([DOCRED | {"labels": [{"h": 1, "t": 0, "r": name} for name in ("sued", "owns")]}])
    assert [predicate for _, predicate, _ in facts(document)] == ["sued", "owns"]


def test_semeval_keeps_inner_quotes_and_parts_a_mark_from_letters(read, facts):
    [document] = read('7\t"The "big" wild<e1>fire</e1> came from a <e2>spark</e2>."\nCause-Effect(e2,e1)\n')
    assert (document.id, document.text) == ("7", 'The "big" wild fire came from a spark.')
    assert facts(document) == [("spark", "causes", "fire")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ([OPENNRE, OPENNRE | {"t": {"pos": [8, 12]}}], "line 2: a marked span is empty or outside"),
        ([OPENNRE, {"token": TOKENS, "relation": "x"}], "line 2: Object missing required field `h`"),
        (json.dumps([DOCRED | {"labels": [{"h": 5, "t": 0, "r": "x"}]}]), "record 1: x points to '5'"),
        (json.dumps([DOCRED | {"sents": [TOKENS[:5]]}]), "record 1: entity 0: sentence 1 has no tokens"),
        ('1\t"<e1>A</e1> <e2>b</e2>"\nCause-Efect(e1,e2)\n', "line 2: .* misspelling of Cause-Effect"),
        (
            "<e1>A</e1> <e2>b</e2>\nCause-Effect(e1,e2)\n<e1>A</e1> <e2>b</e2>\nFoo(e1,e2)",
            "line 4: the label Foo",
        ),
        ('1\t"<e1>A</e1> <e2>b</e2>"\n', "no sentence has a label"),
    ],
)
def test_faults_name_their_record(read, caplog, content, message):
    with pytest.raises(InputError) as error:
        read(content)
    assert re.search(f"labelled.txt[,:] {message}", f"{caplog.text}{error.value}")


def test_a_name_that_disagrees_with_its_position_is_reported(read, caplog):
    read([OPENNRE | {"h": {"pos": [0, 2], "name": "Zeta"}}])
    assert "labelled.txt, line 1: 'Zeta' and 'Acme Foods'" in caplog.text
