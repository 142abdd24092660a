"""CoNLL-U, the format of Universal Dependencies."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from thingraph.annotations.tokens import numbered_lines
from thingraph.errors import InputError

_ROW = re.compile(r"(\d+)([-.]\d+)?\t[^\t]+(\t[^\t]*){4}\t(\d+|_)(\t[^\t]*){3,}")


class TreeWord(NamedTuple):
    start: int
    end: int
    text: str
    lemma: str
    part_of_speech: str
    # An index into the document's words. A root is its own head.
    head: int
    # "_" in a sentence without a tree.
    dependency: str
    notes: str


class Treebank(NamedTuple):
    text: str
    words: list[TreeWord]
    # The line that it starts on.
    line: int


def is_conllu(content: str) -> bool:
    first = next((line for _, line in numbered_lines(content[:100_000]) if line[:1].isdigit()), "")
    return bool(_ROW.fullmatch(first))


def read_conllu(content: str, origin: str = "CoNLL-U", *, excerpt_words: float) -> Iterator[Treebank]:
    """Each document, in excerpts that end with the first sentence to pass `excerpt_words`.

    A blank line follows a paragraph, and a sentence that has no closing punctuation.
    """
    text, words, start = "", list[TreeWord](), 1
    for is_sentence, group in groupby(numbered_lines(content), key=lambda line: bool(line[1].strip())):
        if not is_sentence:
            continue
        lines = list(group)
        comments = "\n".join(line for _, line in lines if line.startswith("#"))
        if words and (len(words) > excerpt_words or "# newdoc" in comments):
            yield Treebank(text.rstrip(), words, start)
            text, words, start = "", [], lines[0][0]
        if text and ("# newpar" in comments or text.rstrip()[-1] not in '.!?"'):
            text = text.rstrip() + "\n\n"
        first, range_end, range_gap = len(words), 0, ""
        for row in _rows(lines, origin):
            gap = "" if "SpaceAfter=No" in row[9] else " "
            if "-" in row[0]:
                range_end, range_gap = int(row[0].partition("-")[2]), gap
            elif "." not in row[0]:
                position = int(row[0])
                head = first + (int(row[6].replace("_", "0")) or position) - 1
                words.append(
                    TreeWord(len(text), len(text) + len(row[1]), row[1], row[2], row[3], head, row[7], row[9])
                )
                text += row[1] + ("" if position < range_end else range_gap if position == range_end else gap)
    if words:
        yield Treebank(text.rstrip(), words, start)


def _rows(lines: list[tuple[int, str]], origin: str) -> list[list[str]]:
    rows, heads = [], list[int]()
    for number, line in lines:
        if line.startswith("#"):
            continue
        row = _ROW.fullmatch(line.strip())
        if not row or not (row[2] or int(row[1]) == len(heads) + 1):
            raise InputError(f"{origin}, line {number}: not the next word in ten columns: {line[:60]!r}")
        if not row[2]:
            heads.append(int(row[4].replace("_", "0")))
        rows.append(row[0].split("\t"))
    if max(heads, default=0) > len(heads):
        raise InputError(f"{origin}, line {lines[0][0]}: the sentence has no word {max(heads)} to be a head")
    return rows
