"""The loop trains the joint network, resumes exactly, and exports what it trained."""

from itertools import islice

import msgspec
import numpy as np
import pytest
import torch

import thingraph
from thingraph.evaluation.facts import Verdict
from thingraph.extraction.extractor import Extractor
from thingraph.extraction.findings import Finder
from thingraph.extraction.model_folder import DEFAULT_MODEL, TOKENIZER_FILE, read_config
from thingraph.extraction.pieces import Speller
from thingraph.ontology.vocabulary import Vocabulary
from thingraph.training import loop
from thingraph.training.batches import Batches, Drawable
from thingraph.training.calibration import calibrate
from thingraph.training.corpora import written
from thingraph.training.export import export
from thingraph.training.joint_lesson import JointLesson, Rates
from thingraph.training.network.joint import FloatNetwork, JointNetwork

SHIPPED = read_config(DEFAULT_MODEL)
VOCABULARY = Vocabulary(SHIPPED.types, SHIPPED.predicates)
SPELLER = Speller(DEFAULT_MODEL / TOKENIZER_FILE)
EXAMPLES = list(islice(written.passages(written.FOLDER / "business.txt"), 4))


def tiny_lesson(assess=lambda: {"score": 0.0}):
    torch.manual_seed(0)
    architecture = msgspec.structs.replace(
        SHIPPED.architecture, layer_count=1, width=48, inner_width=64, head_width=32, feature_width=16
    )
    batches = Batches(
        [Drawable(example, 1, swaps_names=False) for example in EXAMPLES],
        speller=SPELLER,
        teacher_speller=None,
        vocabulary=VOCABULARY,
        batch_words=80,
        seed="test",
    )
    network = JointNetwork(msgspec.structs.replace(SHIPPED, architecture=architecture))
    return JointLesson(network, batches, rates=Rates(1e-2, 1e-2), assess=assess)


def test_an_interrupted_run_ends_as_an_unbroken_one(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "_CHECKPOINT_SECONDS", 0)
    schedule = loop.Schedule(steps=6, assessments=2)
    unbroken, resumed = tiny_lesson(), tiny_lesson()
    loop.train(unbroken, schedule, checkpoint=tmp_path / "unbroken.pt", seed=1)

    def interrupt():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        loop.train(tiny_lesson(interrupt), schedule, checkpoint=tmp_path / "broken.pt", seed=1)
    assert (tmp_path / "broken.pt").exists()
    loop.train(resumed, schedule, checkpoint=tmp_path / "broken.pt", seed=1)
    torch.testing.assert_close(resumed.network.state_dict(), unbroken.network.state_dict(), rtol=0, atol=0)


def test_the_exported_model_knows_what_the_network_learned(tmp_path):
    lesson = tiny_lesson()
    loop.train(lesson, loop.Schedule(steps=120, assessments=1), checkpoint=tmp_path / "run.pt", seed=1)
    export(lesson.network, SPELLER, tmp_path / "model")
    in_torch = Extractor(Finder(FloatNetwork(lesson.network), SPELLER, VOCABULARY), jobs=1)

    def names(document):
        mentions = (mention for entity in document.entities for mention in entity.mentions)
        return {mention.text for mention in mentions if mention.kind == "name"}

    exported = thingraph.load(tmp_path / "model")
    for example in EXAMPLES:
        assert names(exported.extract(example.document.text)) == names(example.document)
        scores = [
            [word.score for word in each.label(example.document.text).words] for each in (exported, in_torch)
        ]
        assert np.abs(np.subtract(*scores)).mean() < 0.02


def test_calibration_turns_scores_into_the_share_that_is_right():
    network = tiny_lesson().network
    bias = network.pair_head.facts.bias
    with torch.no_grad():
        bias[:2] = torch.tensor([0.7, 0.99]).logit()
    verdicts = [Verdict("founder", 0.7, number < 4) for number in range(10)]
    verdicts += [Verdict("founder", 0.99, number < 9) for number in range(10)]
    calibrate(network, verdicts)
    assert bias[:2].sigmoid().tolist() == pytest.approx([0.4, 0.9], abs=0.01)
