"""Our JSON Lines, and the checks that every format's records go through."""

import pytest

from thingraph import InputError
from thingraph.annotations.files import read_labelled
from thingraph.evaluation.evaluating import fitted

TEXT = "Ann Lee left Acme on 3 May 2019. She is French."


def entity(entity_id, type_name, *spans, **fields):
    mentions = [{"start": start, "end": end, **fields} for start, end in spans]
    return {"id": entity_id, "type": type_name, "mentions": mentions}


ANN, ACME = entity("a", "Person", (0, 7), (33, 36)), entity("b", "corporation", (13, 17))
LEFT = {"subject": "a", "predicate": "left", "object": "b"}
GOOD = {"text": TEXT, "entities": [ANN, ACME], "relations": [LEFT]}


def test_what_a_file_leaves_out_is_filled_in(read):
    extra = [entity(3, "Date", (21, 31)), entity(4, "Country", (40, 46))]
    [document] = read([GOOD | {"entities": [ANN, ACME, *extra]}])
    assert [(e.name, e.category, e.value, [m.kind for m in e.mentions]) for e in document.entities] == [
        ("Ann Lee", "Person", None, ["name", "pronoun"]),
        ("Acme", "Organization", None, ["name"]),
        ("3 May 2019", "Intangible", "2019-05-03", ["date"]),
        ("French", "Place", None, ["adjective"]),
    ]


FAULTS = {
    "is 'Acme' in the text, but is quoted as 'Bolt'": {
        "entities": [ANN, entity("b", "X", (13, 17), text="Bolt")]
    },
    "the span 13-99 is empty or outside": {"entities": [ANN, entity("b", "X", (13, 99))]},
    "the span 12-13 is blank": {"entities": [ANN, entity("b", "X", (12, 13))]},
    "left points to 'b', which is no entity": {"entities": [ANN]},
    "two entities have the id 'b'": {"entities": [ANN, ACME, ACME]},
    "entity 'c' has no mention": {"entities": [ANN, ACME, entity("c", "X")]},
    "the evidence of left lies outside": {"relations": [LEFT | {"evidence": [{"start": 0, "end": 99}]}]},
    "'Animal' is none of the categories": {"words": [{"start": 0, "end": 3, "category": "Animal"}]},
}


@pytest.mark.parametrize("message", FAULTS)
def test_a_fault_stops_reading_or_is_skipped_aloud(read, caplog, message):
    records = [GOOD, GOOD | FAULTS[message]]
    with pytest.raises(InputError, match=f"labelled.txt, line 2: .*{message}"):
        read(records)
    documents = read(records, skip_faults=True)
    assert [document.entities[0].name for document in documents] == ["Ann Lee", "Ann Lee"]
    assert message in caplog.text


@pytest.mark.parametrize(
    ("change", "remark"),
    [
        ({"entities": [ANN, ACME, entity("c", "Surname", (4, 7))]}, "line 1: 'Ann Lee' and 'Lee'"),
        ({"relations": [LEFT | {"object": "a"}]}, "relations of a thing to itself"),
        ({"relation": [LEFT]}, "line 1: relation"),
    ],
)
def test_what_a_rule_deals_with_is_reported(read, caplog, change, remark):
    assert len(read([GOOD | change])) == 1
    assert remark in caplog.text


def test_a_label_inside_a_word_is_widened(read, tmp_path, caplog):
    read([{"text": TEXT, "entities": [entity("b", "Corporation", (13, 16))]}])
    [file] = fitted(read_labelled(tmp_path / "labelled.txt"))
    assert file.records[0].document.entities[0].mentions[0].text == "Acme"
    assert "line 1: 'Acm' in 'Acme'" in caplog.text


def test_thousands_of_faults_do_not_flood_the_terminal(read, caplog):
    with pytest.raises(InputError, match="2,000 faults in all"):
        read([GOOD | {"entities": [ANN]}] * 2000)
    assert len(caplog.records) < 100


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"text": "a", "entities": []}\n{"text": "b", \n', "line 2: not JSON"),
        ('[{"text": "a", ', "not JSON"),
        ([{"id": 1, "text": "a"}], "not labelled data in a known format: its keys are id, text"),
        (b"\x00\x01\x02\x03" * 50, "a binary file"),
    ],
)
def test_other_files_are_refused_by_name(read, content, message):
    with pytest.raises(InputError, match=f"labelled.txt.*{message}"):
        read(content)
