"""How the reader of marked pairs learns a probability for each label: a person's answer, or a teacher's."""

from collections.abc import Callable, Sequence
from itertools import batched, chain
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import Dataset

from thingraph.arrays import Floats
from thingraph.document import MarkedPair
from thingraph.extraction.marked_windows import MarkedWindow, locate, marked_window, read_windows
from thingraph.extraction.pieces import Speller
from thingraph.ontology.predicates import SEMEVAL_LABELS
from thingraph.training.joint_lesson import adamw, follow_schedule
from thingraph.training.loop import Schedule, autocast, train
from thingraph.training.network.joint import FloatNetwork, JointNetwork

_SMOOTHING = 0.02
_TEMPERATURE = 1.5
_HEAD_RATE_FACTOR = 5
_SORTED_BATCHES = 12

Assess = Callable[[], dict[str, float]]


class Answer(NamedTuple):
    """Its pair has the first span first."""

    pair: MarkedPair
    probabilities: Floats


class Course(NamedTuple):
    epochs: int
    batch_pairs: int
    rate: float
    assessments: int = 1


def labelled_answers(pairs: Sequence[MarkedPair]) -> list[Answer]:
    table = np.eye(len(SEMEVAL_LABELS), dtype=np.float32) * (1 - _SMOOTHING) + _SMOOTHING / len(
        SEMEVAL_LABELS
    )
    return [Answer(pair, table[SEMEVAL_LABELS.index(pair.label)]) for pair in pairs]


def taught_answers(teacher: JointNetwork, speller: Speller, pairs: Sequence[MarkedPair]) -> list[Answer]:
    logits = torch.from_numpy(read_windows(FloatNetwork(teacher), _windows(speller, pairs)))
    return list(map(Answer, pairs, (logits / _TEMPERATURE).softmax(dim=1).numpy(), strict=True))


def _windows(speller: Speller, pairs: Sequence[MarkedPair]) -> list[MarkedWindow]:
    return [marked_window(speller, locate(speller, pair)) for pair in pairs]


class _Batches(Dataset[tuple[Tensor, ...]]):
    """Windows of like length share a batch, so that little of it is padding."""

    def __init__(self, answers: Sequence[Answer], speller: Speller, course: Course, seed: int) -> None:
        self._answers, self._windows = answers, _windows(speller, [each.pair for each in answers])
        self._rows: list[tuple[int, ...]] = []
        random, lengths = Random(seed), [len(window.pieces) for window in self._windows]
        for _ in range(course.epochs):
            shuffled = random.sample(range(len(answers)), len(answers))
            groups = batched(shuffled, _SORTED_BATCHES * course.batch_pairs, strict=False)
            ordered = chain.from_iterable(sorted(group, key=lengths.__getitem__) for group in groups)
            batches = list(batched(ordered, course.batch_pairs, strict=False))
            self._rows += random.sample(batches, len(batches))

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, step: int) -> tuple[Tensor, ...]:
        pieces, anchors = zip(*(self._windows[row] for row in self._rows[step]), strict=True)
        padded = pad_sequence([torch.tensor(each) for each in pieces], batch_first=True)
        is_real = torch.arange(padded.shape[1]) < torch.tensor([[len(each)] for each in pieces])
        targets = np.stack([self._answers[row].probabilities for row in self._rows[step]])
        return padded, torch.tensor(anchors), is_real[:, None, None], torch.from_numpy(targets)


class _MarkedLesson:
    def __init__(self, joint: JointNetwork, batches: _Batches, rate: float, assess: Assess) -> None:
        assert joint.marked_reader
        self._joint, self.network, self.batches = joint, joint.marked_reader, batches
        self.assess, self._rates = assess, (rate, rate * _HEAD_RATE_FACTOR)
        parts = self.network.segments, self.network.hidden, self.network.labels
        self.optimizer = adamw(
            self.network.encoder.parameters(), chain(*(each.parameters() for each in parts))
        )

    def prepare(self, progress: float) -> None:
        follow_schedule(self.network, self.optimizer, self._rates, progress)

    def losses(self, batch: tuple[Tensor, ...]) -> dict[str, Tensor]:
        *inputs, targets = batch
        with autocast(self._joint.device):
            logits = self.network(self._joint.encoder.pieces, *inputs)
        return {"marked pairs": functional.cross_entropy(logits.float(), targets)}


def teach_marked_reader(
    network: JointNetwork,
    speller: Speller,
    answers: Sequence[Answer],
    course: Course,
    *,
    assess: Assess,
    checkpoint: Path,
    seed: int,
) -> None:
    batches = _Batches(answers, speller, course, seed)
    schedule = Schedule(len(batches), min(course.assessments, len(batches)))
    train(_MarkedLesson(network, batches, course.rate, assess), schedule, checkpoint=checkpoint, seed=seed)
