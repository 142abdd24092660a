"""Turns partly labelled examples into the arrays that the losses read.

A choice among classes is given as the set that the labels allow. An unlabelled one allows all,
and so costs nothing.
"""

from collections.abc import Container, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from thingraph.arrays import Flags, Ints
from thingraph.document import Entity
from thingraph.extraction.batch import Batch
from thingraph.extraction.mentions import (
    ADJECTIVE,
    BEGIN,
    DATE,
    INSIDE,
    LAST,
    NAME,
    NOMINAL,
    OUTSIDE,
    TAG_COUNT,
    TITLE,
    UNIT,
    Mentions,
    tag,
)
from thingraph.extraction.network import DEPENDENCIES
from thingraph.extraction.windows import Passage
from thingraph.ontology.types import CATEGORIES, VALUE_TYPES
from thingraph.ontology.vocabulary import Vocabulary
from thingraph.training.examples import Example, is_named, kind_of

_KIND_OF_TAG = np.arange(TAG_COUNT) // 4
_DEPENDENCY_INDEX = {name: index for index, name in enumerate(DEPENDENCIES)}
# What a mention may be in fact, in a set that does not label those kinds.
_MAY_ALSO_BE = {NOMINAL: (NAME, DATE, TITLE), ADJECTIVE: (NAME,)}
_ENDS_TITLE = [tag(TITLE, LAST), tag(TITLE, UNIT)]
_TITLE_ENDINGS = ("ist", "ian", "man", "er", "or", "ess")
_PUNCTUATION = frozenset('.,;:!?()"“”')


class PlacedMentions(NamedTuple):
    """A batch's labelled and guessed mentions, and the entities of all its examples, numbered through."""

    mentions: Mentions
    is_labelled: Flags
    entity: Ints
    entities: list[Entity]
    # By an example's place in the batch and an entity's id.
    entity_numbers: dict[tuple[int, str], int]
    is_named: Flags
    # [mentions, types]: what each one's entity may be.
    types: Flags


def place_mentions(examples: Sequence[Example], batch: Batch, vocabulary: Vocabulary) -> PlacedMentions:
    """A mention takes every word that it touches. Of two that then overlap, the later is dropped."""
    entities: list[Entity] = []
    numbers, rows = {}, []
    for position, (example, passage) in enumerate(zip(examples, batch.passages, strict=True)):
        offset = int(batch.passage_edges[position])
        for entity in example.document.entities:
            numbers[position, entity.id] = len(entities)
            for mention in entity.mentions:
                first, last = passage.covering(mention.start, mention.end)
                if first <= last:
                    rows.append(
                        (
                            offset + first,
                            offset + last,
                            kind_of(mention, entity),
                            mention.score == 1,
                            len(entities),
                        )
                    )
            entities.append(entity)
    table = np.array(sorted(rows), np.int64).reshape(-1, 5)
    table = table[table[:, 0] > np.concatenate([[-1], np.maximum.accumulate(table[:-1, 1])])[: len(table)]]
    first_words, last_words, kinds, is_labelled, owners = table.T
    named = np.array([is_named(entity) for entity in entities], bool)
    types = np.array(
        [
            _allowed_types(entity.type, example.coverage.exact_types, vocabulary)
            for example in examples
            for entity in example.document.entities
        ],
        bool,
    )
    mentions = Mentions.at(batch, first_words, last_words, kinds)
    types = types.reshape(-1, len(vocabulary.types))[owners]
    return PlacedMentions(mentions, is_labelled == 1, owners, entities, numbers, named[owners], types)


@cache
def _allowed_types(alternatives: str, exact: tuple[str, ...], vocabulary: Vocabulary) -> Flags:
    if not alternatives:
        return np.ones(len(vocabulary.types), bool)
    names = alternatives.split("|")
    wide = [vocabulary.type_index[name] for name in names if name not in exact]
    # An award is an Intangible, and yet no date.
    below = vocabulary.is_a[:, wide].any(axis=1) & ~np.isin(vocabulary.types, VALUE_TYPES)
    allowed: Flags = below | np.isin(vocabulary.types, names)
    return allowed


@cache
def _allowed_categories(alternatives: str) -> Flags:
    return np.isin(CATEGORIES, alternatives.split("|") if alternatives else CATEGORIES)


@cache
def _tags_of_kinds(kinds: tuple[int, ...]) -> Flags:
    return np.isin(_KIND_OF_TAG, kinds)


