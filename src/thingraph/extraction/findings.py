"""Reads a batch with the network, and returns what each passage holds: mentions, links and scored pairs."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from thingraph.arrays import Flags, Floats, Ints
from thingraph.extraction.batch import Batch
from thingraph.extraction.links import Links, agreeing, antecedent_candidates, decode_links
from thingraph.extraction.mentions import (
    ADJECTIVE,
    DATE,
    NAME,
    NOMINAL,
    PRONOUN,
    TITLE,
    Mentions,
    decode_mentions,
)
from thingraph.extraction.network import MentionReading, Network, PairReading, WordReading
from thingraph.extraction.pairs import NO_ROLE, Pairs, candidate_pairs
from thingraph.extraction.pieces import Speller
from thingraph.ontology.predicates import SEMEVAL_PREDICATES
from thingraph.ontology.types import ROOTS
from thingraph.ontology.vocabulary import NOUN_ROLE, ROLES, Vocabulary

_TYPE_OF_KIND = {ADJECTIVE: "Country", DATE: "Date", TITLE: "Occupation"}
_NEVER_NAMED = ("Action", "Date", "Occupation")
_SURE_OF_TYPE = 0.7
# Prose is full of nouns, so this power of a SemEval fact's score must reach the threshold.
_NOUN_CAUTION = 3.5


class Found(NamedTuple):
    """A mention. Other records name it by `start`, which is the same in every passage that holds it."""

    start: int
    end: int
    kind: int
    score: float
    type: int
    category_score: float
    antecedent: int
    link_score: float
    is_context: bool
    type_scores: Floats


class Statement(NamedTuple):
    """One pair of mentions that states a predicate, with the offsets of each one's sentence."""

    subject: int
    predicate: int
    object: int
    score: float
    past: float
    subject_sentence: list[int]
    object_sentence: list[int]


class Findings(NamedTuple):
    mentions: list[Found]
    statements: list[Statement]


class MentionLayer(NamedTuple):
    """Everything that is known of a batch before its pairs are scored."""

    words: WordReading
    mentions: Mentions
    scores: Floats
    reading: MentionReading
    links: Links
    types: Ints
    category_scores: Floats


