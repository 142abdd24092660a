"""Turns a file's bytes into text."""

import gzip
from pathlib import Path

from charset_normalizer import from_bytes

from thingraph.errors import InputError


def decode(content: bytes, origin: str) -> str:
    # Left to guess freely, it reads short Windows-1252 text as Windows-1250.
    best = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0).best()
    if best is None or "\0" in str(best):
        raise InputError(f"{origin}: not text in UTF-8, UTF-16 or Windows-1252")
    return str(best)


def read_text(path: Path) -> str:
    try:
        content = path.read_bytes()
        return decode(gzip.decompress(content) if path.suffix == ".gz" else content, str(path))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from error
