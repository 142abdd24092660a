"""`thingraph index`."""

import argparse
import json
import logging
from collections.abc import Container, Iterable, Iterator
from functools import lru_cache
from hashlib import blake2b
from pathlib import Path

from msgspec.structs import replace

from thingraph.cli.job import Job
from thingraph.cli.options import add_input_options, add_model_options, load_model
from thingraph.cli.pipeline import result_settings
from thingraph.cli.progress import counted
from thingraph.document import Document
from thingraph.errors import InputError
from thingraph.reading.decoding import without_surrogates
from thingraph.reading.folders import STANDARD_INPUT
from thingraph.store import Store
from thingraph.store.folder import check_folder

_logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--store", type=Path, required=True, metavar="DIR", help="made if it is not there")
    parser.add_argument(
        "--remove",
        nargs="+",
        metavar="ID",
        help="take out these documents, or all that came from these files",
    )
    add_input_options(parser)
    add_model_options(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.remove:
        return _remove(arguments)
    base = arguments.store.resolve().parent
    job = Job(arguments, skipping=arguments.store)
    extractor = load_model(arguments)
    settings, held = json.dumps(result_settings(arguments)), 0
    text_of_id: dict[str, int] = {}

    def extract_new(documents: Iterable[Document]) -> Iterator[Document]:
        def is_new(document: Document) -> bool:
            nonlocal held
            is_held = store.holds(document, settings)
            held += is_held
            return not is_held

        named = _once_each((_with_lasting_id(document, base) for document in documents), text_of_id, job)
        return extractor.extract_many((each for each in named if is_new(each)), progress=job.progress.advance)

    with Store(arguments.store, write=True) as store:
        changes = store.add(job.results(extract_new), settings=settings)
        # After a fault, a part that is missing may only have been unreadable.
        gone = [] if job.faults else [*_parts_gone(store, job.files, base, text_of_id)]
        store.remove(*gone)
    added = counted(changes.added, "document")
    summary = f"{added} added, {changes.replaced:,} replaced, {held + changes.unchanged:,} unchanged"
    _logger.info("%s.", summary + f", {len(gone):,} removed" * bool(gone))
    return job.finish()


def _remove(arguments: argparse.Namespace) -> int:
    if arguments.inputs or arguments.text:
        raise InputError("--remove takes no input to add; run the two apart")
    check_folder(arguments.store)
    base = arguments.store.resolve().parent
    with Store(arguments.store, write=True) as store:
        ids = {
            each
            for name in map(without_surrogates, arguments.remove)
            for each in (name not in store and store.document_ids(file=_lasting_path(name, base))) or [name]
        }
        store.remove(*ids)
    _logger.info("%s removed.", counted(len(ids), "document"))
    return 0


def _with_lasting_id(document: Document, base: Path) -> Document:
    """An id replaces its namesake, so one that we made up must not depend on where or how the run began."""
    source = document.source
    is_made_up = source is None or _is_made_up(document.id, source.file)
    if source is None or source.file == STANDARD_INPUT:
        digest = blake2b(document.text.encode(), digest_size=8).hexdigest()
        return replace(document, id=f"text-{digest}" if is_made_up else document.id, source=None)
    file = _lasting_path(source.file, base)
    lasting_id = file + document.id.removeprefix(source.file) if is_made_up else document.id
    return replace(document, id=lasting_id, source=replace(source, file=file))


def _is_made_up(document_id: str, file: str) -> bool:
    return document_id == file or document_id.startswith((f"{file}#", f"{file}:"))


def _parts_gone(store: Store, files: Iterable[str], base: Path, seen: Container[str]) -> Iterator[str]:
    """The pages and numbered rows that these files no longer have. A row with an id of its own stays."""
    for file in {_lasting_path(name, base) for name in files}:
        for document_id in store.document_ids(file=file):
            if document_id not in seen and _is_made_up(document_id, file):
                yield document_id


@lru_cache(maxsize=1)
def _lasting_path(name: str, base: Path) -> str:
    """Relative to the folder that holds the store, so that the two can move together."""
    path = Path(name).resolve()
    return without_surrogates((path.relative_to(base) if path.is_relative_to(base) else path).as_posix())


def _once_each(documents: Iterable[Document], text_of_id: dict[str, int], job: Job) -> Iterator[Document]:
    """Two texts of one run that share an id would replace each other on every run."""
    for document in documents:
        if document.id not in text_of_id:
            text_of_id[document.id] = hash(document.text)
            yield document
        elif text_of_id[document.id] != hash(document.text):
            source = document.source
            place = f"{source.file}, row {source.row}" if source else "standard input"
            fault = f"an earlier text has the id {document.id!r}; make ids unique, or choose --id-column"
            job.report(InputError(f"{place}: not indexed: {fault}"))
