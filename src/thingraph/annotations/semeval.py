"""SemEval-2010 Task 8: numbered sentences with `<e1>` and `<e2>` marks, each with or without a label."""

import re
from collections import Counter
from collections.abc import Iterator
from difflib import get_close_matches

from msgspec.structs import replace

from thingraph.annotations.notes import Notes
from thingraph.annotations.records import (
    UNTYPED,
    Given,
    GivenEntity,
    GivenMention,
    GivenRelation,
    Record,
    checked,
)
from thingraph.annotations.tokens import numbered_lines
from thingraph.document import MarkedPair, Span
from thingraph.errors import InputError
from thingraph.ontology.predicates import SEMEVAL_LABELS, SEMEVAL_PREDICATES

_NUMBERED = re.compile(r"(\S+)\t\s*(.*)|(\d+) +(\".*\")")
_MARK = re.compile(r"(</?e[12]>)", re.IGNORECASE)
_MARK_ORDERS = (["<e1>", "</e1>", "<e2>", "</e2>"], ["<e2>", "</e2>", "<e1>", "</e1>"])
_LABELS = {label.lower(): label for label in SEMEVAL_LABELS}
_NO_RELATION = re.compile(r"n/?a|none|other|no[ _-]?relation|undefined|unanswerable", re.IGNORECASE)
_DIRECTED = re.compile(r"(\S.*?) *\( *e([12]) *, *e(?!\2)[12] *\)", re.IGNORECASE)


def is_semeval(content: str) -> bool:
    return bool(_MARK.search(content))


def pair_relations(label: str) -> list[GivenRelation]:
    """What a label such as "spouse", "Cause-Effect(e2,e1)" or "Other" says of the entities e1 and e2."""
    if directed := _DIRECTED.fullmatch(label.strip()):
        subject, target = ("e1", "e2") if directed[2] == "1" else ("e2", "e1")
        return [GivenRelation(subject, SEMEVAL_PREDICATES.get(directed[1], directed[1]), target)]
    return [] if _NO_RELATION.fullmatch(label.strip()) else [GivenRelation("e1", label, "e2")]


def read_semeval_records(content: str, origin: str, notes: Notes) -> Iterator[Record]:
    """A label of the user's own has the same form, as in "Treats(e1,e2)"."""
    pairs = list(read_semeval(content, origin, own_labels=True))
    labels = {pair.label for pair in pairs if pair.label}
    if not labels:
        raise InputError(f"{origin}: no sentence has a label; `thingraph relate` gives them one")
    has_our_labels = labels <= {*SEMEVAL_LABELS}
    uses = Counter(pair.label.partition("(")[0] for pair in pairs if pair.label)
    for label in sorted(labels - {*SEMEVAL_LABELS}):
        meant = get_close_matches(label, SEMEVAL_LABELS, 1, cutoff=0.9)
        if meant or (uses[label.partition("(")[0]] == 1 and uses.keys() & SEMEVAL_PREDICATES):
            line = content.count("\n", 0, content.index(label)) + 1
            problem = f"a misspelling of {meant[0]}" if meant else "a mistake: it stands once among SemEval's"
            raise InputError(f"{origin}, line {line}: the label {label} looks like {problem}")
    for pair in pairs:
        place = f"{origin}, sentence {pair.id}"
        if pair.label is None:
            notes.fault(place, "has no label")
            continue
        given = Given(pair.text, [], pair_relations(pair.label))
        for entity_id, span in (("e1", pair.first), ("e2", pair.second)):
            mention = GivenMention(span.start, span.end, kind="nominal" if has_our_labels else None)
            given.entities.append(GivenEntity(entity_id, UNTYPED, [mention]))
        marked = pair if has_our_labels else None
        yield Record(checked(given, pair.id, place, notes), place, is_pair=True, marked=marked)


def read_semeval(content: str, origin: str, *, own_labels: bool = False) -> Iterator[MarkedPair]:
    """A sentence without a number takes that of its line."""
    pair = None
    for number, raw_line in numbered_lines(content):
        line = raw_line.strip()
        if not line or re.match(r"comments?\b(?!\()", line, re.IGNORECASE):
            continue
        if _MARK.search(line) or _NUMBERED.fullmatch(line):
            if pair:
                yield pair
            pair = _marked_pair(line, str(number), f"{origin}, line {number}")
        elif pair and pair.label is None and (label := _LABELS.get(line.lower().replace(" ", ""))):
            pair = replace(pair, label=label)
        elif pair and pair.label is None and own_labels and _DIRECTED.fullmatch(line):
            pair = replace(pair, label=line)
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
