"""Writes each document whole, as one line of JSON."""

from collections.abc import Iterable, Iterator

import msgspec

from thingraph.document import Document

# JSON allows these bare, but `str.splitlines` and some editors end a line at them.
_LINE_BREAKS = {character.encode(): b"\\u%04x" % ord(character) for character in "\x85\u2028\u2029"}


def write_jsonl(documents: Iterable[Document]) -> Iterator[bytes]:
    for document in documents:
        line = msgspec.json.encode(document)
        if not line.isascii():
            for character, escape in _LINE_BREAKS.items():
                line = line.replace(character, escape)
        yield line + b"\n"
