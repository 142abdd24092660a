"""The JSON formats that list the spans and facts of a sentence: CrossRE and KnowledgeNet."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from msgspec import Struct

from thingraph.annotations.notes import Notes
from thingraph.annotations.records import (
    UNTYPED,
    Given,
    GivenEntity,
    GivenMention,
    GivenRelation,
    Label,
    Record,
    Scope,
    checked,
    shaped,
    span_fault,
)
from thingraph.annotations.tokens import join_tokens
from thingraph.document import Span

_RELATIVE_PRONOUNS = ("who", "whom", "whose", "which", "that", "where")


class _CrossRe(Struct):
    sentence: list[str]
    # Tokens, end inclusive.
    ner: list[tuple[int, int, Label]]
    relations: list[list[Any]] = []
    doc_key: str | None = None


class _Fact(Struct, rename="camel"):
    property: Label
    subject_start: int
    subject_end: int
    object_start: int
    object_end: int
    subject_text: str | None = None
    object_text: str | None = None


class _Passage(Struct, rename="camel"):
    text: str
    facts: list[_Fact]
    exhaustively_annotated_properties: tuple[str, ...]
    document_id: str
    passage_start: int = 0


def read_crossre(items: Sequence[tuple[str, object]], notes: Notes) -> Iterator[Record]:
    for number, (place, item) in enumerate(items, 1):
        for sentence in shaped(item, _CrossRe, place, notes):
            text, tokens = join_tokens(sentence.sentence)
            given = Given(text, [], [], id=sentence.doc_key)
            for first, last, label in sentence.ner:
                if 0 <= first <= last < len(tokens):
                    mention = GivenMention(tokens[first].start, tokens[last].end)
                    given.entities.append(GivenEntity(f"{first}-{last}", label, [mention]))
                else:
                    notes.fault(place, f"the sentence has no tokens {first}-{last}")
            for row in sentence.relations:
                for fact in shaped(row[:5], tuple[int, int, int, int, Label], place, notes):
                    given.relations.append(
                        GivenRelation("{}-{}".format(*fact), fact[4], "{2}-{3}".format(*fact))
                    )
            yield Record(checked(given, number, place, notes), place)


def read_knowledgenet(items: Sequence[tuple[str, object]], notes: Notes) -> Iterator[Record]:
    """The sentences of one document are joined, as their pronouns need the names before them."""
    passages = [(place, each) for place, item in items for each in shaped(item, _Passage, place, notes)]
    passages.sort(key=lambda each: (each[1].document_id, each[1].passage_start))
    for document_id, group in groupby(passages, key=lambda each: each[1].document_id):
        given, scopes, places = Given("", [], []), [], []
        entities: dict[str, GivenEntity] = {}
        for place, passage in group:
            given.text += "\n\n" * bool(given.text)
            span = Span(len(given.text), len(given.text) + len(passage.text))
            given.text += passage.text
            scopes.append(Scope(span, passage.exhaustively_annotated_properties))
            places.append(place)
            for fact in passage.facts:
                if ends := _ends(fact, passage.text, span.start, place, notes):
                    entities.update((str(end.id), end) for end in ends)
                    given.relations.append(
                        GivenRelation(ends[0].id, fact.property, ends[1].id, evidence=(span,))
                    )
        given.entities = list(entities.values())
        yield Record(checked(given, document_id, places[0], notes), places[0], scopes=tuple(scopes))


def _ends(fact: _Fact, text: str, shift: int, place: str, notes: Notes) -> list[GivenEntity]:
    ends = []
    for start, end, quoted in (
        (fact.subject_start, fact.subject_end, fact.subject_text),
        (fact.object_start, fact.object_end, fact.object_text),
    ):
        if fault := span_fault(text, start, end, quoted):
            notes.fault(place, fault)
            return []
        if text[start:end] in _RELATIVE_PRONOUNS:
            notes.remark(
                place, "facts of a relative pronoun, which is never a mention, left out", fact.property
            )
            return []
        mention = GivenMention(shift + start, shift + end)
        ends.append(GivenEntity(f"{mention.start}-{mention.end}", UNTYPED, [mention]))
    return ends
