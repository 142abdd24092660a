"""Label Studio's JSON: tasks with predictions go in, and tasks with annotations come out."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import Any, Literal, get_args
from xml.sax.saxutils import quoteattr

import msgspec
from msgspec import Struct

from thingraph.annotations.notes import Notes
from thingraph.annotations.records import (
    UNTYPED,
    GivenEntity,
    GivenMention,
    Label,
    Record,
    checked,
    shaped,
    span_fault,
)
from thingraph.annotations.regions import SAME, Arrow, Region, drawn, gathered
from thingraph.document import Document, Kind


class _Value(Struct):
    start: int
    end: int
    text: str | None = None
    labels: list[Label] = []


class _Region(Struct):
    value: _Value
    id: str | None = None
    to_name: str = "text"
    meta: dict[str, Any] | None = None


class _Relation(Struct):
    from_id: str
    to_id: str
    direction: Literal["right", "left", "bi"] = "right"
    labels: list[Label] | None = None


class _Annotation(Struct):
    result: list[dict[str, Any]] = []
    was_cancelled: bool = False
    ground_truth: bool = False
    updated_at: str | None = None


class _Task(Struct):
    data: dict[str, Any]
    id: int | str | None = None
    annotations: list[_Annotation] = []
    # An export lists only the ids of predictions.
    predictions: list[_Annotation | int] = []


def read_tasks(items: Sequence[tuple[str, object]], notes: Notes) -> Iterator[Record]:
    """Predictions are read only from a file that has no annotation at all."""
    tasks = [(place, task) for place, item in items for task in shaped(item, _Task, place, notes)]
    is_annotated = any(task.annotations for _, task in tasks)
    for number, (place, task) in enumerate(tasks, 1):
        options = task.annotations if is_annotated else task.predictions
        usable = [each for each in options if isinstance(each, _Annotation) and not each.was_cancelled]
        if not usable:
            notes.remark(place, "tasks that were skipped or never annotated, left out")
            continue
        if not is_annotated:
            notes.remark(place, "tasks read from predictions, as the file has no annotation")
        if usable[1:]:
            notes.remark(place, "tasks annotated twice or more, read from the ground truth or the latest")
        chosen = max(reversed(usable), key=lambda each: (each.ground_truth, each.updated_at or ""))
        yield from _record(task, chosen.result, task.id or number, place, notes)


def _record(
    task: _Task, results: list[dict[str, Any]], task_id: object, place: str, notes: Notes
) -> Iterator[Record]:
    regions: list[_Region] = []
    arrows = []
    for result in results:
        if result.get("type") == "labels":
            regions += shaped(result, _Region, place, notes)
        elif result.get("type") != "relation":
            notes.remark(
                place, "results that are neither labels nor relations, left out", result.get("type", "")
            )
        else:
            for relation in shaped(result, _Relation, place, notes):
                ends = relation.from_id, relation.to_id
                ways = {"right": [ends], "left": [ends[::-1]], "bi": [ends, ends[::-1]]}[relation.direction]
                arrows += [Arrow(one, label, other) for label in relation.labels or () for one, other in ways]
                if not relation.labels:
                    notes.fault(place, f"the relation from {ends[0]} to {ends[1]} has no label")
    fields = (task.data.get(key) for key in (*(each.to_name for each in regions[:1]), "text"))
    texts = [text for text in fields if isinstance(text, str)]
    # Under another key, the text is the field that the regions fit, or else the longest.
    texts = texts[:1] or sorted((each for each in task.data.values() if isinstance(each, str)), key=len)[::-1]
    if not texts:
        notes.fault(place, "the task's data holds no text")
        return
    readings = [(text, mentions) for text in texts for mentions in _readings(text, regions)]
    text, mentions = min(
        readings, key=lambda each: sum(bool(span_fault(each[0], m.start, m.end, m.text)) for m in each[1])
    )
    entities = []
    for number, (region, mention) in enumerate(zip(regions, mentions, strict=True)):
        labels = region.value.labels or [UNTYPED]
        if labels[1:]:
            notes.remark(place, "regions with several labels, which get the first", ", ".join(labels))
        entities.append(GivenEntity(region.id or f"region {number}", labels[0], [mention]))
    given = gathered(text, entities, arrows, place, notes)
    yield Record(checked(given, task.data.get("document", task_id), place, notes), place)


def _readings(text: str, regions: list[_Region]) -> Iterator[list[GivenMention]]:
    """Versions count code points or UTF-16 units, and a browser shows CRLF as one character."""
    widths = [[1] * len(text), [1 + (character > "\uffff") for character in text]]
    if "\r\n" in text:
        widths += [
            [0 if text[i : i + 2] == "\r\n" else width for i, width in enumerate(row)] for row in widths
        ]
    for row in widths:
        positions = {count: index for index, count in enumerate(accumulate(row, initial=0))}
        mentions = []
        for region in regions:
            value, noted = region.value, str((region.meta or {}).get("text"))
            start, end = (positions.get(offset, offset) for offset in (value.start, value.end))
            quoted = value.text
            if quoted and quoted != text[start:end]:
                quoted = quoted.replace("\\n", "\n")
            kind = next((kind for kind in get_args(Kind) if noted == str([kind])), None)
            mentions.append(GivenMention(start, end, quoted, kind))
        yield mentions


def write_tasks(documents: Iterable[Document]) -> Iterator[bytes]:
    separator = b"\n"
    yield b"["
    for document in documents:
        regions, arrows = drawn(document)
        labels: dict[tuple[str, str], list[str]] = {}
        for arrow in arrows:
            labels.setdefault((arrow.source, arrow.target), []).append(arrow.label)
        results = [_result(region) for region in regions] + [
            {"type": "relation", "from_id": source, "to_id": target, "direction": "right", "labels": names}
            for (source, target), names in labels.items()
        ]
        data = {"text": document.text, "document": document.id}
        prediction = {"model_version": "thingraph", "result": results}
        yield separator + msgspec.json.encode({"data": data, "predictions": [prediction]})
        separator = b",\n"
    yield b"\n]\n"


def _result(region: Region) -> dict[str, object]:
    mention = region.mention
    value = {"start": mention.start, "end": mention.end, "text": mention.text, "labels": [region.type]}
    result = {"id": region.id, "type": "labels", "from_name": "label", "to_name": "text", "value": value}
    return {**result, "score": mention.score, **({"meta": {"text": [region.kind]}} if region.kind else {})}


def write_config(documents: Iterable[Document]) -> Iterator[bytes]:
    """The labelling interface that shows the tasks of these documents."""
    types, predicates = set[str](), {SAME}
    for regions, arrows in map(drawn, documents):
        types.update(region.type for region in regions)
        predicates.update(arrow.label for arrow in arrows)
    lines = [
        "<View>",
        '  <Relations choice="multiple">',
        *(f"    <Relation value={quoteattr(label)}/>" for label in sorted(predicates)),
        "  </Relations>",
        '  <Labels name="label" toName="text">',
        *(f"    <Label value={quoteattr(label)}/>" for label in sorted(types)),
        "  </Labels>",
        '  <Text name="text" value="$text"/>',
        "</View>\n",
    ]
    yield "\n".join(lines).encode()
