"""The store: documents go in, whole or not at all, and questions are answered."""

import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path
from typing import IO, Self

import msgspec
import pyoxigraph
from pyoxigraph import Literal, NamedNode

from thingraph.document import Document
from thingraph.errors import ThingraphError
from thingraph.store import layout
from thingraph.store.answers import Value, tabulate, write_results
from thingraph.store.batches import Batch, replace_documents
from thingraph.store.folder import open_folder
from thingraph.store.sparql import run_query
from thingraph.store.things import Thing, names_containing, things_named
from thingraph.writing.characters import well_formed


@dataclass
class Changes:
    """How many documents met each fate."""

    added: int = 0
    replaced: int = 0
    unchanged: int = 0


class Store:
    """A graph in a folder, which `write=True` makes if need be. It has one writer or many readers."""

    def __init__(self, path: str | os.PathLike[str], *, write: bool = False) -> None:
        self._folder, self._is_writable = Path(path), write
        self._open: pyoxigraph.Store | None
        self._open, self._lock = open_folder(self._folder, write=write)

    def close(self) -> None:
        if self._open is not None and self._is_writable:
            # Otherwise every reader would first replay the log.
            self._open.flush()
        self._open = None
        self._lock.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def add(self, documents: Iterable[Document], *, settings: str | None = None) -> Changes:
        """Stores extracted documents, each in place of any with its id.

        `settings` names the model and options that made them, for `holds`.
        """
        database, changes = self._writable(), Changes()
        batch, handed_over = Batch(), Batch()
        # A batch is written while the next is extracted.
        with ThreadPoolExecutor(1) as writer:
            writing = writer.submit(handed_over.write, database)
            try:
                for document in map(well_formed, documents):
                    home, digest = layout.document_home(document.id), _digest(document, settings)
                    if batch.digest(home) or batch.is_due():
                        writing.result()
                        batch, handed_over = Batch(), batch
                        writing = writer.submit(handed_over.write, database)
                    stored = handed_over.digest(home) or self._stored_digest(home)
                    if stored == digest:
                        changes.unchanged += 1
                        continue
                    batch.stage(document, home, digest, replaces=stored is not None)
                    changes.added += stored is None
                    changes.replaced += stored is not None
            finally:
                writing.result()
                batch.write(database)
        return changes

    def holds(self, document: Document, settings: str) -> bool:
        """Whether this text is stored as made with these settings, so that it need not be extracted again."""
        document = well_formed(document)
        return self._stored_digest(layout.document_home(document.id)) == _digest(document, settings)

    def remove(self, *document_ids: str) -> None:
        """Removes all of these documents, or none if one is not there."""
        if absent := [each for each in document_ids if each not in self]:
            raise ThingraphError(f"{self._folder}: holds no document with the id {absent[0]!r}")
        replace_documents(self._writable(), map(layout.document_home, document_ids))

    def __contains__(self, document_id: str) -> bool:
        return self._stored_digest(layout.document_home(document_id)) is not None

    def document_ids(self, *, file: str | None = None) -> list[str]:
        """The ids of all documents, or of those that were read from one file."""
        homes = [None] if file is None else layout.subjects(self._database, layout.FILE, Literal(file))
        return sorted(
            each.value for home in homes for each in layout.objects(self._database, home, layout.IDENTIFIER)
        )

    def query(self, sparql: str) -> list[dict[str, Value]]:
        """Each row of a query's answer, as plain values by column name."""
        columns, rows = tabulate(run_query(self._database, sparql))
        return [dict(zip(columns, row, strict=True)) for row in rows]

    def write_answer(self, sparql: str, form: str, output: IO[bytes]) -> str:
        """Streams a query's answer as a table, csv, json, xml or turtle, and returns its media type."""
        return write_results(run_query(self._database, sparql), form, output)

    def about(self, name: str) -> list[Thing]:
        """The things that a document calls by this name, whatever its letter case and punctuation."""
        return things_named(self._database, name)

    def similar_names(self, name: str, most: int = 5) -> list[str]:
        return names_containing(self._database, name, most)

    @property
    def _database(self) -> pyoxigraph.Store:
        if self._open is None:
            raise ThingraphError(f"{self._folder}: the store is closed")
        return self._open

    def _writable(self) -> pyoxigraph.Store:
        if not self._is_writable:
            raise ThingraphError(
                f"{self._folder}: the store is open for reading; pass write=True to change it"
            )
        return self._database

    def _stored_digest(self, home: NamedNode) -> Literal | None:
        return next(iter(layout.objects(self._database, home, layout.DIGEST)), None)


def _digest(document: Document, settings: str | None) -> Literal:
    content = document if settings is None else (settings, document.text, document.source)
    return Literal(blake2b(msgspec.json.encode(content), digest_size=7).hexdigest())
