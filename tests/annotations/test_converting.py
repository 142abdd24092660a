import json
from itertools import accumulate
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import thingraph
from thingraph import Document, Entity, Mention, Relation
from thingraph.annotations.files import read_labelled
from thingraph.cli.main import main

WORDS = st.sampled_from(
    ["Acme", "Zoë", "e\u0301clair", "she", "1867", "French", "東京", "A&B", "x🔥y", "#", "O"]
)
GAPS = st.sampled_from([" ", " and ", ". ", "\n", "\r\n", "\u00a0", " 🔥 ", ' "so" ', "\t", "\n\n", " <b> "])
TYPES = st.sampled_from(["Person", "Corporation", "Date", "chemical compound", "a-b/c", "100%"])
KINDS = st.sampled_from(["name", "nominal", "pronoun", "adjective", "date"])


@st.composite
def documents(draw):
    spellings = draw(
        st.lists(st.one_of(WORDS, st.tuples(WORDS, GAPS, WORDS).map("".join)), min_size=1, max_size=6)
    )
    parts = [part for spelling in spellings for part in (spelling, draw(GAPS))]
    edges, groups = [0, *accumulate(map(len, parts))], {}
    for index, spelling in enumerate(spellings):
        mention = Mention(edges[2 * index], edges[2 * index + 1], spelling, draw(KINDS), 1.0)
        groups.setdefault(draw(st.sampled_from("abcd")), []).append(mention)
    entities = tuple(Entity(key, "N", draw(TYPES), "Other", tuple(own)) for key, own in groups.items())
    ids = st.sampled_from(sorted(groups))
    triples = draw(
        st.lists(st.tuples(ids, st.sampled_from(["owns", "part of", "per:age"]), ids), unique=True)
    )
    relations = tuple(Relation(*each, 1.0, (), draw(st.booleans())) for each in triples if each[0] != each[2])
    return Document(draw(st.sampled_from(["a", "../b c", ".ü"])), "".join(parts), entities, relations)


def through(format, document, folder):
    thingraph.write(document, folder / "in.jsonl")
    thingraph.convert(folder / "in.jsonl", folder / "out", format)
    return [record.document for record in read_labelled(folder / "out")[0].records]


def content(document, key):
    """The entities and facts, with each entity as its type and what `key` keeps of each mention."""
    entities = {each.id: (each.type, *map(key, each.mentions)) for each in document.entities}
    facts = [(entities[each.subject], each.predicate, entities[each.object]) for each in document.relations]
    return sorted(entities.values()), sorted(facts)


def squeezed(mention):
    return "".join(mention.text.split())


def test_json_lines_keep_everything(extractor, tmp_path):
    document = extractor.extract("Marie Curie was born in Warsaw in 1867. She left the Sorbonne.")
    assert document.relations
    assert through("jsonl", document, tmp_path) == [document]


@pytest.mark.parametrize("format", ["jsonl", "brat", "label-studio"])
@settings(max_examples=30)
@given(document=documents())
def test_labelling_tools_give_back_every_label(tmp_path_factory, format, document):
    [back] = through(format, document, tmp_path_factory.mktemp("trip"))
    assert (back.id, back.text) == (document.id, document.text)
    assert content(back, repr) == content(document, repr)
    assert sum(each.past for each in back.relations) == sum(each.past for each in document.relations)


@settings(max_examples=30)
@given(document=documents())
def test_docred_keeps_entities_and_facts(tmp_path_factory, document):
    [back] = through("docred", document, tmp_path_factory.mktemp("trip"))
    assert content(back, squeezed) == content(document, squeezed)


@settings(max_examples=30)
@given(document=documents())
def test_columns_keep_names(tmp_path_factory, document):
    back = through("conll", document, tmp_path_factory.mktemp("trip"))
    names = [
        (m.start, squeezed(m), e.type.replace(" ", "_"), m.kind)
        for e in document.entities
        for m in e.mentions
    ]
    assert [(squeezed(each.mentions[0]), each.type) for part in back for each in part.entities] == [
        (text, label) for _, text, label, kind in sorted(names) if kind not in ("nominal", "pronoun")
    ]


@pytest.mark.parametrize("format", ["opennre", "semeval"])
@settings(max_examples=30)
@given(document=documents().filter(lambda each: each.relations))
def test_formats_of_pairs_keep_facts(tmp_path_factory, format, document):
    back = through(format, document, tmp_path_factory.mktemp("trip"))
    for (subject, relation, target), pair in zip(document.facts(), back, strict=True):
        [(first, fact, second)] = pair.facts()
        assert fact.predicate == relation.predicate
        assert squeezed(first.mentions[0]) in map(squeezed, subject.mentions)
        assert squeezed(second.mentions[0]) in map(squeezed, target.mentions)


SEMEVAL = (
    '1\t"A <e1>fire</e1> from a "hot" <e2>spark</e2>."\nCause-Effect(e2,e1)\nComment:\n\n'
    '2\t"A <e1>cat</e1> saw a <e2>dog</e2>."\nOther\nComment:\n\n'
)


def test_the_command_round_trips_semeval(tmp_path, capfd):
    (tmp_path / "in.txt").write_text(SEMEVAL)
    assert main(["convert", str(tmp_path / "in.txt"), "-o", str(tmp_path / "mid.jsonl")]) == 0
    assert main(["convert", str(tmp_path / "mid.jsonl"), "--format", "semeval"]) == 0
    assert capfd.readouterr() == (SEMEVAL, "")


def test_what_a_format_cannot_hold_is_reported(tmp_path, caplog):
    (tmp_path / "in.txt").write_text(SEMEVAL)
    thingraph.convert(tmp_path / "in.txt", tmp_path / "out.conll")
    assert "relations or coreference columns do not hold: 1" in caplog.text


def test_a_fault_writes_nothing_and_an_input_is_never_overwritten(tmp_path):
    source = tmp_path / "in.jsonl"
    source.write_text(json.dumps({"text": "a", "entities": [{"id": 1, "type": "X", "mentions": []}]}))
    with pytest.raises(thingraph.InputError):
        thingraph.convert(source, tmp_path / "out.jsonl")
    with pytest.raises(thingraph.ThingraphError, match="also an input"):
        thingraph.convert(source, source, skip_faults=True)
    assert list(tmp_path.iterdir()) == [source]


def test_label_studio_gets_an_interface_with_every_label(tmp_path):
    (tmp_path / "in.txt").write_text('1\t"<e1>A</e1> and <e2>B</e2>"\nR&D <partner>(e1,e2)\n')
    thingraph.convert(tmp_path / "in.txt", tmp_path / "view.xml", "label-studio-config")
    values = [
        each.get("value") for each in ElementTree.parse(tmp_path / "view.xml").iter() if each.get("value")
    ]
    assert values == ["R&D <partner>", "sameAs", "Thing", "$text"]
