"""Teaches the shipped model the tutorial's labels, through the command."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import thingraph
from thingraph.annotations.files import read_labelled
from thingraph.cli.main import main
from thingraph.extraction.extractor import Extractor
from thingraph.extraction.findings import Finder
from thingraph.extraction.model_folder import DEFAULT_MODEL, TOKENIZER_FILE, read_config
from thingraph.extraction.pieces import Speller
from thingraph.extraction.runtime import Int8Network
from thingraph.training.adapting.curriculum import curriculum
from thingraph.training.adapting.networks import restored
from thingraph.training.network.joint import float_finder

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


def test_a_catch_all_leaves_titles_their_facts(tmp_path, extractor):
    lines = [
        "Orwell/B-person wrote the novel Animal/B-misc Farm/I-misc in 1945 .",
        "Cells repair their DNA/B-misc at night .",
    ]
    rows = ["\n".join("\t".join([*word.split("/"), "O"][:2]) for word in line.split()) for line in lines]
    (tmp_path / "names.conll").write_text("\n\n".join(rows))
    speller = Speller(DEFAULT_MODEL / TOKENIZER_FILE)
    base = Finder(
        Int8Network(DEFAULT_MODEL, read_config(DEFAULT_MODEL).architecture), speller, extractor.vocabulary
    )
    vocabulary, examples = curriculum(read_labelled(tmp_path / "names.conll"), base, ())
    types = {each.mentions[0].text: each.type for example in examples for each in example.document.entities}
    assert types["DNA"] == "misc"
    assert "CreativeWork" in vocabulary.lineage(types["Animal Farm"])

    model = Extractor(float_finder(restored(DEFAULT_MODEL, vocabulary), speller))
    # DocRED's MISC is a work here, whatever the model now calls misc.
    places = {"Orwell": ("PER", [0, 1]), "Animal Farm": ("MISC", [4, 6])}
    record = {
        "title": "Animal Farm",
        "sents": ["Orwell wrote the novel Animal Farm .".split()],
        "vertexSet": [
            [{"name": name, "type": t, "sent_id": 0, "pos": at}] for name, (t, at) in places.items()
        ],
        "labels": [{"h": 1, "t": 0, "r": "P50"}],
    }
    (tmp_path / "facts.json").write_text(json.dumps([record]))
    assert thingraph.evaluate(tmp_path / "facts.json", model).sections["relations"].f1 == 100
