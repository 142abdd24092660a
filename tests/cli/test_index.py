import csv
import io
import json
import logging
from pathlib import Path

import pytest

from thingraph.cli.main import main
from thingraph.store import Store

CURIE = "Marie Curie was born in Warsaw in 1867."
DARWIN = "Charles Darwin was born in Shrewsbury in 1809."


@pytest.fixture
def thingraph(tmp_path, monkeypatch, capfd, caplog):
    """Runs a command on one store, and gives its status, output and messages."""
    monkeypatch.chdir(tmp_path)
    caplog.set_level(logging.INFO)
    Path("articles").mkdir()
    Path("articles/curie.txt").write_text(CURIE)
    Path("articles/darwin.txt").write_text(DARWIN)

    def run(command, *arguments):
        caplog.clear()
        status = main([command, "--store", str(tmp_path / "graph"), *arguments])
        output, errors = capfd.readouterr()
        return status, output, errors + caplog.text

    return run


def stored_ids(folder="graph"):
    with Store(folder) as store:
        return store.document_ids()


def test_from_a_folder_to_an_answer(thingraph):
    assert thingraph("index", "articles")[0] == 0
    query = 'SELECT ?place { ?x schema:name "Marie Curie" ; schema:birthPlace/schema:name ?place }'
    assert thingraph("query", query)[1].split() == ["place", "Warsaw"]
    assert CURIE in thingraph("query", "--about", "marie curie")[1]
    [fact] = csv.DictReader(io.StringIO(thingraph("query", "--about", "Warsaw", "--format", "csv")[1]))
    assert (fact["subject"], fact["document"], fact["evidence"]) == (
        "Marie Curie",
        "articles/curie.txt",
        CURIE,
    )
    status, _, message = thingraph("query", "--about", "Darwin")
    assert status == 1 and "'Charles Darwin'" in message


def test_a_file_is_one_document_however_it_is_named(thingraph, tmp_path, monkeypatch):
    thingraph("index", ".")
    assert "0 documents added, 0 replaced, 2 unchanged" in thingraph("index", ".")[2]
    Path("articles/darwin.txt").write_text(CURIE)
    monkeypatch.chdir("articles")
    assert "0 documents added, 1 replaced, 1 unchanged" in thingraph("index", ".")[2]
    assert "2 replaced" in thingraph("index", str(tmp_path / "articles"), "--threshold", "0.9")[2]
    assert stored_ids("../graph") == ["articles/curie.txt", "articles/darwin.txt"]


def test_texts_without_an_id_never_replace_each_other(thingraph):
    for text in (CURIE, DARWIN, CURIE):
        thingraph("index", "--text", text)
    assert len(stored_ids()) == 2


def test_a_repeated_id_and_a_bad_file_are_named_and_the_rest_is_stored(thingraph):
    rows = [{"id": "a", "text": CURIE}, {"id": "a", "text": DARWIN}, {"id": "b", "text": DARWIN}]
    Path("rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    status, _, messages = thingraph("index", "absent.txt", "rows.jsonl")
    assert status == 1 and "absent.txt" in messages and "rows.jsonl, row 2: not indexed" in messages
    assert stored_ids() == ["a", "b"]


def test_removing_by_id_or_by_file(thingraph):
    Path("rows.csv").write_text(f"id,text\na,{CURIE}\nb,{DARWIN}\nc,{DARWIN}\n")
    thingraph("index", "articles", "rows.csv")
    assert "1 document removed" in thingraph("index", "--remove", "a")[2]
    assert "3 documents removed" in thingraph("index", "--remove", "rows.csv", "./articles/curie.txt")[2]
    assert thingraph("index", "--remove", "a")[0] == 1
    assert thingraph("query", "--documents")[1].split()[2:] == ["articles/darwin.txt"] * 2


def test_a_file_that_shrinks_loses_its_numbered_rows_but_not_those_with_ids(thingraph):
    for name, content in (("rows.csv", f"text\n{CURIE}\n{DARWIN}\n"), ("daily.csv", f"id,text\na,{CURIE}\n")):
        Path(name).write_text(content)
    thingraph("index", "rows.csv", "daily.csv")
    Path("rows.csv").write_text(f"text\n{DARWIN}\n")
    Path("daily.csv").write_text(f"id,text\nb,{DARWIN}\n")
    assert "1 replaced, 0 unchanged, 1 removed" in thingraph("index", "rows.csv", "daily.csv")[2]
    assert stored_ids() == ["a", "b", "rows.csv:2"]
    Path("rows.csv").write_bytes(b"")
    assert thingraph("index", "rows.csv", "daily.csv")[0] == 1
    assert "rows.csv:2" in stored_ids()
