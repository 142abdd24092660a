"""`thingraph.convert`: labelled data or saved documents, in another format."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from thingraph.annotations.files import FilePath, as_paths, read_labelled
from thingraph.annotations.notes import Notes
from thingraph.annotations.records import Record
from thingraph.annotations.set_writers import write_conll, write_docred, write_opennre, write_semeval
from thingraph.writing.characters import well_formed
from thingraph.writing.formats import FORMATS, WORD_FORMATS, Format
from thingraph.writing.saving import format_name, write_chunks, write_documents

# These cannot hold all of a document, so they note what they leave out.
_SET_WRITERS: dict[str, Callable[[Iterable[Record], Notes], Iterator[bytes]]] = {
    "conll": write_conll,
    "docred": write_docred,
    "opennre": write_opennre,
    "semeval": write_semeval,
}
OUTPUT_FORMATS = FORMATS | {name: Format((".conll",) if name == "conll" else ()) for name in _SET_WRITERS}


def convert(
    files: FilePath | Iterable[FilePath],
    output: FilePath | None,
    format: str | None = None,
    *,
    namespace: str | None = None,
    skip_faults: bool = False,
) -> None:
    """Writes to `output`, whole or not at all, or with None to standard output. It needs no model."""
    paths, path = as_paths(files), None if output is None else Path(output)
    name = format_name(OUTPUT_FORMATS, format, path, default="jsonl")
    if name not in OUTPUT_FORMATS:
        raise ValueError(f"format must be one of {', '.join(OUTPUT_FORMATS)}, not {name!r}")
    labelled, notes = read_labelled(paths, skip_faults=skip_faults), Notes()
    records = [record for file in labelled for record in file.records]
    inputs = [*paths, *(file.path for file in labelled)]
    has_only_words = all(each.document.words and not each.document.entities for each in records)
    formats = FORMATS | WORD_FORMATS if has_only_words else FORMATS
    if name != "jsonl" and not (has_only_words and name in WORD_FORMATS):
        for record in records:
            if record.document.words:
                notes.remark(record.place, f"documents whose labelled words {name} does not hold")
    if name in _SET_WRITERS:
        records = [Record(well_formed(each.document), each.place, each.is_pair) for each in records]
        write_chunks(_SET_WRITERS[name](records, notes), path, inputs=inputs)
    else:
        documents = (record.document for record in records)
        write_documents(documents, formats[name].in_namespace(namespace), path, inputs=inputs)
    notes.report()
