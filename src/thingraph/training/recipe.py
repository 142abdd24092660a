"""Rebuilds the default model: `python -m thingraph.training.recipe --data DIR --output DIR`.

A short draft learns the labels, completes the examples with the mentions that it finds, and learns on.
With `--teacher`, a large encoder does that, and the small one learns from it and from the labels,
on the labelled sets and on text that a language model writes.
Then the heads are refined on judged prose, and the reader of marked pairs is distilled.
Every stage resumes from the work folder.
"""

import argparse
import logging
from collections.abc import Callable
from functools import partial
from itertools import chain
from math import ceil
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
import torch

from thingraph.document import Document
from thingraph.errors import ThingraphError
from thingraph.extraction.extractor import Extractor
from thingraph.extraction.model_folder import TOKENIZER_FILE
from thingraph.extraction.pieces import Speller
from thingraph.ontology.predicates import PREDICATES
from thingraph.ontology.types import TYPES
from thingraph.ontology.vocabulary import Vocabulary
from thingraph.training.adapting.networks import restored
from thingraph.training.batches import Batches, Drawable
from thingraph.training.calibration import LOWEST_SCORE, calibrate
from thingraph.training.continuations import GENRES, continuations
from thingraph.training.corpora.catalogue import SOURCES, Corpus, load_corpus
from thingraph.training.development import development_scores, fact_verdicts
from thingraph.training.examples import Coverage, Example, title_heads
from thingraph.training.export import export
from thingraph.training.guesses import GUESS_COLUMNS, guess_mentions
from thingraph.training.joint_lesson import JointLesson, Rates
from thingraph.training.loop import Schedule, best_device, train
from thingraph.training.marked.distilling import distil_marked_reader
from thingraph.training.network.encoder import DROPOUT
from thingraph.training.network.joint import JointNetwork, float_finder
from thingraph.training.network.pretrained import load_student, load_teacher
from thingraph.training.refining import SHARES, RefiningLesson, refining_drawables

logger = logging.getLogger("thingraph.training.recipe")

STUDENT = "sentence-transformers/all-MiniLM-L6-v2"
PAIR_TEACHER = "FacebookAI/roberta-base"
WRITER = "openai-community/gpt2"


class Stage(NamedTuple):
    steps: int
    batch_words: int
    rates: Rates
    assessments: int = 1
    dropout: float = DROPOUT


STAGES = {
    "teacher": Stage(700, 6000, Rates(encoder=5e-5, heads=1e-3)),
    "completed-teacher": Stage(1600, 7000, Rates(encoder=4e-5, heads=5e-4)),
    "student": Stage(14_000, 14_000, Rates(encoder=6e-4, heads=1.2e-3), assessments=4, dropout=0.03),
    "draft": Stage(900, 1300, Rates(encoder=3e-4, heads=1.5e-3)),
    "completed-draft": Stage(6400, 2000, Rates(encoder=3e-4, heads=1e-3), assessments=5),
    "refining": Stage(1000, 2000, Rates(encoder=0, heads=1.5e-3)),
}
# The student gains from unlabelled text too, so its mix is closer to the sets' own sizes.
_STUDENT_FLATTENING = 0.7
_CONTINUATION_WEIGHT = 0.45
_SCORING_BATCH_WORDS = 20_000
_VOCABULARY = Vocabulary(TYPES, PREDICATES)

Reader = tuple[JointNetwork, Speller]
# The examples to draw, by the name of their set.
Mix = dict[str, list[Drawable]]


