"""How Tran et al.'s model learns: the hyperparameters of section 4.1, and what the paper leaves open."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from thingraph.arrays import Floats
from thingraph.evaluation.metrics import semeval_f1
from thingraph.ontology.predicates import opposite_label
from thingraph.papers.folder import SACNN_DEPRNN
from thingraph.papers.lexicon import UNKNOWN_WORDS, Lexicon
from thingraph.papers.pair_inputs import (
    ENTITY_TAGS,
    PADDING,
    PairBatch,
    PairEncoder,
    PairRows,
    Variant,
    collate,
)
from thingraph.papers.relations import RelationConfig, graph_inputs, label_in_text_order
from thingraph.papers.trees import MarkedTree
from thingraph.training.loop import Assessment, Schedule, autocast, train
from thingraph.training.papers.epochs import Epochs, held_out
from thingraph.training.papers.saving import save_model
from thingraph.training.papers.tran.network import UNIFORM_BOUND, SacnnDepRnn, WordEmbedding

BATCH_SIZE = 64
EPOCHS = 12
L2_WEIGHT = 1e-4
WORD_WIDTH = 300
_WARM_UP_SHARE = 0.05
_GRADIENT_LIMIT = 5.0
_SORTED_BATCHES = 8
# So many paths are read backwards, with the opposite label, which teaches each direction from both.
_TURNED_SHARE = 0.4
TOKEN_MULTIPLE = 64

Labelled = tuple[MarkedTree, str]


class Settings(NamedTuple):
    variant: Variant = Variant()
    epochs: int = EPOCHS
    rate: float = 7e-3
    word_rate: float = 2e-4
    input_dropout: float = 0.3
    label_smoothing: float = 0.02
    seed: int = 0


class _Lesson:
    def __init__(
        self,
        network: SacnnDepRnn,
        training: list[tuple[PairRows, int]],
        validation: list[tuple[PairRows, int]],
        labels: Sequence[str],
        settings: Settings,
    ) -> None:
        self.network, self._labels, self._settings = network, labels, settings
        opposites = map(opposite_label, labels)
        self._opposites = torch.tensor([labels.index(each) if each in labels else -1 for each in opposites])
        shifts = network.words.shifts.weight
        weights = [parameter for parameter in network.parameters() if parameter is not shifts]
        groups: list[dict[str, Any]] = [{"params": weights, "weight_decay": L2_WEIGHT}, {"params": [shifts]}]
        self.optimizer = torch.optim.Adam(groups, fused=True)
        self.batches = Epochs(
            [len(rows.path) for rows, _ in training],
            lambda chosen: _tensors([training[index] for index in chosen]),
            size=BATCH_SIZE,
            pool=_SORTED_BATCHES,
            seed=settings.seed,
        )
        ordered = sorted(validation, key=lambda each: len(each[0].path))
        self._validation = [
            _tensors(ordered[at : at + BATCH_SIZE]) for at in range(0, len(ordered), BATCH_SIZE)
        ]

    def prepare(self, progress: float) -> None:
        """The rates rise, then fall to zero."""
        share = min(progress / _WARM_UP_SHARE, (1 - progress) / (1 - _WARM_UP_SHARE))
        rates = self._settings.rate, self._settings.word_rate
        for group, rate in zip(self.optimizer.param_groups, rates, strict=True):
            group["lr"] = rate * share

    def losses(self, batch: Sequence[Tensor]) -> dict[str, Tensor]:
        """Each part must name the relation alone. Under one loss, neither learns what the other knows."""
        *segments, paths, steps, labels = batch
        is_turned = (torch.rand(len(labels)) < _TURNED_SHARE) & (self._opposites[labels] >= 0)
        paths = torch.where(is_turned[:, None, None], turned(paths, steps), paths)
        path_labels = torch.where(is_turned, self._opposites[labels], labels)
        targets = [labels] * bool(segments) + [path_labels] * self._settings.variant.path
        parts = [
            nn.functional.cross_entropy(logits, target, label_smoothing=self._settings.label_smoothing)
            for logits, target in zip(self._logits([*segments, paths, steps, labels]), targets, strict=True)
        ]
        return {"cross-entropy": torch.stack(parts).sum()}

    @torch.no_grad()
    def assess(self) -> dict[str, float]:
        labels = [self._labels[row] for batch in self._validation for row in batch[-1]]
        found = [
            self._labels[row] for batch in self._validation for row in self._logits(batch).mean(0).argmax(1)
        ]
        return {"F1": semeval_f1(labels, found)}

    def _logits(self, batch: Sequence[Tensor]) -> Tensor:
        *segments, paths, steps, _ = batch
        with autocast(paths.device):
            logits: Tensor = self.network(segments, paths, steps)[0]
        return logits


def turned(paths: Tensor, steps: Tensor) -> Tensor:
    """Each path from e2 to e1. A row holds a word, and the arc that leads to it."""
    places = (steps[:, None] - torch.arange(paths.shape[1])).clamp(min=0)
    words, types, directions = paths.unbind(2)
    arcs = torch.minimum(places + 1, steps[:, None])
    return torch.stack(
        [words.gather(1, places), types.gather(1, arcs), 1 - directions.gather(1, arcs)], dim=2
    )


def _tensors(examples: Sequence[tuple[PairRows, int]]) -> list[Tensor]:
    """The network's inputs, then the labels."""
    batch = collate([rows for rows, _ in examples], multiple=TOKEN_MULTIPLE)
    return [torch.tensor(part) for part in (*graph_inputs(batch).values(), [label for _, label in examples])]


