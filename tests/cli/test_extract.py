"""`extract` and `label`, as a user types them."""

import itertools
import json
import os
import shutil
import sys
import unicodedata
from pathlib import Path

import pytest

from thingraph.cli.main import main
from thingraph.extraction.model_folder import DEFAULT_MODEL

CURIE = "Marie Curie was born in Warsaw in 1867."
DARWIN = "Charles Darwin was born in Shrewsbury in 1809."


@pytest.fixture
def run(tmp_path, monkeypatch, capfd):
    """A command's status, its output and its lines of messages."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("thingraph.cli.progress.monotonic", lambda: 0)
    Path("curie.txt").write_text(CURIE)

    def run_command(*arguments):
        status = main(arguments)
        output, messages = capfd.readouterr()
        return status, output, messages.splitlines()

    return run_command


def parsed(output):
    return [json.loads(line) for line in output.splitlines()]


def facts(document):
    names = {entity["id"]: entity.get("value", entity["name"]) for entity in document["entities"]}
    return {(names[r["subject"]], r["predicate"], names[r["object"]]) for r in document["relations"]}


def test_the_default_is_a_table_with_evidence(run):
    status, output, messages = run("extract", "--text", CURIE)
    assert (status, messages) == (0, [])
    assert "Marie Curie (Person) birthPlace Warsaw" in " ".join(output.split()) and f"> {CURIE}" in output


def test_documents_come_in_input_order_with_their_sources(run, monkeypatch):
    Path("rows.jsonl").write_text(f'{{"id": "d", "text": "{DARWIN}"}}\n{{"id": 7, "text": ""}}\n')
    with Path("curie.txt").open() as piped:
        monkeypatch.setattr(sys, "stdin", piped)
        darwin, blank, *curies = parsed(
            run("extract", "rows.jsonl", "--format", "jsonl", "-", "curie.txt")[1]
        )
    assert (darwin["id"], darwin["source"]) == ("d", {"file": "rows.jsonl", "row": 1})
    assert ("Charles Darwin", "birthDate", "1809") in facts(darwin)
    assert (blank["id"], blank["entities"]) == ("7", [])
    assert [(each["id"], each["text"]) for each in curies] == [("-", CURIE), ("curie.txt", CURIE)]


def test_label_gives_every_word_a_category(run):
    [document] = parsed(run("label", "curie.txt", "--format", "jsonl")[1])
    categories = {word["text"]: word["category"] for word in document["words"]}
    assert list(categories) == ["Marie", "Curie", "was", "born", "in", "Warsaw", "1867", "."]
    assert (categories["Curie"], categories["Warsaw"], categories["."]) == ("Person", "Place", "Other")
    assert run("label", "curie.txt")[1].splitlines()[2].split()[:2] == ["Marie", "Person"]


def test_the_threshold_leaves_out_weaker_facts(run):
    text = (Path(__file__).parents[2] / "benchmarks/prose/biography.txt").read_text("utf-8")
    loose, strict = (
        parsed(run("extract", "--text", text, "--format", "jsonl", "--threshold", score)[1])[0]
        for score in ("0.1", "0.8")
    )
    assert set() < facts(strict) < facts(loose)
    assert min(relation["score"] for relation in strict["relations"]) >= 0.8


@pytest.mark.parametrize("command", ["extract", "label"])
def test_the_number_of_jobs_changes_nothing(command, run):
    Path("rows.csv").write_text("text\n" + f"{CURIE}\n{DARWIN} {CURIE}\n" * 100)
    one, three = (run(command, "rows.csv", "--format", "jsonl", "--jobs", jobs) for jobs in "13")
    assert one == three and len(parsed(one[1])) == 200


def test_typography_and_encoding_change_no_fact(run):
    text = "José O'Neill was born in Sheffield on 7 November 1967."
    spellings = [
        text.encode(),
        text.replace("'", "’").replace(" ", "\xa0").encode("cp1252"),
        text.replace(" in ", " in\r\n").encode("utf-16"),
        unicodedata.normalize("NFD", text).replace("ffi", "ﬃ").encode("utf-8-sig"),
        text.replace("7 November", "Nov. 7th,").encode(),
    ]
    for content in spellings:
        Path("a.txt").write_bytes(content)
        [document] = parsed(run("extract", "a.txt", "--format", "jsonl")[1])
        assert facts(document) == {
            ("José O'Neill", "birthPlace", "Sheffield"),
            ("José O'Neill", "birthDate", "1967-11-07"),
        }


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "no input"),
        (["absent.txt"], "absent.txt: No such file"),
        (["two\nlines\x1b.txt"], r"two\nlines\x1b.txt: No such file"),
        (["empty.txt"], "empty.txt: is empty"),
        (["--text", " "], "--text is empty"),
        (["curie.txt", "--model", "absent"], "absent: no such model folder"),
        (["curie.txt", "--model", "."], "config.json: cannot read"),
        (["curie.txt", "-o", "curie.txt"], "an input is never overwritten"),
        (["curie.txt", "-o", "graph.xyz"], "the extension names no format"),
        (["curie.txt", "-o", "absent/graph.jsonl"], "cannot be written"),
    ],
)
@pytest.mark.parametrize("command", ["extract", "label"])
def test_a_mistake_gets_one_line_and_changes_nothing(command, arguments, cause, run):
    Path("empty.txt").touch()
    status, output, [message] = run(command, *arguments)
    assert (status, output) == (1, "") and message.startswith("thingraph: ") and cause in message
    assert (
        sorted(map(str, Path().iterdir())) == ["curie.txt", "empty.txt"]
        and Path("curie.txt").read_text() == CURIE
    )


def test_a_damaged_model_is_named(run):
    shutil.copytree(DEFAULT_MODEL, "model")
    os.truncate("model/weights.safetensors", 1000)
    status, _, [message] = run("extract", "curie.txt", "--model", "model")
    assert status == 1 and "weights.safetensors: damaged" in message


def test_bad_files_and_rows_are_named_and_counted_and_the_rest_is_written(run):
    Path("binary.txt").write_bytes(bytes(100))
    Path("rows.jsonl").write_text(f'{{"text": "cut\n{{"text": "{DARWIN}"}}\n')
    status, _, messages = run("extract", ".", "-o", "graph.jsonl")
    assert status == 1
    assert [each["text"] for each in parsed(Path("graph.jsonl").read_text())] == [CURIE, DARWIN]
    assert "binary.txt: a binary file" in messages[0] and "rows.jsonl, row 1: not valid JSON" in messages[1]
    assert messages[2:] == ["thingraph: 2 documents done; 2 inputs could not be read"]


def test_a_text_in_another_language_keeps_its_place(run):
    Path("german.txt").write_text("Marie Curie wurde in Warschau geboren und ist mit dem Zug gereist. " * 5)
    status, output, [warning] = run("extract", "german.txt", "curie.txt", "--format", "jsonl")
    assert status == 0 and "german.txt: not English" in warning
    assert [bool(each["relations"]) for each in parsed(output)] == [False, True]


def test_a_run_does_not_read_its_own_output(run, monkeypatch):
    with Path("graph.jsonl").open("w") as redirected, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", redirected)
        assert run("extract", ".", "--format", "jsonl")[0] == 0
    assert len(parsed(Path("graph.jsonl").read_text())) == 1


def test_a_long_run_shows_progress_within_one_document(run, monkeypatch):
    monkeypatch.setattr("thingraph.cli.progress.monotonic", itertools.count(0, 100).__next__)
    status, output, messages = run("extract", "--text", "It rained all week. " * 1000, "--format", "jsonl")
    assert status == 0 and len(parsed(output)) == 1
    assert "0 documents done" in messages[0] and "1 document done, 5,000 words" in messages[-1]
