"""Every input format, by name. A reader's module, and its library, are imported only when it is used."""

import re
from collections.abc import Iterator
from importlib import import_module
from io import BufferedReader
from pathlib import PurePath
from typing import NamedTuple

from thingraph.errors import InputError
from thingraph.reading.decoding import BINARY, is_binary, to_text
from thingraph.reading.records import Columns, Record
from thingraph.reading.streams import read_whole


class InputFormat(NamedTuple):
    title: str
    extensions: tuple[str, ...]
    # A module of this package, and its function.
    reader: str
    # How its content starts, for standard input and for files whose extension says nothing.
    signature: bytes | None = None
    is_text: bool = True

    def read(self, stream: BufferedReader, columns: Columns) -> Iterator[Record]:
        module, _, function = self.reader.partition(".")
        yield from getattr(import_module(f"thingraph.reading.{module}"), function)(stream, columns)


INPUT_FORMATS = {
    "text": InputFormat("text", (".txt", ".text"), "formats.read_plain"),
    "markdown": InputFormat("Markdown", (".md", ".markdown"), "markup.read_markdown"),
    "html": InputFormat(
        "HTML", (".html", ".htm", ".xhtml"), "markup.read_html", rb"(?i:<!doctype html|<html)"
    ),
    "pdf": InputFormat("PDF", (".pdf",), "pdf.read_pdf", rb"%PDF-", is_text=False),
    "word": InputFormat(
        "Word", (".docx", ".docm", ".doc"), "markup.read_word", rb"PK\x03\x04.*word/", is_text=False
    ),
    "email": InputFormat(
        "e-mail", (".eml",), "mail.read_message", rb"(?i:Return-Path: <|Received: from|Delivered-To:)"
    ),
    "mbox": InputFormat("mailbox", (".mbox",), "mail.read_mailbox", rb"From \S+ \w{3} \w{3} +\d+ \d\d:\d\d"),
    "csv": InputFormat("CSV", (".csv", ".tsv", ".tab"), "separated.read_separated"),
    "excel": InputFormat(
        "Excel",
        (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
        "tables.read_excel",
        rb"PK\x03\x04.*xl/",
        is_text=False,
    ),
    "jsonl": InputFormat(
        "JSON Lines", (".jsonl", ".ndjson"), "objects.read_json_lines", rb'\{ *"[^"\n]*" *:'
    ),
    "json": InputFormat("JSON", (".json",), "objects.read_json", rb'(?:\[\s*)?\{\s*"[^"\n]*"\s*:'),
    "parquet": InputFormat(
        "Parquet", (".parquet", ".pq"), "objects.read_parquet", rb"PAR1\x15", is_text=False
    ),
}
_BY_EXTENSION = {extension: each for each in INPUT_FORMATS.values() for extension in each.extensions}
_BY_SIGNATURE = [
    (re.compile(rb"(?:\xef\xbb\xbf)?\s*" + each.signature, re.DOTALL), each)
    for each in INPUT_FORMATS.values()
    if each.signature
]
# Formats that would pass for text, and give nonsense.
_REFUSED = {b"{\\rtf": "an RTF file; save it as .docx", b"%!PS": "a PostScript file; convert it to PDF"}


def read_plain(stream: BufferedReader, _: Columns) -> Iterator[Record]:
    yield Record(to_text(read_whole(stream)))


def choose_format(name: str, start: bytes, wanted: str | None) -> InputFormat:
    """The wanted format, else the extension's, unless the content is clearly another."""
    if not start:
        raise InputError("is empty")
    name = name.lower().removesuffix(".gz")
    chosen = INPUT_FORMATS[wanted] if wanted else _BY_EXTENSION.get(PurePath(name).suffix)
    for mark, cause in _REFUSED.items():
        if start.startswith(mark):
            raise InputError(cause)
    if not wanted and (chosen is None or chosen.is_text):
        seen = (each for signature, each in _BY_SIGNATURE if signature.match(start))
        chosen = next((each for each in seen if chosen is None or not each.is_text), chosen)
    chosen = chosen or INPUT_FORMATS["text"]
    if chosen.is_text and is_binary(start):
        from mimetypes import guess_type

        media_type = None if PurePath(name).suffix in _BY_EXTENSION else guess_type(name)[0]
        raise InputError(f"a binary file ({media_type}), not text" if media_type else BINARY)
    return chosen
