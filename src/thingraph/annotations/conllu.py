"""CoNLL-U, the format of Universal Dependencies."""

import re
from collections.abc import Iterator
from typing import NamedTuple


class TreeWord(NamedTuple):
    start: int
    end: int
    text: str
    lemma: str
    part_of_speech: str
    # An index into the document's words. A root is its own head.
    head: int
    dependency: str
    notes: str


class Treebank(NamedTuple):
    text: str
    words: list[TreeWord]


def read_conllu(content: str, *, excerpt_words: int) -> Iterator[Treebank]:
    """Each document, in excerpts that end with the first sentence to pass `excerpt_words`.

    A blank line follows a paragraph, and a sentence that has no closing punctuation.
    """
    for document in re.split(r"(?m)^(?=# newdoc)", content):
        text, words = "", list[TreeWord]()
        for sentence in re.split(r"\n\s*\n", document):
            if len(words) > excerpt_words:
                yield Treebank(text.rstrip(), words)
                text, words = "", []
            if text and ("# newpar" in sentence or text.rstrip()[-1] not in '.!?"'):
                text = text.rstrip() + "\n\n"
            first, range_end, range_gap = len(words), 0, ""
            for row in (line.split("\t") for line in sentence.split("\n") if line[:1].isdigit()):
                gap = "" if "SpaceAfter=No" in row[9] else " "
                if "-" in row[0]:
                    range_end, range_gap = int(row[0].partition("-")[2]), gap
                elif "." not in row[0]:
                    position, head = int(row[0]), int(row[6])
                    span = len(text), len(text) + len(row[1])
                    words.append(TreeWord(*span, *row[1:4], first + (head or position) - 1, row[7], row[9]))
                    text += row[1] + (
                        "" if position < range_end else range_gap if position == range_end else gap
                    )
        if words:
            yield Treebank(text.rstrip(), words)