class Finder:
    def __init__(self, network: Network, speller: Speller, vocabulary: Vocabulary) -> None:
        self.network, self.speller, self.vocabulary = network, speller, vocabulary
        index = vocabulary.type_index
        self._roots = np.array([index[root] for root in ROOTS])
        self._nameable = ~np.isin(vocabulary.types, _NEVER_NAMED)
        self._is_a = vocabulary.is_a.astype(np.float64)
        self._type_of_kind = np.array(
            [index.get(_TYPE_OF_KIND.get(kind, ""), -1) for kind in range(TITLE + 1)]
        )
        self._semeval = np.array([vocabulary.predicate_index[name] for name in SEMEVAL_PREDICATES.values()])

    def read_words(self, batch: Batch) -> WordReading:
        return self.network.read_words(batch.pieces(self.speller, batch.spellings))

    def read_mentions(self, batch: Batch) -> MentionLayer | None:
        if not batch.texts:
            return None
        words = self.read_words(batch)
        mentions, scores = decode_mentions(batch, words.tags)
        if not len(scores):
            return None
        candidates, features = antecedent_candidates(batch, mentions)
        reading = self.network.read_mentions(words, mentions.table(batch), candidates, features)
        types, category_scores = self._named_types(reading.types)
        noun_types = self._roots[words.categories[reading.anchors].argmax(axis=1)]
        fixed_types = self._type_of_kind[mentions.kind]
        types = np.where(mentions.kind == NOMINAL, noun_types, np.where(fixed_types >= 0, fixed_types, types))
        is_person = self.vocabulary.roles[types] == ROLES.index("Person")
        links = decode_links(candidates, agreeing(batch, mentions, is_person, candidates, reading.links))
        return MentionLayer(words, mentions, scores, reading, links, types, category_scores)

    def find(self, batch: Batch, threshold: float) -> list[Findings]:
        findings = [Findings([], []) for _ in batch.passages]
        layer = self.read_mentions(batch)
        if layer is None:
            return findings
        mentions, links = layer.mentions, layer.links
        word_starts, word_ends = batch.offsets()
        starts, is_context = word_starts[mentions.first], batch.is_context[mentions.first]
        roles = self._roles(layer, is_context)
        is_wanted = (roles != NO_ROLE) & (roles != NOUN_ROLE)

        pairs = candidate_pairs(mentions, roles, is_context, self.vocabulary)
        if len(pairs.left):
            table = mentions.table(batch)
            reading = self.network.read_pairs(layer.words, layer.reading, table, *pairs.tables(mentions))
            pair, flipped, predicates, scores = self._stated(reading, pairs, roles, threshold)
            ends = np.stack([pairs.left[pair], pairs.right[pair]])
            subjects, objects = np.where(flipped, ends[::-1], ends)
            is_wanted[ends] = True
            sentences = np.stack([word_starts[table[:, 3]], word_ends[table[:, 4]]], axis=1)
            columns = (
                starts[subjects], predicates, starts[objects], scores, reading.past[pair],
                sentences[subjects], sentences[objects],
            )  # fmt: skip
            for passage, *fields in zip(
                mentions.passage[subjects].tolist(), *(c.tolist() for c in columns), strict=True
            ):
                findings[passage].statements.append(Statement(*fields))

        kept = np.flatnonzero(is_wanted)
        fields = [
            column[kept].tolist()
            for column in (
                starts, word_ends[mentions.last], mentions.kind, layer.scores, layer.types,
                layer.category_scores, starts[links.antecedent], links.score, is_context,
            )
        ]  # fmt: skip
        found = list(map(Found, *fields, layer.reading.types[kept], strict=True))
        edges = np.searchsorted(mentions.passage[kept], np.arange(len(findings) + 1)).tolist()
        for passage_findings, (start, end) in zip(findings, pairwise(edges), strict=True):
            passage_findings.mentions.extend(found[start:end])
        return findings

    def _named_types(self, probabilities: Floats) -> tuple[Ints, Floats]:
        """The deepest sure type within the likeliest category, and that category's probability."""
        # einsum stays on this thread, and its sums do not depend on the number of rows.
        totals = np.einsum("mt,ta->ma", probabilities * self._nameable, self._is_a)
        roots = self._roots[totals[:, self._roots].argmax(axis=1)]
        root_totals = totals[np.arange(len(roots)), roots]
        is_sure = self.vocabulary.is_a.T[roots] & (totals >= _SURE_OF_TYPE * root_totals[:, None])
        return (is_sure * self.vocabulary.depths).argmax(axis=1), root_totals.astype(np.float32)

    def _roles(self, layer: MentionLayer, is_context: Flags) -> Ints:
        """A pronoun or a noun takes the role of what it refers to."""
        kind, root = layer.mentions.kind, layer.links.root
        roles = self.vocabulary.roles[layer.types]
        # The previous passage may have resolved a pronoun that opens this one.
        refers = (kind[root] == NAME) | ((kind[root] == PRONOUN) & is_context[root])
        borrowed = np.where(refers, roles[root], np.where(kind == NOMINAL, NOUN_ROLE, NO_ROLE))
        return np.where((kind == NOMINAL) | (kind == PRONOUN), borrowed, roles)

    def _stated(
        self, reading: PairReading, pairs: Pairs, roles: Ints, threshold: float
    ) -> tuple[Ints, Ints, Ints, Floats]:
        """The pair, direction, predicate and score of each statement that reaches the threshold."""
        scores = 0.5 + 0.5 * np.tanh(0.5 * reading.facts)
        # SemEval's head has seen more of its relations, the other more unrelated nouns. Both must agree.
        nouns = np.flatnonzero(roles[pairs.left] == NOUN_ROLE)
        marked = np.exp(reading.marked[nouns] - reading.marked[nouns].max(axis=1, keepdims=True))
        marked = (marked[:, 1:] / marked.sum(axis=1, keepdims=True)).reshape(-1, 2, len(self._semeval))
        cells = np.ix_(nouns, np.arange(2), self._semeval)
        agreed = np.minimum(scores[cells], marked)
        scores[cells] = np.where(agreed**_NOUN_CAUTION >= threshold, agreed, 0)

        pair, flipped, predicate = np.nonzero(scores >= threshold)
        ends = np.stack([roles[pairs.left[pair]], roles[pairs.right[pair]]])
        subject_roles, object_roles = np.where(flipped, ends[::-1], ends)
        fits = self.vocabulary.fits[
            (pair < pairs.near).astype(np.int64), subject_roles, object_roles, predicate
        ]
        return pair[fits], flipped[fits], predicate[fits], scores[pair, flipped, predicate][fits]
