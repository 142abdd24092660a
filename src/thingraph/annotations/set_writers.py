"""Writes the formats of research data sets: CoNLL columns, DocRED, OpenNRE and SemEval."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import msgspec

from thingraph.annotations.docred import DocredDocument, DocredFact, DocredMention
from thingraph.annotations.notes import Notes
from thingraph.annotations.records import Record
from thingraph.annotations.regions import nearest_mentions
from thingraph.document import Document, Entity, Mention
from thingraph.extraction.sentences import sentence_starts
from thingraph.extraction.words import split_words
from thingraph.ontology.predicates import SEMEVAL_PREDICATES

_SEMEVAL_NAMES = {predicate: name for name, predicate in SEMEVAL_PREDICATES.items()}


class _Tokens:
    """A document's words, cut again at the edges of mentions. No sentence ends within a mention."""

    def __init__(self, document: Document) -> None:
        text, words = document.text, split_words(document.text)
        mentions = [mention for entity in document.entities for mention in entity.mentions]
        cuts = {*words.starts, *words.ends, *(edge for each in mentions for edge in (each.start, each.end))}
        spans = [(start, end) for start, end in pairwise(sorted(cuts)) if not text[start:end].isspace()]
        self.starts = [start for start, _ in spans]
        self.texts = ["".join(text[start:end].split()) for start, end in spans]
        inner = {index for each in mentions for index in self.of(each)[1:]}
        firsts = {bisect_left(self.starts, words.starts[index]) for index in sentence_starts(text, words)}
        self.edges = sorted({0, len(spans)} | (firsts - inner))

    def of(self, mention: Mention) -> range:
        return range(bisect_left(self.starts, mention.start), bisect_left(self.starts, mention.end))

    def sentence(self, offset: int) -> int:
        return bisect_right(self.edges, bisect_left(self.starts, offset)) - 1


def write_conll(records: Iterable[Record], notes: Notes) -> Iterator[bytes]:
    """A token and its BIO tag on each line."""
    for record in records:
        document, tokens = record.document, _Tokens(record.document)
        tags = ["O"] * len(tokens.texts)
        mentions = [(entity, mention) for entity in document.entities for mention in entity.mentions]
        for entity, mention in sorted(mentions, key=lambda each: -len(each[1].text)):
            indices, label = tokens.of(mention), "_".join(entity.type.split())
            if mention.kind in ("nominal", "pronoun") and entity.type != "Occupation":
                notes.remark(record.place, "common nouns and pronouns, left untagged", repr(mention.text))
            elif any(tags[index] != "O" for index in indices):
                notes.remark(record.place, "labels within a longer one, left out", repr(mention.text))
            else:
                tags[indices.start : indices.stop] = [f"B-{label}"] + [f"I-{label}"] * (len(indices) - 1)
        if document.relations or len(mentions) > len(document.entities):
            notes.remark(record.place, "documents whose relations or coreference columns do not hold")
        for start, end in pairwise(tokens.edges):
            yield "".join([*(f"{tokens.texts[i]}\t{tags[i]}\n" for i in range(start, end)), "\n"]).encode()


def write_docred(records: Iterable[Record], notes: Notes) -> Iterator[bytes]:
    yield b"["
    for number, record in enumerate(records):
        _note_past(record, notes)
        yield b"," * bool(number) + b"\n" + msgspec.json.encode(_docred(record.document))
    yield b"\n]\n"


def _docred(document: Document) -> DocredDocument:
    tokens = _Tokens(document)

    def placed(entity: Entity, mention: Mention) -> DocredMention:
        sentence, indices = tokens.sentence(mention.start), tokens.of(mention)
        position = indices.start - tokens.edges[sentence], indices.stop - tokens.edges[sentence]
        return DocredMention(sentence, position, entity.type, mention.text)

    numbers = {entity.id: number for number, entity in enumerate(document.entities)}
    facts = [
        DocredFact(
            numbers[each.subject],
            numbers[each.object],
            each.predicate,
            sorted({tokens.sentence(span.start) for span in each.evidence}),
        )
        for each in document.relations
    ]
    sentences = [tokens.texts[start:end] for start, end in pairwise(tokens.edges)]
    entities = [[placed(entity, mention) for mention in entity.mentions] for entity in document.entities]
    return DocredDocument(sentences, entities, facts, document.id)


class _Pair(NamedTuple):
    record: Record
    predicate: str | None
    entities: tuple[Entity, Entity]
    mentions: tuple[Mention, Mention]


def _pairs(records: Iterable[Record], notes: Notes) -> Iterator[_Pair]:
    """A pair for each fact, and one without a predicate for a text that has just two entities and no fact."""
    for record in records:
        document = record.document
        pairs = [
            _Pair(record, relation.predicate, (subject, target), nearest_mentions(subject, relation, target))
            for subject, relation, target in document.facts()
        ]
        if not pairs and len(document.entities) == 2:
            one, other = document.entities
            pairs = [_Pair(record, None, (one, other), (one.mentions[0], other.mentions[0]))]
        written = {mention for pair in pairs for mention in pair.mentions}
        if not pairs or any(each not in written for entity in document.entities for each in entity.mentions):
            notes.remark(record.place, "documents with text or mentions outside any pair, which are left out")
        _note_past(record, notes)
        yield from pairs


def _note_past(record: Record, notes: Notes) -> None:
    for relation in record.document.relations:
        if relation.past:
            notes.remark(record.place, "past facts, written without that mark", relation.predicate)


def write_opennre(records: Iterable[Record], notes: Notes) -> Iterator[bytes]:
    """The form with `text` and offsets of characters."""
    for record, predicate, entities, mentions in _pairs(records, notes):
        head, tail = (
            {"name": mention.text, "pos": [mention.start, mention.end], "type": entity.type}
            for entity, mention in zip(entities, mentions, strict=True)
        )
        line = {"id": record.document.id, "text": record.document.text, "h": head, "t": tail}
        yield msgspec.json.encode(line | {"relation": predicate or "NA"}) + b"\n"


def write_semeval(records: Iterable[Record], notes: Notes) -> Iterator[bytes]:
    for number, (record, predicate, entities, mentions) in enumerate(_pairs(records, notes), 1):
        text, (first, second) = record.document.text, sorted(mentions, key=lambda each: each.start)
        if first.end > second.start or re.search(r"(?i)</?e[12]>", text):
            notes.remark(record.place, "pairs that overlap or whose text holds a mark, left out")
            continue
        if any(entity.type != "Thing" for entity in entities):
            notes.remark(record.place, "pairs written without their types")
        marked = (
            f"{text[: first.start]}<e1>{first.text}</e1>{text[first.end : second.start]}"
            f"<e2>{second.text}</e2>{text[second.end :]}"
        )
        roles = "(e1,e2)" if first is mentions[0] else "(e2,e1)"
        label = _SEMEVAL_NAMES.get(predicate, predicate) + roles if predicate else "Other"
        yield f'{number}\t"{" ".join(marked.split())}"\n{label}\nComment:\n\n'.encode()