class Recipe:
    def __init__(self, *, data: Path, work: Path, scale: float, seed: int) -> None:
        work.mkdir(parents=True, exist_ok=True)
        self._work, self._scale, self._seed = work, scale, seed
        self._device = best_device()
        self._corpora = _cached(
            work / "corpora.msgpack",
            dict[str, Corpus],
            lambda: {name: load_corpus(source, data) for name, source in SOURCES.items()},
        )
        self._labelled = {
            name: [
                Drawable(example, source.repeats, source.swaps_names, joins=source.joins)
                for example in self._corpora[name].training
            ]
            for name, source in SOURCES.items()
        }
        torch.manual_seed(seed)
        # cuDNN plans its attention anew for every shape of batch.
        torch.backends.cuda.enable_cudnn_sdp(False)

    def teach(self, student: Reader) -> None:
        self._train("draft", student, self._labelled)
        self._train("completed-draft", student, self._labelled | self._completed(self._with_facts(), student))

    def distil(self, student: Reader, teacher: Reader, writer: str) -> None:
        unlabelled = {f"{name}-continued": self._continued(name, writer) for name in GENRES}
        self._train("teacher", teacher, self._labelled)
        labelled = self._completed(self._labelled, teacher)
        unlabelled = self._completed(unlabelled, teacher)
        self._train(
            "completed-teacher",
            teacher,
            self._labelled | {name: labelled[name] for name in self._with_facts()},
        )
        flattened = {
            name: [each._replace(weight=each.weight**_STUDENT_FLATTENING) for each in drawables]
            for name, drawables in labelled.items()
        }
        self._train("student", student, flattened | unlabelled, teacher)

    def refine(self, student: Reader) -> None:
        completed = self._completed({name: self._labelled[name] for name in SHARES}, student)
        self._train(
            "refining", student, {name: refining_drawables(name, each) for name, each in completed.items()}
        )
        extractor = Extractor(float_finder(*student), threshold=LOWEST_SCORE, jobs=1)
        # The judged set lists only what an earlier model proposed, so it would call new true facts false.
        complete = {name: corpus for name, corpus in self._corpora.items() if name != "judged"}
        gain, shift = calibrate(student[0], list(fact_verdicts(extractor, complete)))
        logger.info("calibrated: logits of facts times %.2f, %+.2f", gain, shift)

    def add_marked_reader(self, student: Reader, teacher: str) -> None:
        distil_marked_reader(
            *student,
            self._corpora,
            teacher_name=teacher,
            work=self._work,
            scale=self._scale,
            seed=self._seed,
        )

    def _with_facts(self) -> Mix:
        """Elsewhere, guessed mentions teach nothing without a teacher."""
        return {
            name: drawables
            for name, drawables in self._labelled.items()
            if any(each.example.coverage.recall for each in drawables)
        }

    def _train(self, stage: str, learner: Reader, mix: Mix, teacher: Reader | None = None) -> None:
        logger.info("%s, on %s", stage, self._device)
        (network, speller), drawables = learner, list(chain.from_iterable(mix.values()))
        steps, batch_words, rates, assessments, dropout = STAGES[stage]
        network.set_dropout(dropout)
        batches = Batches(
            drawables,
            speller=speller,
            teacher_speller=teacher[1] if teacher else None,
            vocabulary=_VOCABULARY,
            batch_words=round(batch_words * self._scale**0.5),
            seed=f"{self._seed} {stage}",
            title_heads=title_heads(drawable.example for drawable in drawables),
        )
        extractor = Extractor(float_finder(network, speller), jobs=1, batch_words=_SCORING_BATCH_WORDS)
        kind = (
            RefiningLesson
            if stage == "refining"
            else partial(
                JointLesson,
                teacher=teacher[0] if teacher else None,
                starts_smooth=stage in ("student", "draft"),
            )
        )
        lesson = kind(
            network.to(self._device),
            batches,
            rates=rates,
            assess=lambda: development_scores(extractor, self._corpora),
        )
        schedule = Schedule(max(1, round(steps * self._scale**0.5)), assessments)
        train(lesson, schedule, checkpoint=self._work / f"{stage}.pt", seed=self._seed)

    def _continued(self, name: str, writer: str) -> list[Drawable]:
        genre = GENRES[name]._replace(text_count=ceil(GENRES[name].text_count * self._scale))
        texts = _cached(
            self._work / f"{name}-continued.msgpack",
            list[str],
            lambda: list(
                continuations(genre, self._corpora, model=writer, device=self._device, seed=self._seed)
            ),
        )
        examples = (Example(Document("", text, (), ()), Coverage()) for text in texts)
        return [Drawable(example, _CONTINUATION_WEIGHT, genre.swaps_names) for example in examples]

    def _completed(self, mix: Mix, reader: Reader) -> Mix:
        def completed(name: str) -> list[Drawable]:
            examples = [drawable.example for drawable in mix[name]]
            guesses = _cached(
                self._work / f"{name}-guesses.msgpack",
                list[bytes],
                lambda: [rows.tobytes() for rows in guess_mentions(float_finder(*reader), examples)],
            )
            return [
                each._replace(guesses=np.frombuffer(rows, np.int64).reshape(-1, GUESS_COLUMNS))
                for each, rows in zip(mix[name], guesses, strict=True)
            ]

        return {name: completed(name) for name in mix}


def _cached[T](path: Path, kind: type[T], make: Callable[[], T]) -> T:
    if not path.exists():
        logger.info("making %s", path.name)
        draft = path.with_suffix(".partial")
        draft.write_bytes(msgspec.msgpack.encode(make()))
        draft.replace(path)
    return msgspec.msgpack.decode(path.read_bytes(), type=kind)


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m thingraph.training.recipe", description="Rebuild the default model."
    )
    parser.add_argument("--data", type=Path, required=True, help="the folder of public data sets")
    parser.add_argument("--output", type=Path, required=True, help="the model folder to write")
    parser.add_argument("--work", type=Path, default=Path("runs/default"), help="where checkpoints are kept")
    parser.add_argument(
        "--teacher", help="a hub name or folder, such as FacebookAI/roberta-large; it needs a GPU"
    )
    parser.add_argument("--writer", default=WRITER, help="the GPT-2 that writes text for the teacher to read")
    parser.add_argument("--pair-teacher", default=PAIR_TEACHER, help="the teacher of marked pairs")
    parser.add_argument(
        "--start", type=Path, help="a model folder to refine, in place of training an encoder"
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
        if arguments.start:
            student = restored(arguments.start, _VOCABULARY), Speller(arguments.start / TOKENIZER_FILE)
        else:
            student = load_student(arguments.student, arguments.layers)
            if arguments.teacher:
                recipe.distil(student, load_teacher(arguments.teacher), arguments.writer)
            else:
                recipe.teach(student)
        recipe.refine(student)
        recipe.add_marked_reader(student, arguments.pair_teacher)
        export(*student, arguments.output)
        logger.info("wrote %s", arguments.output)
    except ThingraphError as error:
        parser.exit(1, f"{error}\n")


if __name__ == "__main__":
    main()
