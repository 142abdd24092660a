"""Chooses the pairs of mentions that are scored for relations. Their number grows as the text does."""

from typing import NamedTuple

import numpy as np

from thingraph.arrays import Flags, Ints
from thingraph.extraction.mentions import Mentions
from thingraph.ontology.vocabulary import NOUN_ROLE, Vocabulary

NO_ROLE = -1

_NAMED_REACH = 24
_NOUN_REACH = 6
# The first mentions of a passage are often its topic, so they reach further.
_TOPIC_MENTIONS = 2
_FARTHEST_WORDS = 350

_WORD_STEPS = np.array([2, 3, 4, 6, 9, 14, 22])
_SENTENCE_STEPS = np.array([2, 3, 5, 8])
DISTANCE_COUNT = len(_WORD_STEPS) + len(_SENTENCE_STEPS) + 2
_WORD_BUCKETS = np.searchsorted(_WORD_STEPS, np.arange(_WORD_STEPS[-1] + 1), side="right")
_SENTENCE_BUCKETS = np.searchsorted(_SENTENCE_STEPS, np.arange(_SENTENCE_STEPS[-1] + 1), side="right")


class Pairs(NamedTuple):
    """Mention indices, the earlier on the left. The first `near` pairs lie within one sentence."""

    left: Ints
    right: Ints
    near: int

    def tables(self, mentions: Mentions) -> tuple[Ints, Ints]:
        """The network's inputs: every pair with its distance, [pairs, 3], and the near pairs, [near, 2]."""
        table = np.stack([self.left, self.right, distances(mentions, self.left, self.right)], axis=1)
        return table, table[: self.near, :2].copy()


def distances(mentions: Mentions, left: Ints, right: Ints) -> Ints:
    """A bucket of words apart within a sentence, or of sentences apart."""
    sentences = mentions.sentence[right] - mentions.sentence[left]
    by_words = _WORD_BUCKETS.take(mentions.first[right] - mentions.last[left], mode="clip")
    by_sentences = _SENTENCE_BUCKETS.take(sentences, mode="clip") + len(_WORD_STEPS) + 1
    return np.where(sentences == 0, by_words, by_sentences)


def earlier(pool: Flags, own: Ints, reach: int) -> Ints:
    """For each index in `own`, the nearest `reach` before it that are in the pool, then -1."""
    members = np.flatnonzero(pool)
    padded = np.concatenate([np.full(reach, -1), members])
    return padded.take(np.searchsorted(members, own)[:, None] + np.arange(reach - 1, -1, -1))


def nearby_pairs(mentions: Mentions, named: Flags, nouns: Flags) -> tuple[Ints, Ints]:
    """Pairs of named mentions within a passage, and of nouns within a sentence."""
    own = np.flatnonzero(named)
    recent = earlier(named, own, _NAMED_REACH)
    passages = mentions.passage[own]
    topics = own.take(np.searchsorted(passages, passages)[:, None] + np.arange(_TOPIC_MENTIONS), mode="clip")
    partners = np.concatenate([recent, np.where(topics < recent[:, -1:], topics, -1)], axis=1)
    rows, slots = np.nonzero(
        (partners >= 0)
        & (mentions.passage[partners] == passages[:, None])
        & (mentions.first[own, None] - mentions.last[partners] <= _FARTHEST_WORDS)
    )
    own_nouns = np.flatnonzero(nouns)
    other_nouns = earlier(nouns, own_nouns, _NOUN_REACH)
    noun_rows, noun_slots = np.nonzero(
        (other_nouns >= 0) & (mentions.sentence[other_nouns] == mentions.sentence[own_nouns, None])
    )
    left = np.concatenate([partners[rows, slots], other_nouns[noun_rows, noun_slots]])
    return left, np.concatenate([own[rows], own_nouns[noun_rows]])


def near_first(left: Ints, right: Ints, is_near: Flags, keep: Flags) -> Pairs:
    near, far = np.flatnonzero(keep & is_near), np.flatnonzero(keep & ~is_near)
    order = np.concatenate([near, far])
    return Pairs(left[order], right[order], len(near))


def candidate_pairs(mentions: Mentions, roles: Ints, is_context: Flags, vocabulary: Vocabulary) -> Pairs:
    """The nearby pairs whose roles fit some predicate, without those that the previous passage scored."""
    left, right = nearby_pairs(mentions, (roles != NO_ROLE) & (roles != NOUN_ROLE), roles == NOUN_ROLE)
    is_near = mentions.sentence[left] == mentions.sentence[right]
    fits = vocabulary.can_relate[is_near.astype(np.int64), roles[left], roles[right]]
    return near_first(left, right, is_near, fits & ~is_context[right])
