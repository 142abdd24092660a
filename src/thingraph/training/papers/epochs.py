"""Splits examples and shuffles them into batches, the same way whenever a run is resumed."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from torch.utils.data import Dataset

from thingraph.arrays import Ints
from thingraph.errors import InputError


def held_out[Item](items: Sequence[Item], one_in: int = 10) -> tuple[list[Item], list[Item]]:
    """The rest, and a random share. Every run and seed gets the same split."""
    if len(items) < 2:
        raise InputError(f"training needs at least 2 labelled sentences, not {len(items)}")
    shuffled = [items[index] for index in np.random.default_rng(0).permutation(len(items)).tolist()]
    count = max(len(items) // one_in, 1)
    return shuffled[count:], shuffled[:count]


class Epochs(Dataset[Any]):
    """Indexed by step. Each run of `pool` batches is sorted by length, which saves work on padding."""

    def __init__(
        self, lengths: Sequence[int], make_batch: Callable[[Ints], Any], *, size: int, pool: int, seed: int
    ) -> None:
        self._lengths, self._make_batch = np.array(lengths), make_batch
        self._size, self._pool, self._seed = size, pool, seed
        self.steps_per_epoch = -(-len(lengths) // size)
        self._epoch, self._batches = -1, list[Ints]()

    def __getitem__(self, step: int) -> Any:
        epoch, position = divmod(step, self.steps_per_epoch)
        if epoch != self._epoch:
            random = np.random.default_rng([self._seed, epoch])
            order = random.permutation(len(self._lengths))
            pools = np.arange(len(order)) // (self._size * self._pool)
            order = order[np.lexsort([self._lengths[order], pools])]
            starts = random.permutation(self.steps_per_epoch) * self._size
            self._epoch, self._batches = epoch, [order[start : start + self._size] for start in starts]
        return self._make_batch(self._batches[position])
