"""Every output format, by name. A writer's module is imported only when it is used."""

from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from typing import Any, NamedTuple

from thingraph.document import Document
from thingraph.writing.characters import well_formed


class Format(NamedTuple):
    extensions: tuple[str, ...]
    # Yields one file's bytes, as early as the format allows.
    write: Callable[[Iterable[Document]], Iterator[bytes]] | None = None
    # For a format that is a folder: yields each chunk with the name of the file that it is appended to.
    write_folder: Callable[[Iterable[Document]], Iterator[tuple[str, bytes]]] | None = None
    media_type: str = "text/plain"
    # Whether it shows the words that `label` gives.
    has_words: bool = False


def _writer(module: str, function: str) -> Callable[[Iterable[Document]], Iterator[Any]]:
    def write(documents: Iterable[Document]) -> Iterator[Any]:
        yield from getattr(import_module(f"thingraph.{module}"), function)(map(well_formed, documents))

    return write


FORMATS = {
    "table": Format((".txt",), _writer("writing.table", "write_table"), has_words=True),
    "jsonl": Format(
        (".jsonl", ".ndjson"),
        _writer("writing.jsonl", "write_jsonl"),
        media_type="application/x-ndjson",
        has_words=True,
    ),
    "json-ld": Format(
        (".jsonld", ".json"),
        _writer("writing.rdf_syntaxes", "write_json_ld"),
        media_type="application/ld+json",
    ),
    "turtle": Format((".ttl",), _writer("writing.rdf_syntaxes", "write_turtle"), media_type="text/turtle"),
    "nquads": Format(
        (".nq",), _writer("writing.rdf_syntaxes", "write_nquads"), media_type="application/n-quads"
    ),
}
