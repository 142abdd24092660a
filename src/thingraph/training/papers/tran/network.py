"""Tran et al., sections 3.1 and 3.2, with the sizes of section 4.1."""

from functools import reduce

import torch
from torch import Tensor, nn

from thingraph.papers.pair_inputs import DISTANCE_ROWS, Variant
from thingraph.training.papers.recurrence import BiLstm

POSITION_WIDTH = 15
WINDOW_SIZES = (3, 4, 5)
FILTERS = 100
HIDDEN_WIDTH = 150
DROPOUT = 0.5
# Kim (2014) draws the vectors of new words from U(-0.25, 0.25).
UNIFORM_BOUND = 0.25


class WordEmbedding(nn.Module):
    """WE. The first `tuned_count` rows learn a shift. The rest, which training never meets, stay as given."""

    vectors: Tensor

    def __init__(self, vectors: Tensor, tuned_count: int) -> None:
        super().__init__()
        self.register_buffer("vectors", vectors, persistent=False)
        self.shifts = nn.Embedding.from_pretrained(  # type: ignore[no-untyped-call]
            torch.zeros(tuned_count, vectors.shape[1]), freeze=False, padding_idx=0
        )

    def forward(self, words: Tensor) -> Tensor:
        shifts: Tensor = self.shifts(words.where(words < self.shifts.num_embeddings, 0))
        return nn.functional.embedding(words, self.vectors).float() + shifts


def _random_embedding(rows: int, width: int, *, padding_idx: int | None = None) -> nn.Embedding:
    embedding = nn.Embedding(rows, width, padding_idx=padding_idx)
    with torch.no_grad():
        embedding.weight *= UNIFORM_BOUND
    return embedding


class Cnn(nn.Module):
    """One convolutional layer and one max-pooling layer: [tokens, width] to m, [sentences, 300]."""

    def __init__(self, width: int) -> None:
        super().__init__()
        # Every place of every window in one matrix product, which torch runs far quicker than a Conv1d.
        self.filters = nn.Linear(width, FILTERS * sum(WINDOW_SIZES), bias=False)
        self.bias = nn.Parameter(torch.zeros(FILTERS * len(WINDOW_SIZES)))
        bound = (width * max(WINDOW_SIZES)) ** -0.5
        nn.init.uniform_(self.filters.weight, -bound, bound)

    def forward(self, tokens: Tensor, owners: Tensor, sentence_count: int) -> Tensor:
        """The last tokens are padding, so a window that rolls over the edge meets zeros."""
        products = iter(self.filters(tokens).split(FILTERS, dim=1))
        maps = [
            reduce(torch.add, (next(products).roll(size // 2 - place, dims=0) for place in range(size)))
            for size in WINDOW_SIZES
        ]
        features = (torch.cat(maps, dim=1).float() + self.bias).relu()
        pooled = features.new_zeros(sentence_count + 1, features.shape[1])
        return pooled.scatter_reduce(0, owners[:, None].expand_as(features), features, "amax")[:-1]


class Sacnn(nn.Module):
    """Segment attention. With one segment its weight is 1, which gives the plain CNNs of Table 2."""

    def __init__(self, variant: Variant, word_width: int) -> None:
        super().__init__()
        self.positions = nn.ModuleList(
            _random_embedding(DISTANCE_ROWS, POSITION_WIDTH, padding_idx=0)
            for _ in range(2 * variant.tree_positions)
        )
        width = word_width + POSITION_WIDTH * len(self.positions)
        self.cnns = nn.ModuleList(Cnn(width) for _ in variant.segments)
        self.attention = nn.Linear(FILTERS * len(WINDOW_SIZES), 1)

    def forward(self, words: list[Tensor], segments: list[Tensor], count: int) -> tuple[Tensor, Tensor]:
        outputs = []
        for cnn, we, rows in zip(self.cnns, words, segments, strict=True):
            tpfs = [table(rows[:, column]) for column, table in enumerate(self.positions, 1)]
            outputs.append(cnn(torch.cat([we, *tpfs], dim=1), rows[:, 3], count))
        m = torch.stack(outputs, dim=1)
        z = m.tanh()
        alpha = self.attention(z).float().softmax(dim=1)
        r1 = (alpha * m).sum(dim=1)
        return r1, alpha[..., 0]


class DepRnn(nn.Module):
    """A BLSTM over the shortest dependency path, whose tokens are word, dependency, word, and so on."""

    def __init__(self, type_count: int, word_width: int) -> None:
        super().__init__()
        self.types = _random_embedding(type_count + 1, word_width - word_width // 3, padding_idx=0)
        self.directions = _random_embedding(2, word_width // 3)
        self.lstm = BiLstm(word_width, HIDDEN_WIDTH)

    def forward(self, words: Tensor, paths: Tensor, steps: Tensor) -> Tensor:
        d = torch.cat([self.types(paths[..., 1]), self.directions(paths[..., 2])], dim=2)
        tokens = torch.stack([d, words], dim=2).flatten(1, 2)[:, 1:]
        forward, backward = self.lstm(tokens, 2 * steps + 1)
        last = forward[torch.arange(steps.shape[0]), 2 * steps]
        r2 = torch.cat([last, backward[:, 0]], dim=1).float().tanh()
        return r2


class SacnnDepRnn(nn.Module):
    def __init__(
        self,
        variant: Variant,
        words: WordEmbedding,
        *,
        type_count: int,
        label_count: int,
        input_dropout: float = 0.0,
    ) -> None:
        super().__init__()
        word_width = words.vectors.shape[1]
        self.words = words
        self.sacnn = Sacnn(variant, word_width) if variant.segments else None
        self.deprnn = DepRnn(type_count, word_width) if variant.path else None
        widths = [FILTERS * len(WINDOW_SIZES)] * bool(variant.segments) + [2 * HIDDEN_WIDTH] * variant.path
        self.input_dropout, self.dropout = nn.Dropout(input_dropout), nn.Dropout(DROPOUT)
        self.classifiers = nn.ModuleList(nn.Linear(width, label_count) for width in widths)

    def forward(self, segments: list[Tensor], paths: Tensor, steps: Tensor) -> tuple[Tensor, Tensor]:
        """Reads a `PairBatch`. Gives logits, [parts, sentences, labels], and alpha, [sentences, segments].

        The parts are those of r1 and of r2. Their mean is the paper's one classifier on [r1, r2].
        """
        count = steps.shape[0]
        # One look-up for all parts, since each would fill a gradient as large as the table.
        rows = [*(segment[:, 0] for segment in segments), paths[..., 0].flatten()]
        *words, path_words = self.input_dropout(self.words(torch.cat(rows))).split([r.shape[0] for r in rows])
        r, alpha = [], path_words.new_zeros(count, 0)
        if self.sacnn is not None:
            r1, alpha = self.sacnn(words, segments, count)
            r.append(r1)
        if self.deprnn is not None:
            r.append(self.deprnn(path_words.view(count, paths.shape[1], -1), paths, steps))
        logits = [
            classifier(self.dropout(part)) for classifier, part in zip(self.classifiers, r, strict=True)
        ]
        return torch.stack(logits).float(), alpha
