"""GloVe (Pennington, Socher and Manning, 2014), trained on the corpus as Silva et al. do."""

import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.utils.data import TensorDataset

from thingraph.training.loop import Schedule, train

WINDOW = 10
X_MAX, ALPHA = 100, 0.75
_RATE = 0.05


def cooccurrences(sentences: Sequence[Sequence[int]], word_count: int) -> Tensor:
    """X, a sparse matrix. Two words that stand d apart in a sentence add 1/d."""
    words = np.concatenate(sentences)
    owners = np.repeat(np.arange(len(sentences)), [len(sentence) for sentence in sentences])
    cells, weights = [], []
    for distance in range(1, WINDOW + 1):
        together = owners[distance:] == owners[:-distance]
        left, right = words[:-distance][together], words[distance:][together]
        cells += [np.stack([left, right]), np.stack([right, left])]
        weights.append(np.full(2 * len(left), 1 / distance, dtype=np.float32))
    indices, values = torch.tensor(np.concatenate(cells, axis=1)), torch.tensor(np.concatenate(weights))
    matrix = torch.sparse_coo_tensor(indices, values, (word_count, word_count), check_invariants=True)
    with warnings.catch_warnings(action="ignore"):  # torch calls this layout a beta.
        return matrix.coalesce().to_sparse_csr()


class _Glove(nn.Module):
    def __init__(self, word_count: int, width: int) -> None:
        super().__init__()
        # [word or context, word, width]: w and w~, then b and b~.
        self.vectors = nn.Parameter((torch.rand(2, word_count, width) - 0.5) / width)
        self.biases = nn.Parameter(torch.zeros(2, word_count))


class _GloveLesson:
    """Each step sees all of X. As sparse matrix products, that is far quicker than small batches."""

    def __init__(self, x: Tensor, width: int, steps: int) -> None:
        self.network = _Glove(x.shape[0], width)
        self.optimizer = torch.optim.Adam(self.network.parameters(), lr=_RATE, eps=1e-12, fused=True)
        self.batches = TensorDataset(torch.arange(steps))
        self._x, self._rows = x, torch.repeat_interleave(x.crow_indices().diff())
        f = (x.values() / X_MAX).clamp(max=1) ** ALPHA
        self._f, self._log_x = f / f.sum(), x.values().log()

    def prepare(self, progress: float) -> None:
        self.optimizer.param_groups[0]["lr"] = _RATE * (1 - progress)

    def losses(self, batch: object) -> dict[str, Tensor]:
        """J = sum of f(X_ij) (w_i . w~_j + b_i + b~_j - log X_ij)^2"""
        (w, w_context), (b, b_context) = self.network.vectors, self.network.biases
        products = torch.sparse.sampled_addmm(self._x, w, w_context.T, beta=0).values()
        errors = products + b[self._rows] + b_context[self._x.col_indices()] - self._log_x
        return {"GloVe": (self._f * errors.square()).sum()}

    def assess(self) -> dict[str, float]:
        return {}


def train_glove(x: Tensor, *, width: int, steps: int, checkpoint: Path, seed: int) -> Tensor:
    """w + w~, [words, width]."""
    torch.manual_seed(seed)
    lesson = _GloveLesson(x, width, steps)
    train(lesson, Schedule(steps, assessments=0, gradient_limit=None), checkpoint=checkpoint, seed=seed)
    return lesson.network.vectors.detach().sum(dim=0)
