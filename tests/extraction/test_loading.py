"""A model folder loads wherever it lies, and a broken one is refused with its cause."""

import json
import shutil

import pytest

import thingraph
from thingraph.extraction.model_folder import CHECKED_FILES, DEFAULT_MODEL

TEXT = "Marie Curie was born in Warsaw."


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(DEFAULT_MODEL, tmp_path / "módel with spaces")


def test_a_moved_folder_gives_the_same_graph(extractor, folder):
    assert thingraph.load(folder).extract(TEXT) == extractor.extract(TEXT)


@pytest.mark.parametrize("name", [*CHECKED_FILES, "config.json"])
@pytest.mark.parametrize("damage", ["missing", "cut short"])
def test_a_damaged_file_is_named(folder, name, damage):
    path = folder / name
    if damage == "missing":
        path.unlink()
    else:
        path.write_bytes(path.read_bytes()[:100])
    with pytest.raises(thingraph.ModelError, match=name):
        thingraph.load(folder)


def test_a_later_format_is_refused(folder):
    config = folder / "config.json"
    config.write_text(json.dumps(json.loads(config.read_bytes()) | {"format_version": 99}))
    with pytest.raises(thingraph.ModelError, match="format 99"):
        thingraph.load(folder)


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(thingraph.ModelError, match="no such model folder"):
        thingraph.load(tmp_path / "absent")
