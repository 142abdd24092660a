"""Writes results to standard output, or to a file or folder that appears whole or not at all."""

import gzip
import os
import shutil
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import chain, islice
from pathlib import Path

from thingraph.document import Document
from thingraph.errors import ThingraphError
from thingraph.reading.folders import STANDARD_INPUT
from thingraph.writing.formats import FORMATS, WORD_FORMATS, Format

Inputs = Collection[str | os.PathLike[str]]


def write(
    documents: Document | Iterable[Document], path: str | os.PathLike[str], format: str | None = None
) -> None:
    """Writes documents to `path`, whole or not at all. By default its extension picks the format.

    A file that one of the documents was read from is never overwritten.
    """
    path = Path(path)
    documents = iter([documents] if isinstance(documents, Document) else documents)
    first = list(islice(documents, 1))
    formats = WORD_FORMATS if first and first[0].words is not None else FORMATS
    name = format_name(formats, format, path, default="table")
    if name not in formats:
        raise ValueError(f"format must be one of {', '.join(formats)}, not {name!r}")
    sources: set[str] = set()

    def noting_sources() -> Iterator[Document]:
        for document in chain(first, documents):
            if document.source:
                sources.add(document.source.file)
            yield document

    write_documents(noting_sources(), formats[name], path, inputs=sources)


def format_name(formats: Mapping[str, Format], wanted: str | None, path: Path | None, *, default: str) -> str:
    if wanted or path is None or is_device(path):
        return wanted or default
    extension = Path(path.name.lower().removesuffix(".gz")).suffix
    for name, format in formats.items():
        if extension in format.extensions:
            return name
    known = ", ".join(extension for format in formats.values() for extension in format.extensions)
    raise ThingraphError(f"{path}: the extension names no format; use one of {known}, or give --format")


def is_device(path: Path) -> bool:
    """Whether it is something like /dev/null or a pipe, which is written to and never replaced."""
    is_stream = path.absolute().as_posix().startswith(("/dev/std", "/dev/fd/"))
    return is_stream or (path.exists() and not path.is_file() and not path.is_dir())


def workspace(path: Path) -> Path:
    """The hidden folder beside an output, which holds it until it is whole."""
    target = path.resolve()
    return target.parent / f".{target.name}.partial"


def write_documents(
    documents: Iterable[Document], format: Format, path: Path | None, *, inputs: Inputs = ()
) -> None:
    if format.write:
        write_chunks(format.write(documents), path, inputs=inputs)
        return
    if path is None or (path.exists() and not path.is_dir()):
        raise ThingraphError("this format is a folder of files: name a folder with -o")
    assert format.write_folder
    with whole_output(path, inputs=inputs) as draft:
        draft.mkdir()
        for name, chunk in format.write_folder(documents):
            # Opened anew each time, since a format may have more files than a process may hold open.
            with (draft / name).open("ab") as file:
                file.write(chunk)


def write_chunks(chunks: Iterable[bytes], path: Path | None, *, inputs: Inputs = ()) -> None:
    """A path that ends in .gz is gzipped."""
    if path is None:
        for chunk in chunks:
            sys.stdout.buffer.write(chunk)
            sys.stdout.buffer.flush()
    elif is_device(path):
        with path.open("ab") as device:
            device.writelines(chunks)
    elif path.is_dir():
        raise ThingraphError(f"{path}: is a folder, and this format is one file")
    else:
        is_packed = path.suffix.lower() == ".gz"
        with (
            whole_output(path, inputs=inputs) as draft,
            gzip.GzipFile(draft, "wb", compresslevel=6, mtime=0) if is_packed else draft.open("wb") as file,
        ):
            file.writelines(chunks)


@contextmanager
def whole_output(path: Path, *, inputs: Inputs = ()) -> Iterator[Path]:
    """A place at which to make a file or a folder, which is moved to `path` if no error is raised.

    In a folder that exists, files of the same names are replaced and the others stay.
    """
    from filelock import FileLock, Timeout

    target, folder = path.resolve(), workspace(path)
    _refuse_input(path, inputs)
    draft, lock_file = folder / "draft" / target.name, folder / "lock"
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
        lock = FileLock(lock_file, timeout=0).acquire()
    except Timeout:
        raise ThingraphError(f"{path}: another run is writing it") from None
    except OSError as error:
        raise ThingraphError(f"{path}: cannot be written: {error.strerror}") from error
    is_whole = False
    try:
        shutil.rmtree(draft.parent, ignore_errors=True)
        draft.parent.mkdir()
        yield draft
        _move(draft, target, inputs)
        is_whole = True
    except OSError as error:
        if error.filename and folder not in Path(error.filename).parents:
            raise
        raise ThingraphError(f"{path}: not written: {error.strerror or error}") from error
    finally:
        # After a failure, what a run has saved here for its next start stays.
        shutil.rmtree(folder if is_whole else draft.parent, ignore_errors=True)
        lock.lock.release()
        with suppress(OSError):
            lock_file.unlink(missing_ok=True)
            folder.rmdir()


def _move(draft: Path, target: Path, inputs: Inputs) -> None:
    files = [draft] if draft.is_file() else sorted(file for file in draft.rglob("*") if file.is_file())
    moves = [(file, target / file.relative_to(draft)) for file in files]
    for file, place in moves:
        _refuse_input(place, inputs)
        # Without this, a power cut could leave the new name on an empty file.
        with file.open("rb+") as written:
            os.fsync(written.fileno())
        if place.exists():
            shutil.copymode(place, file)
    for file, place in moves if target.is_dir() else [(draft, target)]:
        place.parent.mkdir(parents=True, exist_ok=True)
        file.replace(place)


def _refuse_input(path: Path, inputs: Inputs) -> None:
    if not path.exists():
        return
    status = path.stat()
    for name in inputs:
        with suppress(OSError):
            if os.path.samestat(status, os.stat(0 if name == STANDARD_INPUT else name)):  # noqa: PTH116
                raise ThingraphError(f"{path}: is also an input, and an input is never overwritten")
