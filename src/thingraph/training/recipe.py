"""Rebuilds the default model: `python -m thingraph.training.recipe --data DIR --output DIR`.

A short draft learns the labels, completes the examples with the mentions that it finds, and learns on.
With `--teacher`, a large encoder does that, and the small one then learns from it and the labels together.
Every stage resumes from the work folder.
"""

import argparse
import logging
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
import torch

from thingraph.errors import ThingraphError
from thingraph.extraction.extractor import Extractor
from thingraph.extraction.findings import Finder
from thingraph.extraction.pieces import Speller
from thingraph.ontology.predicates import PREDICATES
from thingraph.ontology.types import TYPES
from thingraph.ontology.vocabulary import Vocabulary
from thingraph.training.batches import Batches, Drawable
from thingraph.training.calibration import LOWEST_SCORE, calibrate
from thingraph.training.corpora.catalogue import SOURCES, Corpus, load_corpus
from thingraph.training.development import development_scores, fact_verdicts
from thingraph.training.examples import title_heads
from thingraph.training.export import export
from thingraph.training.guesses import guess_mentions
from thingraph.training.joint_lesson import JointLesson, Rates
from thingraph.training.loop import Schedule, best_device, train
from thingraph.training.network.joint import FloatNetwork, JointNetwork
from thingraph.training.network.pretrained import load_pretrained

logger = logging.getLogger("thingraph.training.recipe")

STUDENT = "sentence-transformers/all-MiniLM-L6-v2"


class Stage(NamedTuple):
    steps: int
    batch_words: int
    rates: Rates
    assessments: int = 1


STAGES = {
    "teacher": Stage(900, 6000, Rates(encoder=1e-4, heads=1e-3)),
    "completed-teacher": Stage(1500, 7000, Rates(encoder=7e-5, heads=5e-4)),
    "student": Stage(2400, 10_000, Rates(encoder=5e-4, heads=1.5e-3)),
    "draft": Stage(900, 1300, Rates(encoder=3e-4, heads=1.5e-3)),
    "completed-draft": Stage(6400, 2000, Rates(encoder=3e-4, heads=1e-3), assessments=5),
}
# The student gains from unlabelled text too, so its mix is closer to the sets' own sizes.
_STUDENT_FLATTENING = 0.7
_SCORING_BATCH_WORDS = 20_000
_VOCABULARY = Vocabulary(TYPES, PREDICATES)


