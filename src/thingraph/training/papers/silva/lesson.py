"""How Silva et al.'s model learns: the hyperparameters of Table 3, and what the paper leaves open."""

import logging
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from thingraph.arrays import Ints
from thingraph.errors import InputError
from thingraph.papers.folder import BILSTM, PaperConfig
from thingraph.papers.lexicon import UNKNOWN_WORDS, Lexicon, unknown_word
from thingraph.training.loop import Assessment, Schedule, train
from thingraph.training.papers.epochs import Epochs, held_out
from thingraph.training.papers.saving import save_model
from thingraph.training.papers.silva.glove import cooccurrences, train_glove
from thingraph.training.papers.silva.network import WORD_WIDTH, BiLstmTagger
from thingraph.training.papers.silva.sentences import Sentence

logger = logging.getLogger(__name__)

BATCH_SIZE = 32
EPOCHS = 50
SENTENCE_SIZE = 50
_IGNORED = -100
_SORTED_BATCHES = 16
_ASSESSED_AT_ONCE = 256
_CARD = """# A bilstm model

The word labeller of Silva, Oliveira and Moreira (2019), for `thingraph label --model`.
It learnt from {training:,} sentences in {epochs} epochs.
On {validation:,} held-out sentences, its word accuracy is {accuracy:.1f}%.

Labels: {labels}.
"""


class Settings(NamedTuple):
    epochs: int = EPOCHS
    glove_steps: int = 60
    # A word seen n times is read as an unknown one with probability forgetting / (forgetting + n).
    forgetting: float = 1.0
    seed: int = 0


class _Lesson:
    def __init__(
        self,
        network: BiLstmTagger,
        training: list[Ints],
        validation: list[Ints],
        forgotten: tuple[Tensor, Tensor],
        seed: int,
    ) -> None:
        self.network = network
        self.optimizer = torch.optim.Adam(network.parameters(), fused=True)
        self.batches = Epochs(
            [len(rows) for rows in training],
            lambda chosen: _padded([training[index] for index in chosen]),
            size=BATCH_SIZE,
            pool=_SORTED_BATCHES,
            seed=seed,
        )
        self._forgotten = forgotten
        self._assessed = {
            "validation accuracy": validation,
            "training accuracy": training[: 2 * len(validation)],
        }

    def prepare(self, progress: float) -> None:
        """Adam keeps its default rate."""

    def losses(self, batch: tuple[Tensor, Tensor, Tensor]) -> dict[str, Tensor]:
        words, labels, lengths = batch
        chances, stand_ins = self._forgotten
        words = words.where(torch.rand(words.shape) >= chances[words], stand_ins[words])
        logits = self.network.logits(words, lengths)
        # Equation 1, divided by the most words that a batch holds, so that each word weighs the same.
        loss = torch.nn.functional.cross_entropy(logits.flatten(0, 1), labels.flatten(), reduction="sum")
        return {"cross-entropy": loss / SENTENCE_SIZE / BATCH_SIZE}

    def assess(self) -> dict[str, float]:
        return {name: self._accuracy(sorted(rows, key=len)) for name, rows in self._assessed.items()}

    @torch.no_grad()
    def _accuracy(self, sentences: list[Ints]) -> float:
        right = labelled = 0
        for start in range(0, len(sentences), _ASSESSED_AT_ONCE):
            words, labels, lengths = _padded(sentences[start : start + _ASSESSED_AT_ONCE])
            right += int((self.network.logits(words, lengths).argmax(dim=2) == labels).sum())
            labelled += int((labels != _IGNORED).sum())
        return 100 * right / labelled


def _padded(sentences: Sequence[Ints]) -> tuple[Tensor, Tensor, Tensor]:
    """Words, labels and lengths."""
    lengths = [len(rows) for rows in sentences]
    padded = np.tile([0, _IGNORED], (len(sentences), max(lengths), 1))
    for place, rows in zip(padded, sentences, strict=True):
        place[: len(rows)] = rows
    return torch.tensor(padded[..., 0]), torch.tensor(padded[..., 1]), torch.tensor(lengths)


def train_bilstm(
    sentences: Sequence[Sentence], folder: Path, settings: Settings, *, checkpoints: Path
) -> tuple[BiLstmTagger, list[Assessment]]:
    """Writes the epoch that does best on a held-out tenth. Gives it, with the accuracy after every epoch."""
    training, validation = held_out(sentences)
    counts = Counter(word for sentence in training for word in sentence.words)
    lexicon = Lexicon(
        [*UNKNOWN_WORDS, *(word for word, count in counts.items() if count > 1)], folds_case=False
    )
    labels = sorted({label for sentence in sentences for label in sentence.labels if label})
    if len(labels) < 2:
        raise InputError(f"{BILSTM} tells classes of words apart, and every labelled word is {labels[0]}")
    label_rows = {label: row for row, label in enumerate(labels)}

    def rows(sentence: Sentence) -> Ints:
        targets = [label_rows.get(label, _IGNORED) for label in sentence.labels]
        return np.column_stack([lexicon.rows(sentence.words), targets])

    logger.info("training GloVe on %d words", counts.total())
    x = cooccurrences([lexicon.rows(sentence.words) for sentence in training], len(lexicon.words))
    seed = settings.seed
    glove = train_glove(
        x, width=WORD_WIDTH, steps=settings.glove_steps, checkpoint=checkpoints / "glove.pt", seed=seed
    )
    torch.manual_seed(seed)
    network = BiLstmTagger(glove, len(labels))
    chances = [
        settings.forgetting / (settings.forgetting + counts[word]) if word in counts else 0.0
        for word in lexicon.words
    ]
    forgotten = torch.tensor(chances), torch.tensor(lexicon.rows(map(unknown_word, lexicon.words)))
    # A long sentence is taught in parts of the paper's size, so that none of it is lost.
    parts = [
        part for each in map(rows, training) for part in np.array_split(each, -(-len(each) // SENTENCE_SIZE))
    ]
    lesson = _Lesson(network, parts, [rows(sentence) for sentence in validation], forgotten, seed)
    epochs = settings.epochs
    schedule = Schedule(epochs * lesson.batches.steps_per_epoch, epochs, patience=epochs, gradient_limit=None)
    history = train(lesson, schedule, checkpoint=checkpoints / "bilstm.pt", seed=seed)
    card = _CARD.format(
        training=len(training),
        validation=len(validation),
        epochs=epochs,
        accuracy=max(each.score for each in history),
        labels=", ".join(labels),
    )
    inputs = {"words": (np.zeros((1, 5), dtype=np.int64), 1), "lengths": (np.array([5]), None)}
    config = PaperConfig(architecture=BILSTM, labels=tuple(labels))
    save_model(folder, network, inputs, config=config, words=lexicon.words, card=card)
    return network, history
