"""Saves each finished document, so that a stopped run goes on from where it was."""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

import msgspec

from thingraph.cli.progress import counted
from thingraph.document import Document

_JOURNAL_VERSION = 1
_decoder = msgspec.json.Decoder(Document)
_logger = logging.getLogger(__name__)


def resume(
    process: Callable[[Iterable[Document]], Iterator[Document]],
    documents: Iterable[Document],
    *,
    journal: Path,
    settings: object,
) -> Iterator[Document]:
    """What `process` gives. Saved results stand in for as long as the settings and the texts are the same."""
    heading = msgspec.json.encode({"version": _JOURNAL_VERSION, "settings": settings}) + b"\n"
    documents = iter(documents)
    unfinished: list[Document] = []
    kept_bytes = kept = 0
    with suppress(FileNotFoundError), journal.open("rb") as earlier:
        if earlier.readline() == heading:
            kept_bytes = len(heading)
            for document in documents:
                line = earlier.readline()
                saved = _saved_result(line, document)
                if saved is None:
                    unfinished.append(document)
                    break
                kept_bytes, kept = kept_bytes + len(line), kept + 1
                yield saved
    if kept:
        _logger.info("Resuming after %s that an earlier run finished.", counted(kept, "document"))
    results = process(chain(unfinished, documents))
    # A run that fails before its first result leaves nothing behind.
    first = list(islice(results, 1))
    with journal.open("ab") as file:
        file.truncate(kept_bytes)
        if not kept_bytes:
            file.write(heading)
        for result in chain(first, results):
            file.write(msgspec.json.encode(result) + b"\n")
            file.flush()
            yield result


def _saved_result(line: bytes, document: Document) -> Document | None:
    try:
        saved = _decoder.decode(line)
    except msgspec.DecodeError, UnicodeDecodeError:
        return None
    is_same = (saved.id, saved.text, saved.source) == (document.id, document.text, document.source)
    return saved if is_same and line.endswith(b"\n") else None
