"""Lays rows out in columns for a terminal."""

from collections.abc import Iterable, Iterator, Sequence
from unicodedata import category, east_asian_width

from thingraph.writing.characters import terminal_text

# One long cell may stick out, so that it does not push every other row aside.
_WIDEST_COLUMN = 48


def aligned(rows: Iterable[Sequence[str]]) -> Iterator[str]:
    """A line for each row, without its line break. Control characters are made harmless."""
    cleaned = [[terminal_text(cell) for cell in row] for row in rows]
    widths = [
        max((width for width in map(_width, column) if width <= _WIDEST_COLUMN), default=0)
        for column in zip(*cleaned, strict=True)
    ]
    for row in cleaned:
        padded = (cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True))
        yield "  ".join(padded).rstrip()


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(1 + (east_asian_width(each) in "WF") for each in text if category(each) not in ("Mn", "Cf"))
