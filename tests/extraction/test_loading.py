"""A model folder loads wherever it lies, and a broken one is refused with its cause."""

import json
import shutil

import pytest

import thingraph
from thingraph.extraction.model_folder import DEFAULT_MODEL, read_config

TEXT = "Marie Curie was born in Warsaw."


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(DEFAULT_MODEL, tmp_path / "módel with spaces")


def test_a_moved_folder_gives_the_same_graph(extractor, folder):
    assert thingraph.load(folder).extract(TEXT) == extractor.extract(TEXT)


@pytest.mark.parametrize("name", [*read_config(DEFAULT_MODEL).files, "config.json"])
@pytest.mark.parametrize("damage", ["missing", "cut short"])
def test_a_damaged_file_is_named(folder, name, damage):
    path = folder / name
    if damage == "missing":
        path.unlink()
    else:
        path.write_bytes(path.read_bytes()[:100])
    with pytest.raises(thingraph.ModelError, match=name):
        thingraph.load(folder)


@pytest.mark.parametrize("version", [1, 2])
def test_a_folder_without_a_reader_of_marked_pairs_does_every_job(extractor, folder, version):
    config = json.loads((folder / "config.json").read_bytes()) | {"format_version": version}
    del config["architecture"]["marked_inner_width"], config["checksums"]["marked.onnx"]
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "marked.onnx").unlink()
    model = thingraph.load(folder)
    assert model.extract(TEXT) == extractor.extract(TEXT)
    pair = thingraph.MarkedPair(
        "", "The fire was caused by a spark.", thingraph.Span(4, 8), thingraph.Span(25, 30)
    )
    assert list(model.relate_many([pair])) == ["Cause-Effect(e2,e1)"]


def test_a_later_format_is_refused(folder):
    config = folder / "config.json"
    config.write_text(json.dumps(json.loads(config.read_bytes()) | {"format_version": 99}))
    with pytest.raises(thingraph.ModelError, match="format 99"):
        thingraph.load(folder)


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(thingraph.ModelError, match="no such model folder"):
        thingraph.load(tmp_path / "absent")