def tag_targets(
    examples: Sequence[Example], batch: Batch, placed: PlacedMentions, title_heads: Container[str] | None
) -> Flags:
    """[words, tags]. `title_heads` are the last words of all the job titles that are labelled anywhere."""
    unlabelled = np.array([~_tags_of_kinds(example.coverage.complete) for example in examples])
    allowed: Flags = unlabelled[batch.passage_of_word]
    for example, passage, offset in zip(examples, batch.passages, batch.passage_edges, strict=False):
        for span in example.unsure:
            first, last = passage.covering(span.start, span.end)
            allowed[offset + first : offset + last + 1] = True
    mentions = placed.mentions
    columns = (mentions.first, mentions.last, mentions.kind, mentions.passage)
    for first, last, kind, position in zip(
        *(column[placed.is_labelled].tolist() for column in columns), strict=True
    ):
        coverage = examples[position].coverage
        rivals = tuple(other for other in _MAY_ALSO_BE.get(kind, ()) if other not in coverage.complete)
        words = allowed[first : last + 1]
        words[:] = _tags_of_kinds(rivals)
        if kind not in coverage.exact:
            words |= _tags_of_kinds(
                (kind, NAME) if kind != NOMINAL and NAME not in coverage.exact else (kind,)
            )
            words[:, OUTSIDE] = kind == NOMINAL or not coverage.complete
            # A noun's modifiers may fall outside it, but not its head.
            words[-1, OUTSIDE] &= kind != NOMINAL
        elif first == last:
            words[0, tag(kind, UNIT)] = True
        else:
            words[0, tag(kind, BEGIN)] = words[1:-1, tag(kind, INSIDE)] = words[-1, tag(kind, LAST)] = True
    if title_heads is not None:
        # Few sets label titles, so elsewhere nothing else would stop any word from becoming one.
        lowered = map(str.lower, batch.texts)
        may_end = np.array([word in title_heads or word.endswith(_TITLE_ENDINGS) for word in lowered], bool)
        allowed[:, _ENDS_TITLE] &= (may_end | (allowed.sum(axis=1) == 1))[:, None]
    return allowed


class WordTargets(NamedTuple):
    categories: Flags
    # -1 where unknown.
    heads: Ints
    dependencies: Ints


def word_targets(
    examples: Sequence[Example], batch: Batch, placed: PlacedMentions, vocabulary: Vocabulary
) -> WordTargets:
    count = len(batch.texts)
    targets = WordTargets(np.ones((count, len(CATEGORIES)), bool), np.full(count, -1), np.full(count, -1))
    for example, passage, offset in zip(examples, batch.passages, batch.passage_edges, strict=False):
        if example.document.words:
            _add_words(targets, example, passage, offset)
    targets.heads[batch.sentence_of_word[targets.heads] != batch.sentence_of_word] = -1

    # Punctuation is Other, unless a name holds it.
    knows_names = np.array([NAME in example.coverage.complete for example in examples])[batch.passage_of_word]
    is_punctuation = np.array([text in _PUNCTUATION for text in batch.texts], bool)
    targets.categories[is_punctuation & knows_names] = _allowed_categories("Other")

    # The words of a name or a date take its category.
    mentions = placed.mentions
    chosen = placed.is_labelled & np.isin(mentions.kind, (NAME, DATE))
    categories = placed.types[chosen] @ (np.array(vocabulary.categories)[:, None] == np.array(CATEGORIES))
    for first, last, allowed in zip(mentions.first[chosen], mentions.last[chosen], categories, strict=True):
        targets.categories[first : last + 1] = allowed
    return targets


def _add_words(targets: WordTargets, example: Example, passage: Passage, offset: int) -> None:
    """A labelled word speaks for the first of our words that it touches, if that one starts with it."""
    words = example.document.words or ()
    starts = np.array([word.start for word in words])
    own = np.searchsorted(passage.words.ends, starts, side="right").clip(max=len(passage.spellings) - 1)
    aligned = np.array(passage.words.starts)[own] == starts
    own += offset
    targets.categories[own[aligned]] = np.array([_allowed_categories(word.category) for word in words])[
        aligned
    ]
    if words[0].head is not None:
        dependencies = np.array([_DEPENDENCY_INDEX[word.dependency or "dep"] for word in words])
        targets.heads[own[aligned]] = own[[word.head or 0 for word in words]][aligned]
        targets.dependencies[own[aligned]] = dependencies[aligned]


def type_targets(placed: PlacedMentions) -> Flags:
    """[mentions, types]"""
    allowed: Flags = placed.types | ~placed.is_labelled[:, None]
    return allowed


def link_targets(examples: Sequence[Example], placed: PlacedMentions, candidates: Ints) -> Flags:
    """[mentions, 1 + slots]. Only chains that reach a name count, so any other may be split or joined."""
    is_candidate = candidates >= 0
    same = is_candidate & (placed.entity[candidates] == placed.entity[:, None])
    unnamed = is_candidate & ~placed.is_named[candidates] & ~placed.is_named[:, None]
    alone = ~same.any(axis=1) | ~placed.is_named
    linked = np.array([np.isin(np.arange(TITLE + 1), example.coverage.linked) for example in examples])
    is_known = linked[placed.mentions.passage, placed.mentions.kind]
    allowed: Flags = np.concatenate([alone[:, None], same | unnamed], axis=1) | ~is_known[:, None]
    return allowed
