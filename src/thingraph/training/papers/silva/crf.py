"""The paper's comparison: a conditional random field over engineered features, trained by CRFsuite."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import pycrfsuite

from thingraph.training.papers.silva.sentences import UNLABELLED, Sentence

_PENALTIES = {"c1": 0.1, "c2": 0.1}


def _shape(word: str) -> str:
    return re.sub(r"\d+", "0", re.sub("[a-z]+", "a", re.sub("[A-Z]+", "A", word)))


def _features(sentence: Sentence) -> list[list[str]]:
    """For each labelled word. The others appear only as its neighbours."""
    words = ["", "", *map(str.lower, sentence.words), "", ""]
    shapes = ["", "", *map(_shape, sentence.words), "", ""]
    return [
        [
            *(f"word{offset}={words[at + offset]}" for offset in (-2, -1, 0, 1, 2)),
            *(f"shape{offset}={shapes[at + offset]}" for offset in (-1, 0, 1)),
            *(f"ending{length}={words[at][-length:]}" for length in (2, 3, 4)),
            f"beginning={words[at][:3]}",
            "bias",
        ]
        for at, label in enumerate(sentence.labels, 2)
        if label != UNLABELLED
    ]


def train_crf(sentences: Iterable[Sentence], path: Path, *, iterations: int) -> None:
    trainer = pycrfsuite.Trainer(params=_PENALTIES | {"max_iterations": iterations}, verbose=False)
    for sentence in sentences:
        trainer.append(_features(sentence), [label for label in sentence.labels if label != UNLABELLED])
    partial = path.with_suffix(".partial")
    trainer.train(str(partial))
    partial.replace(path)


def crf_labels(path: Path, sentences: Sequence[Sentence]) -> Iterator[list[str]]:
    tagger = pycrfsuite.Tagger()
    tagger.open(str(path))
    for sentence in sentences:
        tags = iter(tagger.tag(_features(sentence)))
        yield [label and next(tags) for label in sentence.labels]
