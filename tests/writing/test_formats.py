import csv
import io
import json
import subprocess
import sys

import msgspec
import networkx
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from msgspec.structs import replace

from thingraph import Document, Word
from thingraph.writing.formats import FORMATS, WORD_FORMATS, dumps

any_text = st.text(
    st.characters(exclude_categories=()) | st.sampled_from("\"'<>&\\;,\r\n\0\ud800"), min_size=1
)
GRAPH_FILES = ["table", "jsonl", "json-ld", "turtle", "nquads", "csv", "graphml", "html"]
LABELLED = Document("a", "Ann =1", (), (), (Word(0, 3, "Ann", "Person", 0.9), Word(4, 6, "=1", "Other", 1.0)))


def rows(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


def neo4j_files(documents):
    files = {}
    for name, chunk in FORMATS["neo4j"].write_folder(documents):
        files[name] = files.get(name, "") + chunk.decode()
    return files


def test_the_table_quotes_each_sentence_once_beneath_its_facts(curie):
    assert dumps(curie, "table").splitlines() == [
        "== curie ==",
        "SUBJECT               PREDICATE        OBJECT                          SCORE",
        "Marie Curie (Person)  birthPlace       Warsaw (City)                   0.98",
        "Marie Curie (Person)  birthDate        1867 (Date)                     0.90",
        "  > Marie Curie was born in Warsaw in 1867.",
        "Marie Curie (Person)  worksFor (past)  Sorbonne (CollegeOrUniversity)  0.70",
        "  > Curie left the Sorbonne.",
        "",
        "TYPE    ALSO MENTIONED",
        "Person  Chopin",
    ]


def test_the_table_says_when_there_are_no_facts():
    assert dumps(Document("blank", "", (), ()), "table") == "== blank ==\nNo facts found.\n"


@given(any_text)
@example("\x1b]0;title\x07\x9b2J\u202e")
def test_the_table_holds_no_control_character(made_of, words):
    table = dumps(made_of(words), "table").replace("\n", "")
    assert not any(ord(each) < 32 or 127 <= ord(each) < 160 or each == "\u202e" for each in table)


def test_labelled_words_have_a_row_each():
    assert dumps(LABELLED, "table").splitlines()[2:] == ["Ann   Person    0.90", "=1    Other     1.00"]
    written = rows(b"".join(WORD_FORMATS["csv"].write([LABELLED])).decode())
    assert [(row["start"], row["text"]) for row in written] == [("0", "Ann"), ("4", "'=1")]


def test_jsonl_leaves_out_what_does_not_apply(curie):
    line = json.loads(dumps(replace(curie, source=None)))
    assert list(line) == ["id", "text", "entities", "relations"]
    assert list(line["entities"][0]) == ["id", "name", "type", "category", "mentions"]
    assert list(line["relations"][0]) == ["subject", "predicate", "object", "score", "evidence"]
    assert line["entities"][2]["value"] == "1867"
    assert line["relations"][2]["past"] is True


@given(any_text)
@example("\x85\u2028\u2029\ud83d\ude00")
def test_jsonl_is_one_line_that_reads_back_with_every_offset(made_of, words):
    [line] = dumps(made_of(words)).splitlines()
    kept = "".join("\ufffd" if "\ud800" <= each <= "\udfff" else each for each in words)
    assert msgspec.json.decode(line, type=Document) == made_of(kept)


def test_csv_has_a_row_for_each_fact(curie):
    place, date, work = rows(dumps(curie, "csv"))
    assert list(place.values())[:6] == ["curie", "Marie Curie", "Person", "birthPlace", "Warsaw", "City"]
    assert (place["score"], place["past"], date["value"], work["past"]) == ("0.98", "false", "1867", "true")
    assert work["evidence"] == "Curie left the Sorbonne."


@pytest.mark.parametrize("formula", ["=SUM(1)", "+1", "-1", "@SUM(1)", "\t=1", "\r=1", '="a,b"'])
def test_csv_keeps_a_formula_as_text(made_of, formula):
    [row] = rows(dumps(made_of(formula), "csv"))
    assert row["document"] == row["subject"] == row["object"] == f"'{formula}"
    assert row["evidence"] == f"'{formula.strip()}"


def test_networkx_reads_graphml_and_two_documents_with_one_id_stay_apart(curie):
    graph = networkx.parse_graphml(dumps([curie, curie], "graphml"))
    assert (graph.is_directed(), len(graph.nodes), len(graph.edges)) == (True, 10, 6)
    assert graph.nodes["d1-e1"]["aliases"] == "Curie"
    edge = graph.edges["d1-e1", "d1-e4"]
    assert (edge["predicate"], edge["score"], edge["past"]) == ("worksFor", 0.7, True)
    assert edge["evidence"] == "Curie left the Sorbonne."


@given(any_text)
@example('</data>"&amp;]]>\r\n\uffff')
def test_graphml_is_valid_with_any_text(made_of, words):
    graph = networkx.parse_graphml(dumps(made_of(words), "graphml"))
    assert (len(graph.nodes), len(graph.edges)) == (2, 1)
    for _, name in graph.nodes(data="name"):
        assert all(read in (written, "\ufffd") for read, written in zip(name, words, strict=True))


def test_neo4j_files_have_typed_columns_and_unique_ids(curie):
    files = neo4j_files([curie, curie])
    nodes = {row["id:ID"]: row for row in rows(files["nodes.csv"])}
    edge = rows(files["relationships.csv"])[-1]
    assert len(nodes) == 10
    assert nodes[edge[":END_ID"]][":LABEL"] == "Organization;CollegeOrUniversity"
    assert nodes[edge[":START_ID"]]["name"] == "Marie Curie"
    assert (edge[":TYPE"], edge["score:double"], edge["past:boolean"]) == ("worksFor", "0.7", "true")


@given(any_text)
def test_a_neo4j_record_is_one_line_and_a_type_is_one_label(made_of, words):
    files = neo4j_files([made_of(words)])
    (start, end), [edge] = rows(files["nodes.csv"]), rows(files["relationships.csv"])
    assert [len(text.splitlines()) for text in files.values()] == [3, 2]
    assert (edge[":START_ID"], edge[":END_ID"]) == (start["id:ID"], end["id:ID"])
    assert start[":LABEL"].count(";") == 1


@pytest.mark.parametrize("name", GRAPH_FILES)
def test_a_document_is_written_before_the_next_is_read(curie, name):
    documents = iter([curie, curie])
    next(chunk for chunk in FORMATS[name].write(documents) if b"Warsaw" in chunk)
    assert list(documents) == [curie]


@pytest.mark.parametrize("name", ["neo4j", "yaml"])
def test_dumps_names_the_formats_that_are_one_file(curie, name):
    with pytest.raises(ValueError, match="turtle"):
        dumps(curie, name)


def test_importing_the_package_loads_no_library_of_a_format_or_an_adapter():
    script = "import sys, thingraph, thingraph.writing.formats; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"pyoxigraph", "networkx", "pandas", "spacy"} & set(modules)
