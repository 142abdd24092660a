"""Teaches the shipped model the tutorial's labels, through the command."""

import subprocess
import sys
from pathlib import Path

import pytest

import thingraph
from thingraph.cli.main import main

MEDICINES = Path(__file__).parents[2] / "docs/medicines.jsonl"


def facts(document):
    return {(subject.name, each.predicate, target.name) for subject, each, target in document.facts()}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("adapting") / "model"
    assert main(["train", str(MEDICINES), "--output", str(folder), "--jobs", "1"]) == 0
    return folder


def test_it_learns_new_types_and_a_predicate(folder):
    document = thingraph.load(folder).extract("Albendazole is used to treat hookworm.")
    assert facts(document) == {("Albendazole", "treats", "hookworm")}
    types = [(entity.type, entity.category) for entity in document.entities]
    assert types == [("Drug", "Product"), ("MedicalCondition", "Other")]


def test_it_keeps_the_old_labels(folder, extractor):
    text = "Marie Curie was born in Warsaw in 1867. Brightwell was founded by Ana Ruiz."
    assert facts(thingraph.load(folder).extract(text)) == facts(extractor.extract(text)) != set()


def test_the_new_model_runs_without_torch(folder):
    code = (
        f"import sys, thingraph; thingraph.load({str(folder)!r}).extract('Hi'); print('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "False\n"


def test_a_model_is_not_overwritten_unasked(folder):
    before = {path: path.stat().st_mtime_ns for path in folder.iterdir()}
    with pytest.raises(thingraph.ThingraphError, match="--overwrite"):
        thingraph.train(MEDICINES, folder)
    assert {path: path.stat().st_mtime_ns for path in folder.iterdir()} == before


def test_a_faulty_label_is_named_before_any_training(tmp_path):
    file = tmp_path / "labels.jsonl"
    file.write_text(
        '{"text": "Hi", "entities": [{"id": "a", "type": "Drug", "mentions": [{"start": 0, "end": 9}]}]}'
    )
    with pytest.raises(thingraph.InputError, match=r"labels\.jsonl, line 1"):
        thingraph.train(file, tmp_path / "model")
    assert not (tmp_path / "model").exists()
