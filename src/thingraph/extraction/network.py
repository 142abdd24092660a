"""What extraction asks of a network. The int8 runtime answers it, and so does torch while a model trains."""

from typing import Any, NamedTuple, Protocol

from thingraph.arrays import Floats, Ints
from thingraph.extraction.batch import Pieces

# Universal Dependencies' relations, without their subtypes.
DEPENDENCIES = tuple(
    "acl advcl advmod amod appos aux case cc ccomp clf compound conj cop csubj dep det discourse "
    "dislocated expl fixed flat goeswith iobj list mark nmod nsubj nummod obj obl orphan "
    "parataxis punct reparandum root vocative xcomp".split()
)

# Vectors that only the network which made them reads.
States = Any


class WordReading(NamedTuple):
    states: States
    # Log probabilities, [words, tags].
    tags: Floats
    # Probabilities, [words, categories].
    categories: Floats
    heads: Ints
    dependencies: Ints


class MentionReading(NamedTuple):
    states: States
    anchors: Ints
    # Probabilities, [mentions, types] and [mentions, 1 + slots].
    types: Floats
    links: Floats


class PairReading(NamedTuple):
    # Logits, [pairs, 2, predicates]: with the left mention as the subject, then the right.
    facts: Floats
    # Logits, [pairs].
    past: Floats
    # Logits of SemEval's labels, [pairs, 19], supposing that someone marked the pair.
    marked: Floats


class Network(Protocol):
    @property
    def has_marked_reader(self) -> bool: ...

    def read_marked(self, pieces: Ints, anchors: Ints) -> Floats:
        """Logits of SemEval's labels, from the stacked parts of `MarkedWindow`s of one length."""

    def read_words(self, pieces: Pieces) -> WordReading: ...

    def read_mentions(
        self, words: WordReading, mentions: Ints, candidates: Ints, features: Ints
    ) -> MentionReading: ...

    def read_pairs(
        self, words: WordReading, read: MentionReading, mentions: Ints, pairs: Ints, near: Ints
    ) -> PairReading: ...