class Recipe:
    def __init__(self, *, data: Path, work: Path, scale: float, seed: int) -> None:
        work.mkdir(parents=True, exist_ok=True)
        self._work, self._scale, self._seed = work, scale, seed
        self._device = best_device()
        self._corpora = _cached_corpora(data, work / "corpora.msgpack")
        self._drawables = [
            Drawable(example, SOURCES[name].repeats, SOURCES[name].swaps_names, joins=SOURCES[name].joins)
            for name, corpus in self._corpora.items()
            for example in corpus.training
        ]

    def build(
        self,
        *,
        teacher_encoder: str | None,
        student_encoder: str,
        layer_count: int,
        output: Path,
    ) -> None:
        torch.manual_seed(self._seed)
        # cuDNN plans its attention anew for every shape of batch.
        torch.backends.cuda.enable_cudnn_sdp(False)
        student = load_pretrained(
            student_encoder, layer_count=layer_count, head_width=256, feature_width=64, bounded=True
        )
        if teacher_encoder:
            teacher = load_pretrained(
                teacher_encoder, layer_count=24, head_width=512, feature_width=128, bounded=False
            )
            self._train("teacher", *teacher)
            self._complete(_finder(*teacher))
            self._train("completed-teacher", *teacher)
            self._drawables = [
                each._replace(weight=each.weight**_STUDENT_FLATTENING) for each in self._drawables
            ]
            self._train("student", *student, teacher)
        else:
            self._train("draft", *student)
            self._complete(_finder(*student))
            # Without a teacher, guessed mentions teach nothing where no facts are labelled.
            self._drawables = [
                each if each.example.coverage.recall else each._replace(guesses=None)
                for each in self._drawables
            ]
            self._train("completed-draft", *student)
        extractor = Extractor(_finder(*student), threshold=LOWEST_SCORE, jobs=1)
        gain, shift = calibrate(student[0], list(fact_verdicts(extractor, self._corpora)))
        logger.info("calibrated: logits of facts times %.2f, %+.2f", gain, shift)
        export(*student, output)
        logger.info("wrote %s", output)

    def _train(
        self,
        stage: str,
        network: JointNetwork,
        speller: Speller,
        teacher: tuple[JointNetwork, Speller] | None = None,
    ) -> None:
        logger.info("%s, on %s", stage, self._device)
        steps, batch_words, rates, assessments = STAGES[stage]
        batches = Batches(
            self._drawables,
            speller=speller,
            teacher_speller=teacher[1] if teacher else None,
            vocabulary=_VOCABULARY,
            batch_words=round(batch_words * self._scale**0.5),
            seed=f"{self._seed} {stage}",
            title_heads=title_heads(drawable.example for drawable in self._drawables),
        )
        extractor = Extractor(_finder(network, speller), jobs=1, batch_words=_SCORING_BATCH_WORDS)
        lesson = JointLesson(
            network.to(self._device),
            batches,
            rates=rates,
            assess=lambda: development_scores(extractor, self._corpora),
            teacher=teacher[0] if teacher else None,
            starts_smooth=stage in ("student", "draft"),
        )
        schedule = Schedule(max(1, round(steps * self._scale**0.5)), assessments)
        train(lesson, schedule, checkpoint=self._work / f"{stage}.pt", seed=self._seed)

    def _complete(self, finder: Finder) -> None:
        cache = self._work / "guesses.npz"
        if not cache.exists():
            logger.info("completing %d examples", len(self._drawables))
            guesses = list(guess_mentions(finder, [drawable.example for drawable in self._drawables]))
            partial = cache.with_suffix(".partial.npz")
            np.savez(partial, rows=np.concatenate(guesses), ends=np.cumsum([len(each) for each in guesses]))
            partial.replace(cache)
        with np.load(cache) as saved:
            guesses = np.split(saved["rows"], saved["ends"][:-1])
        self._drawables = [
            each._replace(guesses=rows) for each, rows in zip(self._drawables, guesses, strict=True)
        ]


def _finder(network: JointNetwork, speller: Speller) -> Finder:
    return Finder(FloatNetwork(network), speller, _VOCABULARY)


def _cached_corpora(data: Path, cache: Path) -> Mapping[str, Corpus]:
    if not cache.exists():
        logger.info("reading the data sets")
        partial = cache.with_suffix(".partial")
        partial.write_bytes(
            msgspec.msgpack.encode({name: load_corpus(each, data) for name, each in SOURCES.items()})
        )
        partial.replace(cache)
    return msgspec.msgpack.decode(cache.read_bytes(), type=dict[str, Corpus])


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m thingraph.training.recipe", description="Rebuild the default model."
    )
    parser.add_argument("--data", type=Path, required=True, help="the folder of public data sets")
    parser.add_argument("--output", type=Path, required=True, help="the model folder to write")
    parser.add_argument("--work", type=Path, default=Path("runs/default"), help="where checkpoints are kept")
    parser.add_argument(
        "--teacher", help="a hub name or folder, such as FacebookAI/roberta-base; it needs a GPU"
    )
    parser.add_argument("--student", default=STUDENT, help="a hub name or folder")
    parser.add_argument(
        "--scale", type=float, default=1.0, help="the share of the full run's words to train on"
    )
    parser.add_argument("--layers", type=int, default=4, help="how many of the student's layers to keep")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    logging.getLogger("thingraph").setLevel(logging.INFO)
    try:
        recipe = Recipe(data=arguments.data, work=arguments.work, scale=arguments.scale, seed=arguments.seed)
        recipe.build(
            teacher_encoder=arguments.teacher,
            student_encoder=arguments.student,
            layer_count=arguments.layers,
            output=arguments.output,
        )
    except ThingraphError as error:
        parser.exit(1, f"{error}\n")


if __name__ == "__main__":
    main()
