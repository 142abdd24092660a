"""Every output format, by name."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import msgspec

from thingraph.document import Document


class Format(NamedTuple):
    extensions: tuple[str, ...]
    # Yields one file's bytes, as early as the format allows.
    write: Callable[[Iterable[Document]], Iterator[bytes]] | None = None
    # For a format that is a folder: yields each chunk with the name of the file that it is appended to.
    write_folder: Callable[[Iterable[Document]], Iterator[tuple[str, bytes]]] | None = None


def _jsonl(documents: Iterable[Document]) -> Iterator[bytes]:
    return (msgspec.json.encode(document) + b"\n" for document in documents)


FORMATS = {"jsonl": Format((".jsonl", ".ndjson"), _jsonl)}