class _Graph(nn.Module):
    """Gives each label's probability, then each segment's attention weight."""

    def __init__(self, network: SacnnDepRnn) -> None:
        super().__init__()
        self.network = network

    def forward(self, *inputs: Tensor) -> Tensor:
        *segments, paths, steps = inputs
        logits, alpha = self.network(segments, paths, steps)
        return torch.cat([logits.mean(dim=0).softmax(dim=1), alpha], dim=1)


def _word_table(trees: Sequence[MarkedTree], vectors: Mapping[str, Floats]) -> tuple[Lexicon, WordEmbedding]:
    """The words that training tunes come first. Those that have no vector start from a uniform draw."""
    met = (word if word in vectors else word.lower() for tree in trees for word in tree.words)
    tuned = dict.fromkeys([PADDING, *ENTITY_TAGS, *UNKNOWN_WORDS, *met])
    words = [*tuned, *(word for word in vectors if word not in tuned)]
    width = next(map(len, vectors.values()), WORD_WIDTH)
    table = torch.zeros(len(words), width, dtype=torch.float16)
    table[1 : len(tuned)].uniform_(-UNIFORM_BOUND, UNIFORM_BOUND)
    known = [row for row, word in enumerate(words) if row and word in vectors]
    table[known] = torch.from_numpy(np.array([vectors[words[row]] for row in known], dtype=np.float16)).view(
        -1, width
    )
    return Lexicon(words, folds_case=True), WordEmbedding(table, len(tuned))


def train_sacnn_deprnn(
    examples: Sequence[Labelled],
    vectors: Mapping[str, Floats],
    folder: Path,
    settings: Settings,
    *,
    checkpoints: Path,
) -> tuple[SacnnDepRnn, list[Assessment]]:
    """Trains on nine tenths and writes the model. Gives it, with each epoch's F1 on the other tenth."""
    training, validation = held_out(examples)
    trees = [tree for tree, _ in training]
    torch.manual_seed(settings.seed)
    lexicon, words = _word_table(trees, vectors)
    paths = (tree.path(prepositions=settings.variant.prepositions) for tree in trees)
    dependencies = tuple(sorted({step.dependency for path in paths for step in path}))
    labels = tuple(sorted({label_in_text_order(label, tree) for tree, label in examples}))
    encoder = PairEncoder(settings.variant, lexicon, dependencies)
    network = SacnnDepRnn(
        settings.variant,
        words,
        type_count=len(dependencies),
        label_count=len(labels),
        input_dropout=settings.input_dropout,
    )

    def encoded(part: Sequence[Labelled]) -> list[tuple[PairRows, int]]:
        return [
            (encoder.encode(tree), labels.index(label_in_text_order(label, tree))) for tree, label in part
        ]

    lesson = _Lesson(network, encoded(training), encoded(validation), labels, settings)
    epochs = settings.epochs
    schedule = Schedule(epochs * lesson.batches.steps_per_epoch, epochs, gradient_limit=_GRADIENT_LIMIT)
    history = train(lesson, schedule, checkpoint=checkpoints / "sacnn-deprnn.pt", seed=settings.seed)
    card = (
        f"# A {SACNN_DEPRNN} model\n\nThe relation classifier of Tran, Phi, Shindo and Matsumoto (2019), "
        f"for `thingraph relate --model`.\nIt learnt from {len(training):,} marked pairs in {epochs} epochs. "
        f"On {len(validation):,} held-out ones, its SemEval F1 is {history[-1].score:.1f}.\n\n"
        "It holds the word vectors that it was given, under their own licence.\n"
    )
    config = RelationConfig(
        architecture=SACNN_DEPRNN, labels=labels, variant=settings.variant, dependencies=dependencies
    )
    segments = [np.zeros((9, 4), dtype=np.int64) for _ in settings.variant.segments]
    batch = PairBatch(segments, np.zeros((1, 4, 3), dtype=np.int64), np.array([3]))
    axes = {"paths": 1, "steps": None}
    inputs = {name: (example, axes.get(name, 0)) for name, example in graph_inputs(batch).items()}
    save_model(folder, _Graph(network), inputs, config=config, words=lexicon.words, card=card)
    return network, history
