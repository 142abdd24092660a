"""Tagged tokens in any scheme: CoNLL columns, one token a line, and WikiNER, one sentence a line."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from thingraph.annotations.tokens import join_tokens, numbered_lines
from thingraph.document import Span
from thingraph.errors import InputError

_PREFIXED = re.compile(r"([BIESLUM])-(.+)", re.IGNORECASE)
_OUTSIDE = ("O", "o")
_BETWEEN_COLUMNS = re.compile(r"[ \t]+")

_Row = tuple[int, list[str]]


class Tagged(NamedTuple):
    """A sentence, and the line that it starts on. A name is its first token, its end, and its label."""

    line: int
    tokens: list[str]
    names: list[tuple[int, int, str]]

    def joined(self) -> tuple[str, list[tuple[Span, str]]]:
        """The sentence as text, with each name's span and label."""
        text, spans = join_tokens(self.tokens)
        return text, [(Span(spans[first].start, spans[end - 1].end), tag) for first, end, tag in self.names]


def tagged_names(tags: Iterable[str]) -> list[tuple[int, int, str]]:
    """One rule reads IO, IOB1, BIO, BIOES and BILOU: a name runs on until a prefix or its label ends it."""
    names: list[tuple[int, int, str]] = []
    open_label = None
    for index, tag in enumerate(tags):
        prefixed = _PREFIXED.fullmatch(tag)
        prefix, label = (prefixed[1].upper(), prefixed[2]) if prefixed else ("I", tag)
        if label.lower() == open_label and prefix not in "BSU":
            names[-1] = names[-1][0], index + 1, names[-1][2]
        elif tag not in _OUTSIDE:
            names.append((index, index + 1, label))
        open_label = None if tag in _OUTSIDE or prefix in "ESLU" else label.lower()
    return names


def read_tagged(content: str, origin: str) -> Iterator[Tagged]:
    """The sentences of either layout."""
    return (_wikiner if is_wikiner(content) else _columns)(content, origin)


def read_columns(content: str) -> Iterator[tuple[str, list[tuple[Span, str]]]]:
    return (sentence.joined() for sentence in read_tagged(content, "columns"))


def is_wikiner(content: str) -> bool:
    first_words = content[:1000].split()[:3]
    return bool(first_words) and all(word.count("|") >= 2 for word in first_words)


def _wikiner(content: str, origin: str) -> Iterator[Tagged]:
    for number, line in numbered_lines(content):
        if line.strip():
            rows = [item.rsplit("|", 2) for item in _BETWEEN_COLUMNS.split(line.strip())]
            if short := [row for row in rows if len(row) < 3]:
                raise InputError(f"{origin}, line {number}: {'|'.join(short[0])!r} is not word|POS|tag")
            yield Tagged(number, [row[0] for row in rows], tagged_names(row[2] for row in rows))


def _columns(content: str, origin: str) -> Iterator[Tagged]:
    rows = [(number, _cells(line)) for number, line in numbered_lines(content)]
    plain = [cells for _, cells in rows if cells and (not cells[0].startswith("#") or _is_tag(cells[-1]))]
    width = Counter(map(len, plain)).most_common(1)[0][0] if plain else 0
    columns = list(zip(*(cells for cells in plain if len(cells) == width), strict=True))
    if not any(_is_tag(cell) for column in columns[1:] for cell in column):
        raise InputError(
            f"{origin}: not labelled data in a known format; in columns, a line has a token "
            "and a tag such as O or B-PER, with a tab or space between"
        )
    tag_column = _tag_column(columns)
    token_column = int(tag_column > 1 and all(map(str.isdigit, columns[0])))
    tags = set(columns[tag_column])
    has_prefixes = any(map(_PREFIXED.fullmatch, tags))

    def has_tag(cells: list[str]) -> bool:
        if len(cells) != width:
            return False
        tag = cells[tag_column]
        return _is_tag(tag) or (not has_prefixes and tag in tags)

    # "#" can be a word, so a comment is a line that starts with it and has no tag.
    rows = [row for row in rows if not (row[1] and row[1][0].startswith("#") and not has_tag(row[1]))]
    for is_sentence, group in groupby(_without_header(rows), key=lambda row: bool(row[1])):
        if is_sentence:
            sentence = list(group)
            for number, cells in sentence:
                if not has_tag(cells):
                    shown = " ".join(cells)[:60]
                    raise InputError(f"{origin}, line {number}: not a token with its tag: {shown!r}")
            tokens = [cells[token_column] for _, cells in sentence]
            yield Tagged(sentence[0][0], tokens, tagged_names(cells[tag_column] for _, cells in sentence))


def _is_tag(cell: str) -> bool:
    return cell in _OUTSIDE or bool(_PREFIXED.fullmatch(cell))


def _cells(line: str) -> list[str]:
    """Empty for a line between sentences."""
    if not line.strip() or "-DOCSTART-" in line.upper():
        return []
    line = line.rstrip(" \t")
    return [cell.strip() for cell in line.split("\t")] if "\t" in line else line.split()


def _tag_column(columns: Sequence[Sequence[str]]) -> int:
    """The last column that looks like tags. Some files add notes after it."""
    values = [(index, set(column)) for index, column in enumerate(columns)][:0:-1]
    for index, tags in values:
        if not tags.isdisjoint(_OUTSIDE) and (len(tags) > 1 or index == len(columns) - 1):
            return index
    marked = (index for index, tags in values if any(map(_is_tag, tags)))
    return next(marked)


def _without_header(rows: list[_Row]) -> list[_Row]:
    first = next(index for index, (_, cells) in enumerate(rows) if cells)
    headings = {cell.lower().rstrip("s") for cell in rows[first][1]}
    is_header = headings & {"token", "word", "form"} and headings & {"tag", "label", "ner", "ner_tag"}
    return rows[first + 1 :] if is_header else rows
