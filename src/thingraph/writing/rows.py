"""Facts and labelled words as flat rows, and those as CSV."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from thingraph.document import Document
from thingraph.writing.characters import spreadsheet_text


class FactRow(NamedTuple):
    document: str
    subject: str
    subject_type: str
    predicate: str
    object: str
    object_type: str
    value: str | None
    score: float
    past: bool
    evidence: str
    subject_id: str
    object_id: str


def fact_rows(document: Document) -> Iterator[FactRow]:
    for subject, relation, target in document.facts():
        yield FactRow(
            document.id,
            subject.name,
            subject.type,
            relation.predicate,
            target.name,
            target.type,
            target.value,
            relation.score,
            relation.past,
            document.evidence(relation),
            subject.id,
            target.id,
        )


def write_facts(documents: Iterable[Document]) -> Iterator[bytes]:
    yield csv_lines([FactRow._fields])
    for document in documents:
        yield _for_spreadsheets(fact_rows(document))


def write_words(documents: Iterable[Document]) -> Iterator[bytes]:
    yield csv_lines([("document", "start", "end", "text", "category", "score")])
    for document in documents:
        words = document.words or ()
        yield _for_spreadsheets((document.id, w.start, w.end, w.text, w.category, w.score) for w in words)


def csv_lines(rows: Iterable[Iterable[object]]) -> bytes:
    lines = io.StringIO()
    csv.writer(lines).writerows(
        [str(cell).lower() if isinstance(cell, bool) else cell for cell in row] for row in rows
    )
    return lines.getvalue().encode()


def _for_spreadsheets(rows: Iterable[Sequence[object]]) -> bytes:
    return csv_lines(
        [spreadsheet_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
