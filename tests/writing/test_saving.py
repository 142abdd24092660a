import gzip
import json
import os
import resource
from pathlib import Path

import pytest

import thingraph
from thingraph import Document, ThingraphError

DOCUMENT = Document("a", "Marie Curie", (), ())


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def failing(error):
    yield DOCUMENT
    yield DOCUMENT
    raise error


def test_the_extension_picks_the_format_unless_one_is_named():
    thingraph.write(DOCUMENT, "A.JSONL")
    thingraph.write([DOCUMENT], "a.jsonl.gz")
    thingraph.write([DOCUMENT], "a.ttl", "jsonl")
    line = Path("A.JSONL").read_bytes()
    assert json.loads(line)["text"] == "Marie Curie"
    assert gzip.decompress(Path("a.jsonl.gz").read_bytes()) == Path("a.ttl").read_bytes() == line
    assert sorted(map(str, Path().iterdir())) == ["A.JSONL", "a.jsonl.gz", "a.ttl"]


@pytest.mark.parametrize("error", [RuntimeError, KeyboardInterrupt])
@pytest.mark.parametrize("name", ["a.jsonl", "a.jsonl.gz", "a.neo4j"])
def test_a_failure_leaves_nothing(name, error):
    with pytest.raises(error):
        thingraph.write(failing(error), name)
    assert not any(Path().iterdir())


def test_a_failure_keeps_the_earlier_file():
    Path("a.jsonl").write_text("earlier")
    with pytest.raises(RuntimeError):
        thingraph.write(failing(RuntimeError), "a.jsonl")
    assert Path("a.jsonl").read_text() == "earlier"


def test_a_replaced_file_keeps_its_mode_and_its_link():
    Path("private.jsonl").touch(0o600)
    Path("a.jsonl").symlink_to("private.jsonl")
    thingraph.write(DOCUMENT, "a.jsonl")
    assert Path("a.jsonl").is_symlink() and "Curie" in Path("private.jsonl").read_text()
    assert Path("private.jsonl").stat().st_mode & 0o777 == 0o600


def test_a_folder_keeps_its_other_files():
    Path("out").mkdir()
    Path("out/notes.md").write_text("mine")
    thingraph.write(DOCUMENT, "out", "neo4j")
    assert Path("out/notes.md").read_text() == "mine" and list(Path("out").glob("*.csv"))


def test_a_folder_may_have_more_files_than_can_be_open():
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, limits[1]))
    try:
        thingraph.write(
            [Document(str(number), "Marie Curie", (), ()) for number in range(150)], "out", "brat"
        )
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)
    assert len(list(Path("out").glob("*.ann"))) == 150


@pytest.mark.parametrize("link", [None, Path.symlink_to, Path.hardlink_to])
def test_an_input_is_never_overwritten_under_any_name(link):
    Path("a.txt").write_text("Marie Curie")
    if link:
        link(Path("b.txt"), "a.txt")
    with pytest.raises(ThingraphError, match="never overwritten"):
        thingraph.write(thingraph.read("a.txt"), "b.txt" if link else "./a.txt")
    assert Path("a.txt").read_text() == "Marie Curie"


def test_a_second_writer_is_refused_and_the_first_finishes():
    def documents():
        yield DOCUMENT
        with pytest.raises(ThingraphError, match="another run is writing it"):
            thingraph.write(DOCUMENT, "a.jsonl")
        yield DOCUMENT

    thingraph.write(documents(), "a.jsonl")
    assert len(Path("a.jsonl").read_text().splitlines()) == 2


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("a.xyz", "the extension names no format"),
        ("absent/a.jsonl", "cannot be written: No such file"),
        ("folder.jsonl", "is a folder"),
        ("file.neo4j", "name a folder"),
    ],
)
def test_a_place_that_cannot_be_written_says_why(name, cause):
    Path("folder.jsonl").mkdir()
    Path("file.neo4j").touch()
    with pytest.raises(ThingraphError, match=cause):
        thingraph.write(DOCUMENT, name)


def test_a_pipe_is_written_to_and_not_replaced():
    os.mkfifo("pipe")
    with os.fdopen(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        thingraph.write(DOCUMENT, "pipe", "jsonl")
        assert json.loads(pipe.read())["id"] == "a"
    assert Path("pipe").is_fifo()
