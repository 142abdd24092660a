"""Cuts labelled documents to a size that trains well, and holds some of them out."""

import zlib
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec.structs import replace

from thingraph.annotations.files import LabelledFile
from thingraph.annotations.notes import Notes
from thingraph.annotations.records import Record
from thingraph.annotations.regions import nearest_mentions
from thingraph.document import Document, Entity, Mention, Span
from thingraph.extraction.pieces import Speller
from thingraph.extraction.windows import whole_passage

_EXCERPT_WINDOWS = 3
_HELD_OUT_EVERY = 8
_MOST_HELD_OUT = 400


def excerpted(file: LabelledFile, speller: Speller, notes: Notes) -> LabelledFile:
    """One record for each excerpt of each text, without overlapping labels."""
    by_text: defaultdict[object, list[Record]] = defaultdict(list)
    for number, record in enumerate(file.records):
        by_text[record.document.text if record.is_pair and not record.marked else number].append(record)
    records = (_without_overlaps(_merged(group), notes) for group in by_text.values())
    return file._replace(records=[each for record in records for each in _excerpts(record, speller, notes)])


def _merged(records: Sequence[Record]) -> Record:
    """Sets of marked pairs repeat a sentence for each of its pairs."""
    if not records[1:]:
        return records[0]
    entities, relations = {}, []
    for document in (record.document for record in records):
        ids = {each.id: f"{each.mentions[0].start}-{each.mentions[0].end}" for each in document.entities}
        entities.update({ids[each.id]: replace(each, id=ids[each.id]) for each in document.entities})
        relations += [replace(r, subject=ids[r.subject], object=ids[r.object]) for r in document.relations]
    return replace(
        records[0], document=replace(document, entities=(*entities.values(),), relations=(*relations,))
    )


def _without_overlaps(record: Record, notes: Notes) -> Record:
    document = record.document
    mentions = [(entity.id, mention) for entity in document.entities for mention in entity.mentions]
    kept, taken = set(), set[int]()
    for key, mention in sorted(mentions, key=lambda each: -len(each[1].text)):
        if taken.isdisjoint(characters := range(mention.start, mention.end)):
            taken.update(characters)
            kept.add((key, mention))
    entities = [
        replace(entity, mentions=own)
        for entity in document.entities
        if (own := tuple(each for each in dict.fromkeys(entity.mentions) if (entity.id, each) in kept))
    ]
    ids, relations = {entity.id for entity in entities}, []
    for relation in document.relations:
        if {relation.subject, relation.object} <= ids:
            relations.append(relation)
        else:
            notes.remark(record.place, "facts left out with the shorter of two labels", relation.predicate)
    return replace(record, document=replace(document, entities=(*entities,), relations=(*relations,)))


def _excerpts(record: Record, speller: Speller, notes: Notes) -> Iterator[Record]:
    """A cut falls between windows, where no mention and as few facts as possible pass over it."""
    document = record.document
    passage = whole_passage(document.text, speller)
    if len(passage.window_starts) <= _EXCERPT_WINDOWS or record.marked:
        yield from [record] if passage.window_starts else []
        return
    stated = []
    for fact in document.facts():
        first, last = sorted(each.start for each in nearest_mentions(*fact))
        stated.append((fact[1], first, last))
    inner = {i for each in document.entities for m in each.mentions for i in range(m.start + 1, m.end)}
    starts = [start for index in passage.window_starts if (start := passage.words.starts[index]) not in inner]
    edges, position = [0], 0
    while position + _EXCERPT_WINDOWS < len(starts):
        options = range(position + _EXCERPT_WINDOWS, position, -1)
        position = min(options, key=lambda at: sum(first < starts[at] <= last for _, first, last in stated))
        edges.append(starts[position])
    facts = defaultdict(list)
    for relation, first, last in stated:
        if bisect_right(edges, first) == bisect_right(edges, last):
            facts[edges[bisect_right(edges, first) - 1]].append(replace(relation, evidence=()))
        else:
            notes.remark(record.place, "facts whose ends are too far apart to learn from", relation.predicate)
    for start, end in pairwise([*edges, len(document.text)]):
        part = replace(_cut(document, start, end), relations=tuple(facts[start]))
        scopes = [replace(s, span=Span(s.span.start - start, s.span.end - start)) for s in record.scopes]
        yield replace(record, document=part, scopes=tuple(scopes))


def _cut(document: Document, start: int, end: int) -> Document:
    def moved(entity: Entity) -> tuple[Mention, ...]:
        inside = (each for each in entity.mentions if start <= each.start < end)
        return tuple(replace(each, start=each.start - start, end=each.end - start) for each in inside)

    entities = tuple(replace(each, mentions=own) for each in document.entities if (own := moved(each)))
    all_words = document.words or ()
    indices = {i: n for n, i in enumerate(i for i, word in enumerate(all_words) if start <= word.start < end)}
    words = tuple(
        replace(
            word,
            start=word.start - start,
            end=word.end - start,
            head=indices.get(word.head, number) if word.head is not None else None,
        )
        for word, number in ((all_words[index], number) for index, number in indices.items())
    )
    return Document(document.id, document.text[start:end], entities, (), words or None)


def split(files: Sequence[LabelledFile]) -> tuple[list[LabelledFile], list[LabelledFile]]:
    """What to train on, and what to hold out: every eighth text among those with the same rarest label."""
    labels: defaultdict[str, set[str]] = defaultdict(set)
    for document in (record.document for file in files for record in file.records):
        labels[document.text] |= {each.type for each in document.entities}
        labels[document.text] |= {each.predicate for each in document.relations}
    counts = Counter(label for own in labels.values() for label in own)
    groups = defaultdict(list)
    for text in sorted(labels, key=lambda text: zlib.crc32(text.encode(errors="replace"))):
        groups[min(sorted(labels[text]), key=counts.__getitem__, default="")].append(text)
    step = max(_HELD_OUT_EVERY, len(labels) // _MOST_HELD_OUT)
    held = {text for texts in groups.values() for text in texts[step - 1 :: step]}

    def part(is_held: bool) -> list[LabelledFile]:
        return [
            file._replace(records=[each for each in file.records if (each.document.text in held) == is_held])
            for file in files
        ]

    return part(False), part(True)
