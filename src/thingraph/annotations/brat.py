"""brat's standoff format: a text in NAME.txt, and its labels in NAME.ann."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import cast, get_args
from urllib.parse import quote, unquote

from thingraph.annotations.notes import Notes
from thingraph.annotations.records import GivenEntity, GivenMention, Record, checked, span_fault
from thingraph.annotations.regions import SAME, Arrow, drawn, gathered
from thingraph.annotations.tokens import numbered_lines
from thingraph.document import Document, Kind
from thingraph.reading.decoding import read_text

_SPAN = re.compile(r"(T\S*)\s+(\S+) +(\d+ \d+(?:;\d+ \d+)*)(?:[\t ](.*))?")
_RELATION = re.compile(r"R\S*\s+(\S+) +(\S+):(\S+) +(\S+):(\S+)\s*")
_EQUIVALENCE = re.compile(r"\*\s+(\S+) +(.*)")
_KIND = re.compile(rf"[AM]\S*\s+Kind (\S+) ({'|'.join(get_args(Kind))})\s*")
_UNUSED = {"E": "events", "A": "attributes", "M": "attributes", "N": "normalizations", "#": "notes"}
_SECOND_ROLES = ("arg2", "object", "tail", "target", "to")
_LONGEST_FILE_NAME = 100


def read_brat(path: Path, notes: Notes) -> Record:
    """`path` is the .ann file."""
    text = read_text(path.with_suffix(".txt"))
    fragments: dict[str, tuple[str, str, list[tuple[int, int]], str | None]] = {}
    arrows, kinds, events = [], {}, set()
    for number, line in numbered_lines(read_text(path)):
        place, line = f"{path}, line {number}", line.lstrip()
        if (span := _SPAN.fullmatch(line)) and span[1] in fragments:
            notes.fault(place, f"two spans have the id {span[1]}")
        elif span:
            offsets = [(int(start), int(end)) for start, end in map(str.split, span[3].split(";"))]
            fragments[span[1]] = place, unquote(span[2]), offsets, span[4]
        elif relation := _RELATION.fullmatch(line):
            ends = relation.group(5, 3) if relation[2].lower() in _SECOND_ROLES else relation.group(3, 5)
            arrows.append((place, Arrow(ends[0], unquote(relation[1]), ends[1])))
        elif group := _EQUIVALENCE.fullmatch(line):
            arrows += [(place, Arrow(one, group[1], other)) for one, other in pairwise(group[2].split())]
        elif kind := _KIND.fullmatch(line):
            kinds[kind[1]] = cast(Kind, kind[2])
        elif line[:1] in _UNUSED and "\t" in line:
            events.add(line.split()[0])
            notes.remark(place, f"brat {_UNUSED[line[0]]}, which are not read")
        elif line:
            notes.fault(place, f"not a brat annotation: {line[:60]!r}")

    def faults(candidate: str) -> dict[str, str]:
        found = {
            key: _fault(candidate, offsets, quoted) for key, (_, _, offsets, quoted) in fragments.items()
        }
        return {key: fault for key, fault in found.items() if fault}

    # Some versions count CRLF as one character.
    text = min(text, text.replace("\r\n", "\n"), key=lambda candidate: len(faults(candidate)))
    faulty, regions = faults(text), []
    for key, (place, label, offsets, _) in fragments.items():
        start, end = min(offsets)[0], max(offsets)[1]
        if key in faulty:
            notes.fault(place, f"{key}: {faulty[key]}")
            continue
        if any(text[left[1] : right[0]].strip() for left, right in pairwise(sorted(offsets))):
            notes.remark(place, "discontinuous spans, taken from first to last word", repr(text[start:end]))
        regions.append(GivenEntity(key, label, [GivenMention(start, end, kind=kinds.get(key))]))
    kept = []
    for place, arrow in arrows:
        if dangling := {arrow.source, arrow.target} - fragments.keys() - events:
            notes.fault(place, f"{arrow.label} points to {min(dangling)}, which is no span")
        elif any(end in faulty or end in events for end in (arrow.source, arrow.target)):
            notes.remark(place, "relations left out with an event or a faulty span", arrow.label)
        else:
            kept.append(arrow)
    given = gathered(text, regions, kept, str(path), notes)
    return Record(checked(given, unquote(path.stem), str(path), notes), str(path))


def _fault(text: str, offsets: list[tuple[int, int]], quoted: str | None) -> str | None:
    if len(offsets) == 1 or not all(start < end <= len(text) for start, end in offsets):
        return span_fault(text, *max(offsets, key=lambda span: span[1]), quoted)
    found = " ".join(text[start:end] for start, end in offsets)
    is_right = quoted is None or found.split() == quoted.split()
    return None if is_right else f"the spans are {found!r} in the text, but are quoted as {quoted!r}"


def write_brat(documents: Iterable[Document]) -> Iterator[tuple[str, bytes]]:
    """Two files for each document, and the annotation.conf that declares their labels."""
    types, predicates, stems = set[str](), set[str](), Counter[str]()
    for document in documents:
        regions, arrows = drawn(document)
        lines = []
        for region in regions:
            # A span may not hold a line break, so it is cut into fragments there.
            start, parts = region.mention.start, list(re.finditer(r"\S(?:[^\r\n]*\S)?", region.mention.text))
            offsets = ";".join(f"{start + part.start()} {start + part.end()}" for part in parts)
            lines.append(f"{region.id}\t{_token(region.type)} {offsets}\t{' '.join(p[0] for p in parts)}")
            if region.kind:
                lines.append(f"A{region.id[1:]}\tKind {region.id} {region.kind}")
        for number, arrow in enumerate(arrows, 1):
            lines.append(f"R{number}\t{_token(arrow.label)} Arg1:{arrow.source} Arg2:{arrow.target}")
        types.update(region.type for region in regions)
        predicates.update(arrow.label for arrow in arrows)
        stem = _free_stem(document.id, stems)
        yield f"{stem}.txt", document.text.encode()
        yield f"{stem}.ann", "".join(f"{line}\n" for line in lines).encode()
    settings = [
        "[entities]",
        *map(_token, sorted(types)),
        "[relations]",
        *(f"{_token(label)}\tArg1:<ENTITY>, Arg2:<ENTITY>" for label in sorted(predicates | {SAME})),
        "[events]",
        "[attributes]",
        f"Kind\tArg:<ENTITY>, Value:{'|'.join(get_args(Kind))}\n",
    ]
    yield "annotation.conf", "\n".join(settings).encode()


def _token(label: str) -> str:
    return re.sub(r"[\s%]", lambda found: quote(found[0]), label)


def _free_stem(document_id: str, taken: Counter[str]) -> str:
    """A file name that stays in the folder and differs from the others, even where case is ignored."""
    stem = re.sub(r"^\.", "%2E", quote(document_id, safe=""))[-_LONGEST_FILE_NAME:].lstrip(".") or "document"
    taken[stem.lower()] += 1
    # `quote` leaves no plus sign, so a numbered stem is no other document's.
    return stem if taken[stem.lower()] == 1 else f"{stem}+{taken[stem.lower()]}"
