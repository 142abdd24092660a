"""A partly labelled document, and what its labels cover.

In a training document, a type, category or predicate may list alternatives ("Place|Organization"), a type
stands for its subtypes too, and an empty one is unknown. A mention that scores under 1 is a teacher's guess.
"""

from collections.abc import Hashable, Iterable

from msgspec import Struct
from msgspec.structs import replace

from thingraph.document import Document, Entity, Kind, MarkedPair, Mention, Relation, Span, Word
from thingraph.extraction.mentions import KINDS, TITLE
from thingraph.extraction.words import split_words

# The score of a guessed mention.
GUESSED = 0.5


class Coverage(Struct, frozen=True, omit_defaults=True):
    """What a data set labels. It teaches nothing else. Kinds are those of `extraction.mentions`."""

    # Kinds whose mentions have our boundaries.
    exact: tuple[int, ...] = ()
    # Kinds of which every mention is labelled.
    complete: tuple[int, ...] = ()
    # Types that rule out their subtypes. Without such labels, every Product would drift to Vehicle.
    exact_types: tuple[str, ...] = ()
    # Kinds of which every reference to a named entity is labelled.
    linked: tuple[int, ...] = ()
    # The share of each predicate's true facts that is labelled, which says how much a missing label means.
    recall: dict[str, float] = {}
    # Whether `recall` holds only for pairs of labelled mentions, and not for guessed ones.
    labelled_pairs_only: bool = False
    has_past: bool = False


class Example(Struct, frozen=True, omit_defaults=True, gc=False):
    document: Document
    coverage: Coverage
    # Words that may or may not be part of any mention.
    unsure: tuple[Span, ...] = ()
    marked: MarkedPair | None = None


def kind_of(mention: Mention, entity: Entity) -> int:
    return TITLE if entity.type == "Occupation" else KINDS.index(mention.kind)


def is_named(entity: Entity) -> bool:
    return any(mention.kind == "name" for mention in entity.mentions)


def as_guessed(entities: Iterable[Entity]) -> tuple[Entity, ...]:
    return tuple(
        replace(entity, mentions=tuple(replace(each, score=GUESSED) for each in entity.mentions))
        for entity in entities
    )


def title_heads(examples: Iterable[Example]) -> set[str]:
    entities = (entity for example in examples for entity in example.document.entities)
    titles = (
        mention.text for entity in entities if entity.type == "Occupation" for mention in entity.mentions
    )
    return {split_words(title).texts[-1].lower() for title in titles}


class Draft:
    """Gathers one example's labels. The caller chooses the keys of entities."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.types: dict[Hashable, str] = {}
        self.unsure: list[Span] = []
        self.words: list[Word] = []
        self._mentions: dict[Hashable, list[Mention]] = {}
        self._facts: dict[tuple[Hashable, str, Hashable], bool] = {}
        self._taken: set[int] = set()

    def mention(self, key: Hashable, span: Span, kind: Kind, type_name: str = "") -> None:
        """Of mentions that overlap, the first given is kept."""
        characters = range(span.start, span.end)
        if characters and self._taken.isdisjoint(characters):
            self._taken.update(characters)
            self._mentions.setdefault(key, []).append(
                Mention(span.start, span.end, self.text_of(span), kind, 1.0)
            )
            self.types[key] = type_name or self.types.get(key, "")

    def word(self, span: Span, category: str, head: int | None = None, dependency: str | None = None) -> None:
        self.words.append(Word(span.start, span.end, self.text_of(span), category, 1.0, head, dependency))

    def fact(self, subject: Hashable, predicate: str, target: Hashable, *, past: bool = False) -> None:
        self._facts[subject, predicate, target] = past

    def text_of(self, span: Span) -> str:
        return self.text[span.start : span.end]

    def example(self, coverage: Coverage, marked: MarkedPair | None = None) -> Example:
        ids = {key: f"e{number}" for number, key in enumerate(self._mentions, 1)}
        entities = tuple(
            Entity(ids[key], "", self.types[key], "", tuple(mentions))
            for key, mentions in self._mentions.items()
        )
        relations = tuple(
            Relation(ids[subject], predicate, ids[target], 1.0, (), past)
            for (subject, predicate, target), past in self._facts.items()
            if subject in ids and target in ids
        )
        document = Document("", self.text, entities, relations, tuple(self.words) or None)
        return Example(document, coverage, tuple(self.unsure), marked)
