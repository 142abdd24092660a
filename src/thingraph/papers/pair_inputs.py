"""Tran et al., section 3.1: a marked sentence as the rows that the network reads."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from thingraph.arrays import Ints
from thingraph.papers.lexicon import Lexicon
from thingraph.papers.trees import MarkedTree

ENTITY_TAGS = ("<e1S>", "<e1E>", "<e2S>", "<e2E>")
# Row 0 of the table of words stands for the zero vector that pads a segment.
PADDING = "<padding>"
# Row 0 of a table of distances is the zero vector of tags and padding. Longer distances share the last row.
DISTANCE_ROWS = 16
# Half of the widest window, so that no window reaches from one sentence into the next.
_GAP = [(0, 0, 0)] * 2


class Variant(Struct, frozen=True, kw_only=True):
    """The parts of the model that a row of Tables 1 to 3 keeps. Each segment has a CNN of its own."""

    segments: tuple[str, ...] = ("left", "middle", "right")
    entity_tags: bool = True
    tree_positions: bool = True
    path: bool = True
    prepositions: bool = True


class PairRows(NamedTuple):
    # For each segment, [tokens, 3]: the word, and its distances to e1 and e2.
    segments: list[Ints]
    # [steps + 1, 3]: a word, and the type and direction of the dependency that leads to it.
    path: Ints


class PairBatch(NamedTuple):
    # For each segment, [tokens, 4]: every sentence's rows end to end, each with its sentence's number.
    # Padding is numbered one past the last sentence.
    segments: list[Ints]
    # [sentences, longest path, 3], and the number of steps in each path.
    paths: Ints
    steps: Ints


class PairEncoder:
    """The entity that comes first in the text is always read as e1."""

    def __init__(self, variant: Variant, lexicon: Lexicon, dependencies: Sequence[str]) -> None:
        self._variant, self._lexicon = variant, lexicon
        # Row 0 is for a type that training did not show.
        self._types = {name: row for row, name in enumerate(dependencies, 1)}

    def encode(self, tree: MarkedTree) -> PairRows:
        tree = tree.in_text_order()
        first, second = tree.first, tree.second
        words = self._lexicon.rows(tree.words)
        distances = (
            [min(distance + 1, DISTANCE_ROWS - 1) for distance in tree.distances(entity)]
            for entity in (first, second)
        )
        tokens = list(zip(words, *distances, strict=True))
        e1, e2 = tokens[first.start : first.stop], tokens[second.start : second.stop]
        if self._variant.entity_tags:
            e1_start, e1_end, e2_start, e2_end = ((row, 0, 0) for row in self._lexicon.rows(ENTITY_TAGS))
            e1, e2 = [e1_start, *e1, e1_end], [e2_start, *e2, e2_end]
        before, between, after = (
            tokens[: first.start],
            tokens[first.stop : second.start],
            tokens[second.stop :],
        )
        segments = {
            "left": before + e1,
            "middle": e1 + between + e2,
            "right": e2 + after,
            "sentence": before + e1 + between + e2 + after,
        }
        path = [(words[tree.anchor(first)], 0, 0)] + [
            (words[step.word], self._types.get(step.dependency, 0), step.is_upward)
            for step in tree.path(prepositions=self._variant.prepositions)
        ]
        return PairRows([np.array(segments[name] + _GAP) for name in self._variant.segments], np.array(path))


def collate(pairs: Sequence[PairRows], *, multiple: int = 1) -> PairBatch:
    """Padding each segment to a `multiple` of tokens lets torch reuse the kernels that it compiles."""
    segments = []
    for parts in zip(*(pair.segments for pair in pairs), strict=True):
        rows = np.concatenate(parts)
        owners = np.repeat(np.arange(len(pairs)), [len(part) for part in parts])
        padded = np.zeros((-(-len(rows) // multiple) * multiple, 4), dtype=np.int64)
        padded[: len(rows)] = np.column_stack([rows, owners])
        padded[padded[:, 0] == 0, 3] = len(pairs)
        segments.append(padded)
    steps = np.array([len(pair.path) - 1 for pair in pairs])
    paths = np.zeros((len(pairs), steps.max() + 1, 3), dtype=np.int64)
    for path, pair in zip(paths, pairs, strict=True):
        path[: len(pair.path)] = pair.path
    return PairBatch(segments, paths, steps)
