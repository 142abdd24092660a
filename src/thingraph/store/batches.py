"""Writes many documents in one step, which happens wholly or not at all."""

from collections.abc import Iterable
from time import monotonic
from typing import NamedTuple

import pyoxigraph
from pyoxigraph import Literal, NamedNode, RdfFormat

from thingraph.document import Document
from thingraph.store import layout
from thingraph.writing.rdf import Triple

# A batch is written once it has this many triples, or holds this many seconds of work.
_BATCH_TRIPLES, _BATCH_SECONDS = 60_000, 5.0
# The bulk loader is three times as fast for a triple, but makes new files each time.
_BULK_TRIPLES = 2_000


class _Staged(NamedTuple):
    digest: Literal
    lines: str
    replaces: bool


class Batch:
    def __init__(self) -> None:
        self._staged: dict[NamedNode, _Staged] = {}
        self._implied: set[Triple] = set()
        self._size = 0
        self._began = monotonic()

    def stage(self, document: Document, home: NamedNode, digest: Literal, *, replaces: bool) -> None:
        owned, implied = layout.document_triples(document, home)
        fresh = set(implied) - self._implied
        lines = _lines([*owned, *fresh, (home, layout.DIGEST, digest)])
        # One assignment, so that Ctrl-C cannot leave part of a document staged.
        self._staged[home] = _Staged(digest, lines, replaces)
        self._implied |= fresh
        self._size += len(owned)

    def digest(self, home: NamedNode) -> Literal | None:
        return self._staged[home].digest if home in self._staged else None

    def is_due(self) -> bool:
        return self._size >= _BATCH_TRIPLES or monotonic() - self._began >= _BATCH_SECONDS

    def write(self, database: pyoxigraph.Store) -> None:
        lines = "".join(each.lines for each in self._staged.values())
        if replaced := [home for home, each in self._staged.items() if each.replaces]:
            replace_documents(database, replaced, lines)
        elif lines:
            load = database.bulk_load if self._size >= _BULK_TRIPLES else database.load
            load(lines, RdfFormat.N_TRIPLES, lenient=True)


def replace_documents(database: pyoxigraph.Store, homes: Iterable[NamedNode], lines: str = "") -> None:
    """Takes the documents out and puts the N-Triples lines in, in one transaction."""
    leaving = _lines(layout.leaving_triples(database, homes))
    database.update(f"DELETE DATA {{{leaving}}}; INSERT DATA {{{lines}}}")


def _lines(triples: Iterable[Triple]) -> str:
    """Each term escapes its own text."""
    return "".join([f"{subject!s} {predicate!s} {value!s} .\n" for subject, predicate, value in triples])
