"""What every reader yields, and how the text and the id are found among a table's columns."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from thingraph.errors import InputError

# The rows that are looked at to find the header and the columns.
SAMPLE_ROWS = 100

# fmt: off
_ID_NAMES = ("id", "docid", "documentid", "textid", "identifier", "uid", "uuid")
_TEXT_NAMES = frozenset({
    "text", "texts", "fulltext", "body", "content", "contents", "article", "abstract", "summary",
    "description", "document", "sentence", "paragraph", "passage", "message", "comment", "review", "note",
    "notes", "story",
})
# fmt: on
# These often hold several words, and are the text only where nothing else is.
_CAPTION_NAMES = frozenset({"title", "headline", "subject", "name", "author", "authors", "address"})
_PROSE_WORDS = 4
_MOST_NAMED = 12
_WORD = re.compile(r"\b[^\W\d_]{2}")


class NoTextColumn(InputError):
    """A table that holds no texts, or not under the name that was asked for."""


class Record(NamedTuple):
    """One text of a file, or the reason why that part of the file cannot be read, or only a warning."""

    text: str | InputError | None
    id: str = ""
    page: int | None = None
    row: int | None = None
    warning: str = ""


class Columns(NamedTuple):
    """The columns that the user named."""

    text: str | None = None
    id: str | None = None

    def names_text(self, cell: str) -> bool:
        return column_key(cell) == column_key(self.text) if self.text else column_key(cell) in _TEXT_NAMES

    def is_surely_header(self, row: Sequence[str]) -> bool:
        """A word like "review" alone could as well be a value."""
        keys = set(map(column_key, row))
        has_id = not keys.isdisjoint(_ID_NAMES)
        return column_key(self.text or "text") in keys or (has_id and not keys.isdisjoint(_TEXT_NAMES))

    def find(self, names: Sequence[str], rows: Sequence[Sequence[str]]) -> tuple[int, int | None]:
        """The positions of the text column and the id column."""
        keys = [column_key(name) for name in names]
        id_position = next((keys.index(name) for name in _ID_NAMES if name in keys), None)
        if self.id:
            id_position = _named(self.id, names, "--id-column")
        if self.text or "text" in keys:
            return _named(self.text or "text", names, "--text-column"), id_position
        prose = [
            position
            for position in range(len(names))
            if position != id_position
            and _holds_prose([row[position] for row in rows if position < len(row)])
        ]
        known = [position for position, key in enumerate(keys) if key in _TEXT_NAMES]
        candidates = [position for position in prose if keys[position] not in _CAPTION_NAMES]
        candidates = sorted({*candidates, *known}) or prose
        if len(candidates) == 1:
            return candidates[0], id_position
        if candidates:
            listed = _listed([names[position] for position in candidates])
            raise InputError(f"the text could be in any of {listed}; choose with --text-column")
        raise NoTextColumn(f"found no column of text among {_listed(names)}; choose with --text-column")


def column_key(name: str) -> str:
    """The same for "Doc ID", "doc_id" and "docId"."""
    return re.sub(r"[\s_-]", "", name).casefold()


def is_prose(cell: str) -> bool:
    return len(_WORD.findall(cell, 0, 200)) >= _PROSE_WORDS


def _holds_prose(cells: list[str]) -> bool:
    filled = [cell for cell in cells if cell.strip()]
    return 3 * sum(map(is_prose, filled)) > len(filled)


def _named(wanted: str, names: Sequence[str], option: str) -> int:
    matches = [position for position, name in enumerate(names) if column_key(name) == column_key(wanted)]
    if len(matches) > 1:
        matches = [position for position in matches if names[position] == wanted] or matches
    if not matches:
        raise NoTextColumn(f"{option}: no column {wanted!r} among {_listed(names)}")
    if len(matches) > 1:
        raise InputError(f"{len(matches)} columns are named {wanted!r}; rename all but one")
    return matches[0]


def _listed(names: Sequence[str]) -> str:
    listed = ", ".join(repr(name[:40]) for name in names[:_MOST_NAMED])
    return listed + (f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else "")
