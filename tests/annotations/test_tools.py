"""Exports of brat and Label Studio."""

import json

import pytest

from thingraph import InputError

SPANS = "T1\tCompany 0 4\tAcme\nT2\tCompany 10 14\tBolt\n"


@pytest.fixture
def brat(read, tmp_path):
    def brat(text, lines, **options):
        (tmp_path / "a.txt").write_bytes(text.encode())
        return read(lines, "a.ann", **options)[0]

    return brat


@pytest.mark.parametrize("roles", ["Arg1:T1 Arg2:T2", "Arg2:T2 Arg1:T1", "Plaintiff:T1 Defendant:T2\t"])
def test_brat_roles(brat, facts, roles):
    assert facts(brat("Acme sued Bolt.", f"{SPANS}R1\tsued {roles}\n")) == [("Acme", "sued", "Bolt")]


@pytest.mark.parametrize("start", [10, 11])
def test_brat_may_count_crlf_as_one(brat, names, start):
    document = brat("Acme sued\r\nBolt.", f"T1\tCompany {start} {start + 4}\tBolt\r\n")
    assert names(document) == [("Bolt", "Company")]


def test_brat_reports_what_it_cannot_hold(brat, names, caplog):
    lines = (
        "T1\tPlace 0 5;16 23\tNorth America\nT2\tGo 24 28\twent\nE1\tGo:T2 Agent:T1\n#1\tNotes T1\tcheck\n"
    )
    assert names(brat("North and South America went", lines))[0] == ("North and South America", "Place")
    assert all(f"a.ann, line {line}" in caplog.text for line in (1, 3, 4))


def test_brat_equivalence_joins_mentions(brat):
    [entity] = brat("Acme sued Bolt.", f"{SPANS}*\tEquiv T1 T2\n").entities
    assert [mention.text for mention in entity.mentions] == ["Acme", "Bolt"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("T3\tCompany 5 9\tZeta", "'sued' in the text, but is quoted as 'Zeta'"),
        ("R1\tsued Arg1:T1 Arg2:T9", "sued points to T9"),
        ("T1\tCompany 5 9\tsued", "two spans have the id T1"),
        ("hello", "not a brat annotation"),
    ],
)
def test_brat_faults(brat, line, message):
    with pytest.raises(InputError, match=f"a.ann, line 3: .*{message}"):
        brat("Acme sued Bolt.", SPANS + line)


def region(region_id, start, text):
    value = {"start": start, "end": start + len(text), "text": text, "labels": ["Company"]}
    return {"id": region_id, "type": "labels", "from_name": "label", "to_name": "text", "value": value}


def arrow(**fields):
    return {"type": "relation", "from_id": "a", "to_id": "b", "labels": ["sued"], **fields}


def task(*results, text="Acme sued Bolt.", start=10, **fields):
    result = [region("a", text.index("Acme"), "Acme"), region("b", start, "Bolt"), *results]
    return {"id": 5, "data": {"text": text}, "annotations": [{"result": result}], "predictions": [3]} | fields


@pytest.mark.parametrize(
    ("direction", "subjects"), [("right", ["Acme"]), ("left", ["Bolt"]), ("bi", ["Acme", "Bolt"])]
)
def test_label_studio_directions(read, facts, direction, subjects):
    [document] = read(json.dumps([task(arrow(direction=direction))]))
    assert [subject for subject, _, _ in facts(document)] == subjects


@pytest.mark.parametrize("start", [13, 15], ids=["code points", "UTF-16"])
def test_label_studio_offsets_after_emoji(read, names, start):
    [document] = read(json.dumps([task(text="Acme 🔥🔥 sued Bolt.", start=start)]))
    assert names(document) == [("Acme", "Company"), ("Bolt", "Company")]


def test_label_studio_finds_the_text_under_another_key(read):
    [document] = read([task(data={"url": "a rather long address of the page", "body": "Acme sued Bolt."})])
    assert document.text == "Acme sued Bolt."


def test_label_studio_never_trains_on_what_nobody_checked(read, facts, caplog):
    corrected = task()
    corrected["annotations"] += task(arrow())["annotations"]
    unchecked = task(annotations=[], predictions=task()["annotations"])
    skipped = task(annotations=[{"result": [], "was_cancelled": True}])
    assert list(map(facts, read(json.dumps([corrected, unchecked, skipped])))) == [[("Acme", "sued", "Bolt")]]
    assert "skipped or never annotated, left out: 2" in caplog.text


@pytest.mark.parametrize(
    ("item", "message"),
    [
        (task(start=5), "record 1: the span 5-9 is 'sued' in the text"),
        (task(arrow(to_id="gone")), "record 1: sued points to 'gone'"),
        (task(arrow(labels=[])), "record 1: the relation from a to b has no label"),
        ({"text": "Acme", "annotation_id": 1, "label": []}, "export as JSON"),
    ],
)
def test_label_studio_faults(read, item, message):
    with pytest.raises(InputError, match=message):
        read(json.dumps([item]))
