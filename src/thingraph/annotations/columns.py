"""CoNLL columns: a token and its IO or BIO tag on each line, and a blank line between sentences."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from thingraph.annotations.tokens import join_tokens
from thingraph.document import Span


class TaggedSentence(NamedTuple):
    text: str
    names: list[tuple[Span, str]]


def read_columns(content: str) -> Iterator[TaggedSentence]:
    """The token is in the first column and its tag in the last."""
    for block in re.split(r"\n\s*\n", content):
        lines = [line.split() for line in block.split("\n") if not line.startswith("# ")]
        rows = [row for row in lines if len(row) > 1 and row[0] != "-DOCSTART-"]
        text, spans = join_tokens(row[0] for row in rows)
        names: list[tuple[Span, str]] = []
        previous = "O"
        for row, span in zip(rows, spans, strict=True):
            label = re.sub("^[BI]-", "", row[-1])
            if label == previous != "O" and not row[-1].startswith("B-"):
                names[-1] = Span(names[-1][0].start, span.end), label
            elif label != "O":
                names.append((span, label))
            previous = label
        if rows:
            yield TaggedSentence(text, names)
