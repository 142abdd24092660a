"""Every output format, by name. A writer's module is imported only when it is used."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pkgutil import resolve_name
from typing import Any, NamedTuple, cast

from thingraph.document import Document
from thingraph.writing.characters import well_formed

_RDF_MEDIA_TYPES = ("application/ld+json", "application/n-quads", "text/turtle")


class Format(NamedTuple):
    extensions: tuple[str, ...]
    # Yields one file's bytes, as early as the format allows.
    write: Callable[[Iterable[Document]], Iterator[bytes]] | None = None
    # For a format that is a folder: yields each chunk with the name of the file that it is appended to.
    write_folder: Callable[[Iterable[Document]], Iterator[tuple[str, bytes]]] | None = None
    media_type: str = "text/plain"

    def in_namespace(self, namespace: str | None) -> Format:
        """This format with the user's own RDF terms under `namespace`. Other formats have bare terms."""
        if namespace is None or self.media_type not in _RDF_MEDIA_TYPES:
            return self
        return self._replace(write=partial(cast(Any, self.write), namespace=namespace))


def _writer(name: str) -> Callable[..., Iterator[Any]]:
    def write(documents: Iterable[Document], **options: str) -> Iterator[Any]:
        yield from resolve_name(f"thingraph.{name}")(map(well_formed, documents), **options)

    return write


def _file(writer: str, media_type: str, *extensions: str) -> Format:
    return Format(extensions, _writer(writer), media_type=media_type)


FORMATS = {
    "table": _file("writing.table:write_table", "text/plain", ".txt"),
    "jsonl": _file("writing.jsonl:write_jsonl", "application/x-ndjson", ".jsonl", ".ndjson"),
    "json-ld": _file("writing.rdf_syntaxes:write_json_ld", "application/ld+json", ".jsonld", ".json"),
    "turtle": _file("writing.rdf_syntaxes:write_turtle", "text/turtle", ".ttl"),
    "nquads": _file("writing.rdf_syntaxes:write_nquads", "application/n-quads", ".nq", ".nquads"),
    "csv": _file("writing.rows:write_facts", "text/csv", ".csv"),
    "graphml": _file("writing.graphml:write_graphml", "application/graphml+xml", ".graphml"),
    "neo4j": Format((".neo4j",), write_folder=_writer("writing.neo4j:write_neo4j")),
    "html": _file("writing.page:write_page", "text/html", ".html", ".htm"),
    "label-studio": _file("annotations.label_studio:write_tasks", "application/json"),
    "label-studio-config": _file("annotations.label_studio:write_config", "application/xml"),
    "brat": Format((), write_folder=_writer("annotations.brat:write_brat")),
}

# For documents whose words are labelled.
WORD_FORMATS = {
    "table": FORMATS["table"],
    "jsonl": FORMATS["jsonl"],
    "csv": _file("writing.rows:write_words", "text/csv", ".csv"),
}


def dumps(
    documents: Document | Iterable[Document], format: str = "jsonl", *, namespace: str | None = None
) -> str:
    """The documents as the text of one file."""
    write = FORMATS[format].in_namespace(namespace).write if format in FORMATS else None
    if write is None:
        names = ", ".join(name for name, each in FORMATS.items() if each.write)
        raise ValueError(f"format must be one of {names}, not {format!r}")
    return b"".join(write([documents] if isinstance(documents, Document) else documents)).decode()
