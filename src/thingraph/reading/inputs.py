"""Turns files into documents without a graph."""

import logging
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from io import BufferedReader
from typing import cast

from thingraph.document import Document, Source
from thingraph.errors import InputError
from thingraph.reading.decoding import without_surrogates
from thingraph.reading.folders import STANDARD_INPUT, list_files
from thingraph.reading.formats import INPUT_FORMATS, choose_format
from thingraph.reading.limits import DOCUMENT_CHARACTERS
from thingraph.reading.records import Columns, Record
from thingraph.reading.streams import unpacked

_logger = logging.getLogger(__name__)


def read(
    paths: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
    *,
    text_column: str | None = None,
    id_column: str | None = None,
    format: str | None = None,
    on_fault: Callable[[InputError], object] | None = None,
) -> Iterator[Document]:
    """The texts in files and folders, lazily and in order, ready for `Extractor.extract_many`.

    A file, page or row that cannot be read raises `InputError`. With `on_fault`, that function gets the error
    instead, and reading goes on.
    """
    if format is not None and format not in INPUT_FORMATS:
        raise ValueError(f"format must be one of {', '.join(INPUT_FORMATS)}, not {format!r}")
    columns = Columns(text_column, id_column)
    for file in list_files([paths] if isinstance(paths, str | os.PathLike) else paths):
        for result in read_file(file, columns, format) if isinstance(file, str) else [file]:
            if isinstance(result, Document):
                yield result
            elif on_fault:
                on_fault(result)
            else:
                raise result


def read_file(name: str, columns: Columns, format: str | None) -> Iterator[Document | InputError]:
    """A file's documents, with an error in the place of each that cannot be read."""
    file = without_surrogates(name)
    shown = "standard input" if name == STANDARD_INPUT else file
    is_empty = True
    for text, id, page, row, warning in _records(name, columns, format):
        place = shown + (f", page {page}" if page else "") + (f", row {row}" if row else "")
        if warning:
            _logger.warning("%s: %s", place, warning)
        if text is None:
            continue
        is_empty = False
        if isinstance(text, InputError):
            yield InputError(f"{place}: {text}")
        elif len(text) > DOCUMENT_CHARACTERS:
            yield InputError(f"{place}: longer than the limit of {DOCUMENT_CHARACTERS:,} characters")
        elif not (row or text.strip()):
            yield InputError(f"{place}: is empty, or holds no text")
        else:
            id = without_surrogates(id) or file + (f"#{page}" if page else "") + (f":{row}" if row else "")
            yield Document(id, without_surrogates(text), (), (), source=Source(file, page, row))
    if is_empty:
        yield InputError(f"{shown}: is empty, or holds no text")


def _records(name: str, columns: Columns, format: str | None) -> Iterator[Record]:
    title = "this"
    try:
        with nullcontext(sys.stdin.buffer) if name == STANDARD_INPUT else open(name, "rb") as file:  # noqa: PTH123
            stream = unpacked(cast(BufferedReader, file))
            chosen = choose_format(name, stream.peek(), format)
            title = chosen.title
            yield from chosen.read(stream, columns)
    except InputError as error:
        yield Record(error)
    except KeyboardInterrupt, SystemExit, GeneratorExit, ImportError:
        raise
    # Each library fails on a broken file in its own ways, and a Rust panic is not even an `Exception`.
    except BaseException as error:
        yield Record(InputError(_cause(error, title)))


def _cause(error: BaseException, title: str) -> str:
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    if isinstance(error, RecursionError):
        return "nested deeper than can be read"
    if isinstance(error, MemoryError):
        return "too large for the free memory"
    return f"damaged, or no {title} file ({' '.join(str(error).split())[:200] or type(error).__name__})"
