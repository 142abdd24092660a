"""A labelled document as a file gives it, and the checks that turn it into a `Document`."""

from collections.abc import Iterator
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from thingraph.annotations.kinds import kind_by_spelling
from thingraph.annotations.notes import Notes
from thingraph.annotations.synonyms import label_categories
from thingraph.document import Document, Entity, Kind, MarkedPair, Mention, Relation, Source, Span, Word
from thingraph.extraction.dates import iso_date
from thingraph.ontology.types import CATEGORIES

# As in Schema.org, everything is a Thing. So this type tells nothing.
UNTYPED = "Thing"

Label = Annotated[str, Meta(pattern=r"\S")]


class GivenMention(Struct):
    start: int
    end: int
    text: str | None = None
    kind: Kind | None = None
    score: float = 1.0


class GivenEntity(Struct):
    id: str | int
    type: Label
    mentions: list[GivenMention]
    name: str = ""
    category: str = ""
    value: str | None = None


class GivenRelation(Struct):
    subject: str | int
    predicate: Label
    object: str | int
    score: float = 1.0
    evidence: tuple[Span, ...] = ()
    past: bool = False


class GivenWord(Struct):
    start: int
    end: int
    text: str | None = None
    category: str = ""
    score: float = 1.0
    head: int | None = None
    dependency: str | None = None


class Given(Struct):
    """The shape of our JSON Lines. Every reader fills one."""

    text: str
    entities: list[GivenEntity] = []
    relations: list[GivenRelation] = []
    words: list[GivenWord] | None = None
    id: str | int | None = None
    source: Source | None = None


class Scope(Struct, frozen=True):
    """A part of a text in which only these predicates were looked for."""

    span: Span
    predicates: tuple[str, ...]


class Record(Struct, frozen=True):
    document: Document
    # The file, and the line or record in it.
    place: str
    # Whether only its two entities were judged, as in sets that mark one pair a sentence.
    is_pair: bool = False
    marked: MarkedPair | None = None
    scopes: tuple[Scope, ...] = ()


def shaped[Shape](content: object, shape: type[Shape], place: str, notes: Notes) -> Iterator[Shape]:
    """The JSON value in the given shape, or nothing but a fault."""
    try:
        yield msgspec.convert(content, shape, strict=False)
    except msgspec.ValidationError as error:
        notes.fault(place, str(error))


def checked(given: Given, default_id: object, place: str, notes: Notes) -> Document:
    """The document without its faulty labels, and with what the file may leave out filled in."""
    entities: dict[str, Entity] = {}
    for each in given.entities:
        if str(each.id) in entities:
            notes.fault(place, f"two entities have the id {each.id!r}")
        elif entity := _entity(each, given.text, place, notes):
            entities[entity.id] = entity
    ids = {str(each.id) for each in given.entities}
    relations = []
    for fact in given.relations:
        subject, target = str(fact.subject), str(fact.object)
        if dangling := {subject, target} - ids:
            notes.fault(place, f"{fact.predicate} points to {min(dangling)!r}, which is no entity")
        elif not all(0 <= span.start <= span.end <= len(given.text) for span in fact.evidence):
            notes.fault(place, f"the evidence of {fact.predicate} lies outside the text")
        elif subject == target:
            notes.remark(place, "relations of a thing to itself, left out", fact.predicate)
        elif subject in entities and target in entities:
            predicate = fact.predicate.strip()
            relations.append(Relation(subject, predicate, target, fact.score, fact.evidence, fact.past))
        else:
            notes.remark(place, "relations left out with a faulty entity", fact.predicate)
    reached = None
    for mention in sorted((m for each in entities.values() for m in each.mentions), key=lambda m: m.start):
        if reached and mention.start < reached.end:
            detail = f"{reached.text!r} and {mention.text!r}"
            notes.remark(place, "labels that overlap, of which training takes the longer", detail)
        reached = max(reached or mention, mention, key=lambda each: each.end)
    words = None if given.words is None else _words(given.words, given.text, place, notes)
    document_id = str(default_id if given.id is None else given.id)
    return Document(document_id, given.text, tuple(entities.values()), tuple(relations), words, given.source)


def span_fault(text: str, start: int, end: int, quoted: str | None) -> str | None:
    if not 0 <= start < end <= len(text):
        return f"the span {start}-{end} is empty or outside the text, which has {len(text)} characters"
    found = text[start:end]
    if quoted is not None and found != quoted and found.split() != quoted.split():
        return f"the span {start}-{end} is {found[:60]!r} in the text, but is quoted as {quoted[:60]!r}"
    return f"the span {start}-{end} is blank" if found.isspace() else None


def _entity(given: GivenEntity, text: str, place: str, notes: Notes) -> Entity | None:
    if not given.mentions:
        notes.fault(place, f"entity {given.id!r} has no mention")
    label = given.type.strip()
    has_capitals = not all(text[each.start : each.end].islower() for each in given.mentions)
    mentions: dict[tuple[int, int], Mention] = {}
    for each in given.mentions:
        if fault := span_fault(text, each.start, each.end, each.text):
            notes.fault(place, fault)
            continue
        words = text[each.start : each.end].strip()
        start = text.index(words, each.start)
        kind = each.kind or kind_by_spelling(words, label, has_capitals=has_capitals)
        mentions[start, len(words)] = Mention(start, start + len(words), words, kind, each.score)
    if not mentions:
        return None
    fullest = max(mentions.values(), key=lambda mention: (mention.kind == "name", len(mention.text)))
    category = given.category if given.category in CATEGORIES else [*label_categories(label), "Other"][0]
    value = given.value or (iso_date(fullest.text) if fullest.kind == "date" and not given.name else None)
    name = given.name or " ".join(fullest.text.split())
    return Entity(
        str(given.id), name, label, category, tuple(mentions[key] for key in sorted(mentions)), value
    )


def _words(words: list[GivenWord], text: str, place: str, notes: Notes) -> tuple[Word, ...] | None:
    """Heads index the words, so one faulty word costs them all."""
    for word in words:
        fault = span_fault(text, word.start, word.end, word.text)
        if word.category and word.category not in CATEGORIES:
            fault = f"{word.category!r} is none of the categories {', '.join(CATEGORIES)}"
        if (word.head is None) != (words[0].head is None) or not 0 <= (word.head or 0) < len(words):
            fault = f"the head of the word at {word.start} is no word"
        if fault:
            notes.fault(place, fault)
            return None
    return tuple(
        Word(w.start, w.end, text[w.start : w.end], w.category, w.score, w.head, w.dependency) for w in words
    )
