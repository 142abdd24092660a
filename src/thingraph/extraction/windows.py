"""Cuts a text into windows, which the encoder reads, and passages, within which mentions are paired."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from thingraph.extraction.pieces import LOWER, SYMBOL, Speller, Spelling
from thingraph.extraction.sentences import sentence_starts
from thingraph.extraction.words import Words, split_words

WINDOW_PIECES = 192
LONGEST_SENTENCE_PIECES = 254
_PASSAGE_WINDOWS = 12
_CUT_SEARCH_WORDS = 20


class Passage(NamedTuple):
    """Whole windows. The first `context` words end the previous passage, and are only referred to."""

    words: Words
    spellings: list[Spelling]
    sentence_starts: list[int]
    window_starts: list[int]
    context: int = 0

    def cut(self, start: int, end: int, *, context: int = 0) -> Passage:
        """The words from `start` to `end`, which are edges of windows."""

        def within(indices: list[int]) -> list[int]:
            return [
                index - start for index in indices[bisect_left(indices, start) : bisect_left(indices, end)]
            ]

        words = Words(self.words.texts[start:end], self.words.starts[start:end], self.words.ends[start:end])
        return Passage(
            words,
            self.spellings[start:end],
            within(self.sentence_starts),
            within(self.window_starts),
            context,
        )

    def covering(self, start: int, end: int) -> tuple[int, int]:
        """The first and last word that the characters touch. If they touch none, first > last."""
        return bisect_right(self.words.ends, start), bisect_left(self.words.starts, end) - 1


def whole_passage(text: str, speller: Speller, *, window_pieces: int = WINDOW_PIECES) -> Passage:
    words = split_words(text)
    return _passage(words, sentence_starts(text, words), speller, window_pieces)


def sentence_passage(texts: Sequence[str], speller: Speller) -> Passage:
    starts = [0, *accumulate(len(text) + 1 for text in texts)]
    words = Words(list(texts), starts[:-1], [start - 1 for start in starts[1:]])
    return _passage(words, [0] if texts else [], speller, WINDOW_PIECES)


def _passage(words: Words, starts: list[int], speller: Speller, window_pieces: int) -> Passage:
    spellings = speller.spell(words.texts)
    pieces_before = [0, *accumulate([len(pieces) for pieces, _ in spellings])]
    sentences = [
        start
        for sentence in pairwise([*starts, len(spellings)])
        for start in _fitting_parts(*sentence, spellings, pieces_before)
    ]
    windows = sentences[:1]
    for start, end in pairwise([*sentences[1:], len(spellings)]):
        if pieces_before[end] - pieces_before[windows[-1]] > window_pieces:
            windows.append(start)
    return Passage(words, spellings, sentences, windows)


def split_passages(text: str, speller: Speller) -> list[Passage]:
    """At least one passage, even for an empty text."""
    whole = whole_passage(text, speller)
    if len(whole.window_starts) <= _PASSAGE_WINDOWS:
        return [whole]
    edges = [*whole.window_starts, len(whole.spellings)]
    passages = []
    for first in range(0, len(whole.window_starts), _PASSAGE_WINDOWS):
        start, end = edges[max(first - 1, 0)], edges[min(first + _PASSAGE_WINDOWS, len(edges) - 1)]
        passages.append(whole.cut(start, end, context=edges[first] - start))
    return passages


def _fitting_parts(
    start: int, end: int, spellings: list[Spelling], pieces_before: list[int]
) -> Iterator[int]:
    """An endless sentence's starts, cut after a mark or a lower-case word to keep names whole."""
    yield start
    while pieces_before[end] - pieces_before[start] > LONGEST_SENTENCE_PIECES:
        limit = bisect_right(pieces_before, pieces_before[start] + WINDOW_PIECES) - 1
        nearby = range(limit, max(start, limit - _CUT_SEARCH_WORDS), -1)
        cuts = (cut for case in (SYMBOL, LOWER) for cut in nearby if spellings[cut - 1].case == case)
        start = next(cuts, limit)
        yield start
