"""Decodes each word's tag scores into mentions."""

from typing import NamedTuple

import numpy as np

from thingraph.arrays import Floats, Ints
from thingraph.document import Kind
from thingraph.extraction.batch import Batch

# A job title is found as a kind of its own, and published as a nominal of type Occupation.
NAME, NOMINAL, PRONOUN, ADJECTIVE, DATE, TITLE = range(6)
KINDS: tuple[Kind, ...] = ("name", "nominal", "pronoun", "adjective", "date", "nominal")

BEGIN, INSIDE, LAST, UNIT = range(4)
OUTSIDE = 4 * len(KINDS)
TAG_COUNT = OUTSIDE + 1

_SURELY_OUTSIDE = np.log(0.98)


def tag(kind: int, place: int) -> int:
    return 4 * kind + place


_TAGS = np.arange(TAG_COUNT)
_CONTINUES = np.isin(_TAGS % 4, (INSIDE, LAST))
_STAYS_OPEN = np.isin(_TAGS % 4, (BEGIN, INSIDE)) & (_TAGS != OUTSIDE)
_SAME_KIND = _TAGS[:, None] // 4 == _TAGS // 4
# [tag, previous tag]
_TRANSITIONS = np.where(np.where(_CONTINUES[:, None], _STAYS_OPEN & _SAME_KIND, ~_STAYS_OPEN), 0, -np.inf)
_OPENINGS, _CLOSINGS = np.where(_CONTINUES, -np.inf, 0), np.where(_STAYS_OPEN, -np.inf, 0)


class Mentions(NamedTuple):
    """The mentions of a batch in text order, by their first and last word."""

    first: Ints
    last: Ints
    kind: Ints
    sentence: Ints
    passage: Ints

    @classmethod
    def at(cls, batch: Batch, first: Ints, last: Ints, kind: Ints) -> Mentions:
        return cls(first, last, kind, batch.sentence_of_word[first], batch.passage_of_word[first])

    def table(self, batch: Batch) -> Ints:
        """[mentions, 5], for the network: first word, last word, kind, and the sentence's first and last."""
        edges = batch.sentence_edges
        columns = [self.first, self.last, self.kind, edges[self.sentence], edges[self.sentence + 1] - 1]
        return np.stack(columns, axis=1)


def decode_mentions(batch: Batch, tag_scores: Floats) -> tuple[Mentions, Floats]:
    """The mentions of the best tag sequence, each with the probability of its least sure word."""
    tags = best_tags(tag_scores, batch.sentence_edges)
    first = np.flatnonzero(~_CONTINUES[tags] & (tags != OUTSIDE))
    last = np.flatnonzero(~_STAYS_OPEN[tags] & (tags != OUTSIDE))
    chosen = np.where(tags == OUTSIDE, 0, tag_scores[np.arange(len(tags)), tags])
    return Mentions.at(batch, first, last, tags[first] // 4), np.exp(np.minimum.reduceat(chosen, first))


def best_tags(scores: Floats, sentence_edges: Ints) -> Ints:
    """Viterbi's algorithm on log probabilities, [words, tags], on all stretches of unsure words at once."""
    unsure = scores[:, OUTSIDE] < _SURELY_OUTSIDE
    joined = np.zeros(len(scores) + 1, bool)
    joined[1:-1] = unsure[1:] & unsure[:-1]
    joined[sentence_edges] = False

    totals = scores + _OPENINGS
    previous = np.zeros(scores.shape, np.int64)
    words = np.flatnonzero(unsure & ~joined[:-1])
    steps = []
    while len(words := words[joined[words + 1]] + 1):
        paths = totals[words - 1, None, :] + _TRANSITIONS
        previous[words] = paths.argmax(axis=2)
        totals[words] = paths.max(axis=2) + scores[words]
        steps.append(words)

    tags = np.where(unsure, (totals + _CLOSINGS).argmax(axis=1), OUTSIDE)
    for words in reversed(steps):
        tags[words - 1] = previous[words, tags[words]]
    return tags
