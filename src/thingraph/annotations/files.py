"""Reads labelled files of every format, which it tells apart by their content."""

import json
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from thingraph.annotations.brat import read_brat
from thingraph.annotations.columns import read_tagged
from thingraph.annotations.conllu import is_conllu
from thingraph.annotations.docred import read_docred
from thingraph.annotations.label_studio import read_tasks
from thingraph.annotations.notes import Notes
from thingraph.annotations.pairs import read_core, read_fewrel, read_opennre, read_tacred
from thingraph.annotations.records import Given, GivenEntity, GivenMention, Record, checked, shaped
from thingraph.annotations.semeval import is_semeval, read_semeval_records
from thingraph.annotations.span_lists import read_crossre, read_knowledgenet
from thingraph.annotations.tokens import numbered_lines
from thingraph.annotations.treebank_records import read_treebank
from thingraph.errors import InputError
from thingraph.reading.decoding import read_text

FilePath = str | os.PathLike[str]
# JSON values, each with its place.
_Items = Sequence[tuple[str, object]]


class LabelledFile(NamedTuple):
    """Records that were labelled by one standard. A folder of brat files counts as one file."""

    path: Path
    records: list[Record]
    # These hold for the whole file, also where `records` is a part of it.
    predicates: frozenset[str]
    has_coreference: bool

    @classmethod
    def of(cls, path: Path, records: list[Record]) -> LabelledFile:
        documents = [record.document for record in records]
        predicates = frozenset(each.predicate for document in documents for each in document.relations)
        return cls(path, records, predicates, any(e.mentions[1:] for d in documents for e in d.entities))


def as_paths(files: FilePath | Iterable[FilePath]) -> list[Path]:
    return [Path(files)] if isinstance(files, str | os.PathLike) else list(map(Path, files))


def read_labelled(files: FilePath | Iterable[FilePath], *, skip_faults: bool = False) -> list[LabelledFile]:
    """Logs every remark and fault. Faults then raise an `InputError`, unless they are to be skipped."""
    notes = Notes()
    brat: dict[Path, dict[Path, None]] = {}
    labelled = []
    for path in (file for given in as_paths(files) for file in _files(given)):
        if path.suffix in (".ann", ".txt") and path.with_suffix(".ann").exists():
            brat.setdefault(path.parent, {})[path.with_suffix(".ann")] = None
        else:
            labelled.append(LabelledFile.of(path, list(_records(path, notes))))
    for folder, paths in brat.items():
        labelled.append(LabelledFile.of(folder, [read_brat(path, notes) for path in paths]))
    notes.report(skip_faults=skip_faults)
    return labelled


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    found = sorted(each for each in path.rglob("*") if each.is_file() and not each.name.startswith("."))
    if not found:
        raise InputError(f"{path}: the folder is empty")
    return [each for each in found if each.suffix == ".ann"] or found


def _read_documents(items: _Items, notes: Notes) -> Iterator[Record]:
    for number, (place, item) in enumerate(items, 1):
        for given in shaped(item, Given, place, notes):
            if isinstance(item, dict) and (unread := item.keys() - Given.__struct_fields__):
                notes.remark(place, "records with fields that are not read", ", ".join(sorted(unread)))
            yield Record(checked(given, number, place, notes), place)


# Each format, by a key that only its records have.
_JSON_READERS: dict[str, Callable[[_Items, Notes], Iterator[Record]]] = {
    "vertexSet": read_docred,
    "subj_start": read_tacred,
    "e1_start": read_core,
    "h": read_opennre,
    "exhaustivelyAnnotatedProperties": read_knowledgenet,
    "ner": read_crossre,
    "entities": _read_documents,
    "words": _read_documents,
    "data": read_tasks,
}


def _records(path: Path, notes: Notes) -> Iterator[Record]:
    content, origin = read_text(path), str(path)
    opening = "".join(content[:1000].split())[:2]
    if not opening:
        raise InputError(f"{origin}: is empty")
    if opening in ('{"', "[{", "[]", "{}") or {".json", ".jsonl"} & {*map(str.lower, path.suffixes)}:
        return _json_records(_json_items(content, origin, notes), origin, notes)
    if is_conllu(content):
        return read_treebank(content, origin, notes)
    return (read_semeval_records if is_semeval(content) else _tagged_records)(content, origin, notes)


def _json_items(content: str, origin: str, notes: Notes) -> _Items:
    """The items of an array, or the lines of JSON Lines."""
    try:
        whole = json.loads(content)
    except (ValueError, RecursionError) as error:
        if re.match(r"\s*(\[|\{ *[\r\n])", content):
            raise InputError(f"{origin}: not JSON: {error}") from error
    else:
        if isinstance(whole, list):
            return [(f"{origin}, record {number}", item) for number, item in enumerate(whole, 1)]
        return [(f"{origin}, line 1", whole)]
    items = []
    for number, line in numbered_lines(content):
        try:
            if line.strip():
                items.append((f"{origin}, line {number}", json.loads(line)))
        except (ValueError, RecursionError) as error:
            notes.fault(f"{origin}, line {number}", f"not JSON: {getattr(error, 'msg', error)}")
    return items


def _json_records(items: _Items, origin: str, notes: Notes) -> Iterator[Record]:
    objects = [item for _, item in items if isinstance(item, dict)]
    keys = {key for item in objects for key in item}
    for key, read in _JSON_READERS.items():
        if key in keys:
            return read(items, notes)
    groups = objects[0] if len(objects) == 1 else {}
    if groups and all(isinstance(group, list) for group in groups.values()):
        items = [
            (
                f"{origin}, {label} record {number}",
                item | {"relation": label} if isinstance(item, dict) else item,
            )
            for label, group in groups.items()
            for number, item in enumerate(group, 1)
        ]
        return read_fewrel(items, notes)
    if "annotation_id" in keys:
        raise InputError(f"{origin}: Label Studio's JSON-MIN leaves out relations: export as JSON")
    if not objects and notes.faults:
        return iter(())
    found = f"its keys are {', '.join(sorted(keys)[:8])}" if keys else "it has no records"
    raise InputError(f"{origin}: not labelled data in a known format: {found}")


def _tagged_records(content: str, origin: str, notes: Notes) -> Iterator[Record]:
    for number, sentence in enumerate(read_tagged(content, origin), 1):
        text, names = sentence.joined()
        entities = [
            GivenEntity(f"e{index}", label, [GivenMention(span.start, span.end)])
            for index, (span, label) in enumerate(names, 1)
        ]
        place = f"{origin}, line {sentence.line}"
        yield Record(checked(Given(text, entities), number, place, notes), place)
