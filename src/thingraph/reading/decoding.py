"""Turns bytes into text: UTF-8, UTF-16 with its mark, or Windows-1252."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from functools import partial
from io import BufferedReader, TextIOWrapper
from pathlib import Path

from thingraph.errors import InputError
from thingraph.reading.limits import DOCUMENT_BYTES, FILE_BYTES, check_size
from thingraph.reading.streams import read_whole, unpacked

UTF_16_MARKS = (BOM_UTF16_LE, BOM_UTF16_BE)
BINARY = "a binary file, or UTF-16 without its byte-order mark"
_CONTROL = re.compile(b"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_SAMPLE = 4096
_MOST_CONTROL_SHARE = 0.05
_SURROGATE = re.compile("[\ud800-\udfff]")


def to_text(content: bytes, declared: str = "utf-8") -> str:
    """`declared` is what a page or a message says of itself. It takes the place of Windows-1252."""
    from charset_normalizer import from_bytes

    legacy = "windows-1252" if declared == "utf-8" else declared
    # With no sample to score, the first that fits wins. Scoring would take UTF-8's "£5" for "Â£5".
    match = from_bytes(
        content, steps=1, chunk_size=0, cp_isolation=["utf-8", "utf-16", legacy], preemptive_behaviour=False
    ).best()
    if match is None:
        raise InputError(f"not text in UTF-8, UTF-16 or {legacy}")
    return str(match)


def is_binary(start: bytes) -> bool:
    sample = start[:_SAMPLE]
    is_strange = len(_CONTROL.findall(sample)) > max(2, _MOST_CONTROL_SHARE * len(sample))
    return (is_strange or b"\0" in sample[:16]) and not sample.startswith(UTF_16_MARKS)


def decode_lines(stream: BufferedReader) -> Iterator[str | InputError]:
    """Each line with its end, or the reason why that line cannot be read."""
    is_wide = stream.peek().startswith(UTF_16_MARKS)
    # Latin-1 keeps the bytes, so that a damaged line spoils no other.
    lines = TextIOWrapper(stream, "utf-16" if is_wide else "latin-1", newline="")
    try:
        for line in iter(partial(lines.readline, DOCUMENT_BYTES + 1), ""):
            check_size(len(line), DOCUMENT_BYTES)
            try:
                yield line if is_wide or line.isascii() else to_text(line.encode("latin-1"))
            except InputError as error:
                yield error
    # Where the stream breaks off, the lines before still count.
    except InputError as error:
        yield error
    except UnicodeDecodeError:
        yield InputError("the UTF-16 text is damaged or cut short")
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
            raise InputError(BINARY)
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
