"""SemEval-2010 Task 8: numbered sentences with `<e1>` and `<e2>` marks, each with or without a label."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from thingraph.document import MarkedPair, Span
from thingraph.errors import InputError
from thingraph.ontology.predicates import SEMEVAL_LABELS

_NUMBERED = re.compile(r"(\S+)\t\s*(.*)|(\d+) +(\".*\")")
_MARK = re.compile(r"(</?e[12]>)", re.IGNORECASE)
_MARK_ORDERS = (["<e1>", "</e1>", "<e2>", "</e2>"], ["<e2>", "</e2>", "<e1>", "</e1>"])
_LABELS = {label.lower(): label for label in SEMEVAL_LABELS}


def read_semeval(content: str, origin: str) -> Iterator[MarkedPair]:
    """A sentence without a number takes that of its line."""
    pair = None
    for number, raw_line in enumerate(re.split(r"\r\n?|\n", content), 1):
        line = raw_line.strip()
        if not line or line.lower().startswith("comment"):
            continue
        if _MARK.search(line) or _NUMBERED.fullmatch(line):
            if pair:
                yield pair
            pair = _marked_pair(line, str(number), f"{origin}, line {number}")
        elif pair and pair.label is None and (label := _LABELS.get(line.lower().replace(" ", ""))):
            pair = replace(pair, label=label)
        else:
            raise InputError(
                f"{origin}, line {number}: neither a marked sentence nor its label: {line[:60]!r}"
            )
    if pair is None:
        raise InputError(f"{origin}: holds no marked sentence")
    yield pair


def _marked_pair(line: str, default_id: str, place: str) -> MarkedPair:
    numbered = _NUMBERED.fullmatch(line)
    pair_id, sentence = [group for group in numbered.groups() if group] if numbered else (default_id, line)
    if len(sentence) > 1 and sentence[0] == sentence[-1] == '"':
        sentence = sentence[1:-1]
    parts = _MARK.split(sentence)
    marks = [mark.lower() for mark in parts[1::2]]
    if marks not in _MARK_ORDERS:
        raise InputError(
            f"{place}: expected <e1>…</e1> and <e2>…</e2>, found {' '.join(marks) or 'no marks'}"
        )
    if not (parts[2].strip() and parts[6].strip()):
        raise InputError(f"{place}: a mark encloses no word")
    # A mark that touches letters still ends a word.
    text, offsets = "", {}
    for part, mark in zip(parts[::2], [*marks, ""], strict=True):
        text += part
        if mark.startswith("<e") and text[-1:].isalnum():
            text += " "
        offsets[mark] = len(text)
    first, second = (Span(offsets[f"<e{end}>"], offsets[f"</e{end}>"]) for end in "12")
    return MarkedPair(pair_id, text, first, second)
