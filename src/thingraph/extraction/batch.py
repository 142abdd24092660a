"""Passages laid end to end as flat arrays, which the network and the decoders work on."""

from collections.abc import Sequence
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np

from thingraph.arrays import Flags, Ints
from thingraph.extraction.pieces import CASE_COUNT, Speller, Spelling
from thingraph.extraction.windows import Passage

# A piece's shape is its word's case, in one of three places: a word's start, a sentence's, or inside a word.
_SENTENCE_START, INSIDE_WORD, WINDOW_EDGE = CASE_COUNT, 2 * CASE_COUNT, 3 * CASE_COUNT
SHAPE_COUNT = WINDOW_EDGE + 1


class Pieces(NamedTuple):
    """Every window's pieces, between its opening and closing piece."""

    ids: Ints
    shapes: Ints
    # The sentence of a word's first piece; -1 for other pieces.
    sentences: Ints
    window_edges: Ints
    first_of_word: Ints


class Batch:
    """Word indices here count through all the passages."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self.passages = passages
        self.texts = list(chain.from_iterable(passage.words.texts for passage in passages))
        self.spellings = list(chain.from_iterable(passage.spellings for passage in passages))
        offsets = [0, *accumulate(len(passage.spellings) for passage in passages)]
        placed = list(zip(passages, offsets, strict=False))
        self.passage_edges: Ints = np.array(offsets)
        self.sentence_edges: Ints = np.array(
            [offset + start for passage, offset in placed for start in passage.sentence_starts] + offsets[-1:]
        )
        self.window_edges: Ints = np.array(
            [offset + start for passage, offset in placed for start in passage.window_starts] + offsets[-1:]
        )
        self.passage_of_word = _owners(self.passage_edges)
        self.sentence_of_word = _owners(self.sentence_edges)
        context_ends = np.array([offset + passage.context for passage, offset in placed])
        self.is_context: Flags = np.arange(offsets[-1]) < context_ends[self.passage_of_word]

    def offsets(self) -> tuple[Ints, Ints]:
        """Where each word starts and ends in its own text."""
        starts = chain.from_iterable(passage.words.starts for passage in self.passages)
        ends = chain.from_iterable(passage.words.ends for passage in self.passages)
        return np.fromiter(starts, np.int64), np.fromiter(ends, np.int64)

    def pieces(self, speller: Speller, spellings: Sequence[Spelling]) -> Pieces:
        word_pieces, word_cases = zip(*spellings, strict=True)
        counts, cases = np.fromiter(map(len, word_pieces), np.int64), np.array(word_cases)
        before = np.concatenate([[0], counts.cumsum()])
        shifts = 2 * _owners(self.window_edges) + 1
        first_of_word = before[:-1] + shifts
        window_edges = before[self.window_edges] + 2 * np.arange(len(self.window_edges))
        inner = np.arange(before[-1]) + shifts.repeat(counts)

        ids = np.full(window_edges[-1], speller.closing)
        ids[window_edges[:-1]] = speller.opening
        ids[inner] = np.fromiter(chain.from_iterable(word_pieces), np.int64)
        shapes = np.full(window_edges[-1], WINDOW_EDGE)
        shapes[inner] = cases.repeat(counts) + INSIDE_WORD
        shapes[first_of_word] = cases
        shapes[first_of_word[self.sentence_edges[:-1]]] += _SENTENCE_START
        sentences = np.full(window_edges[-1], -1)
        sentences[first_of_word] = self.sentence_of_word
        return Pieces(ids, shapes, sentences, window_edges, first_of_word)


def _owners(edges: Ints) -> Ints:
    return np.arange(len(edges) - 1).repeat(edges[1:] - edges[:-1])
