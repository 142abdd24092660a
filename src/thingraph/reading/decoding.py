"""Turns bytes into text: UTF-8 or UTF-16, with or without a mark, and else Windows-1252."""

import codecs
import re
from collections.abc import Iterator
from functools import partial
from io import BufferedReader, TextIOWrapper
from pathlib import Path

from thingraph.errors import InputError
from thingraph.reading.limits import DOCUMENT_BYTES, FILE_BYTES, check_size
from thingraph.reading.streams import read_whole, unpacked

_CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")
_SAMPLE = 4096
_MARKS = {
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_MOST_CONTROL_SHARE = 0.05
# What UTF-8's accented letters and curly quotes look like in Windows-1252.
_UTF_8_INSIDE = re.compile(rb"\xc3[\x80-\xbf]|\xe2\x80[\x80-\xbf]")
_SURROGATE = re.compile("[\ud800-\udfff]")


def _encoding(start: bytes) -> str:
    """By the mark, else by UTF-16's zero in every other byte. Statistical detectors misread short texts."""
    for mark, encoding in _MARKS.items():
        if start.startswith(mark):
            return encoding
    lead = start[0:_SAMPLE:2].count(0) - start[1:_SAMPLE:2].count(0)
    if 4 * abs(lead) > min(len(start), _SAMPLE):
        return "utf-16-be" if lead > 0 else "utf-16-le"
    return "utf-8"


def is_binary(start: bytes) -> bool:
    sample = start[:_SAMPLE].decode(_encoding(start), errors="replace")
    strange = len(_CONTROL.findall(sample))
    return strange > max(2, _MOST_CONTROL_SHARE * len(sample)) or "\0" in sample[:16]


def to_text(content: bytes, declared: str | None = None) -> str:
    """`declared` is what a page or a message says of itself. It is often wrong, so valid UTF-8 wins."""
    encoding = _encoding(content)
    try:
        return content.decode(encoding)
    except UnicodeDecodeError as error:
        if encoding != "utf-8" or (not declared and _UTF_8_INSIDE.search(content)):
            name = encoding.upper().removesuffix("-SIG")
            raise InputError(f"the {name} text is damaged at byte {error.start:,}") from error
    try:
        return content.decode(declared or "cp1252")
    except UnicodeDecodeError as error:
        raise InputError(f"not text in UTF-8, UTF-16 or {declared or 'Windows-1252'}") from error


def decode_lines(stream: BufferedReader) -> Iterator[str | InputError]:
    """Each line with its end, or the reason why that line cannot be read."""
    encoding = _encoding(stream.peek())
    # Latin-1 keeps the bytes, so that a damaged line spoils no other.
    is_narrow = encoding.startswith("utf-8")
    lines = TextIOWrapper(stream, "latin-1" if is_narrow else encoding, newline="")
    try:
        for line in iter(partial(lines.readline, DOCUMENT_BYTES + 1), ""):
            check_size(len(line), DOCUMENT_BYTES)
            try:
                yield to_text(line.encode("latin-1")) if is_narrow and not line.isascii() else line
            except InputError as error:
                yield error
    finally:
        # The stream is the caller's to close.
        if not stream.closed:
            lines.detach()


def without_surrogates(text: str) -> str:
    """Half an emoji, as a cut post or a file's name may hold, cannot be written in any format."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def decode(content: bytes, origin: str) -> str:
    """Content that should be text. An error names its origin."""
    try:
        if is_binary(content):
            raise InputError("a binary file, not text")
        return to_text(content)
    except InputError as error:
        raise InputError(f"{origin}: {error}") from error


def read_text(path: Path) -> str:
    """A whole text file, which may be gzipped."""
    try:
        with path.open("rb") as file:
            content = read_whole(unpacked(file), FILE_BYTES)
    except (OSError, InputError) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from error
    return decode(content, str(path))
