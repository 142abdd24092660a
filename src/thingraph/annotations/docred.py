"""DocRED's JSON: tokenised documents, entities as lists of mentions, and facts between entities."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, chain

from msgspec import Struct, field

from thingraph.annotations.notes import Notes
from thingraph.annotations.records import (
    Given,
    GivenEntity,
    GivenMention,
    GivenRelation,
    Label,
    Record,
    checked,
    shaped,
)
from thingraph.annotations.tokens import NAME_DIFFERS, join_tokens, spells
from thingraph.document import Span


class DocredMention(Struct):
    sent_id: int
    # Tokens of that sentence, end exclusive.
    pos: tuple[int, int]
    type: Label
    name: str | None = None


class DocredFact(Struct):
    h: int
    t: int
    r: Label
    evidence: list[int] = []


class DocredDocument(Struct):
    sents: list[list[str]]
    entities: list[list[DocredMention]] = field(name="vertexSet")
    labels: list[DocredFact] = []
    title: str | None = None


def read_docred(items: Sequence[tuple[str, object]], notes: Notes) -> Iterator[Record]:
    """An entity's id is its index."""
    for number, (place, item) in enumerate(items, 1):
        for document in shaped(item, DocredDocument, place, notes):
            yield Record(checked(_given(document, place, notes), number, place, notes), place)


def _given(document: DocredDocument, place: str, notes: Notes) -> Given:
    text, tokens = join_tokens(chain.from_iterable(document.sents))
    edges = [0, *accumulate(map(len, document.sents))]

    def span(sentence: int, first: int, end: int) -> Span:
        return Span(tokens[edges[sentence] + first].start, tokens[edges[sentence] + end - 1].end)

    lengths = dict(enumerate(map(len, document.sents)))
    entities = []
    for index, mentions in enumerate(document.entities):
        entities.append(GivenEntity(index, mentions[0].type if mentions else "", []))
        for mention in mentions:
            first, end = mention.pos
            if not 0 <= first < end <= lengths.get(mention.sent_id, 0):
                notes.fault(place, f"entity {index}: sentence {mention.sent_id} has no tokens {first}-{end}")
                continue
            found = span(mention.sent_id, first, end)
            if mention.name and not spells(mention.name, words := text[found.start : found.end]):
                notes.remark(place, NAME_DIFFERS, f"{mention.name!r} and {words!r}")
            entities[-1].mentions.append(GivenMention(found.start, found.end))
    relations = []
    for fact in document.labels:
        evidence = tuple(span(index, 0, lengths[index]) for index in fact.evidence if lengths.get(index))
        relations.append(GivenRelation(fact.h, fact.r, fact.t, evidence=evidence))
    return Given(text, entities, relations, id=document.title)
