"""A store's folder: its format version, its lock and its database."""

import json
import sqlite3
from pathlib import Path

import pyoxigraph

from thingraph.errors import ThingraphError

# Raise it when the RDF mapping, the layout or the rule for joining changes.
FORMAT_VERSION = 1

_MARKER, _LOCK, _DATABASE = "store.json", "lock", "graph"
_WAIT_SECONDS = 3


def open_folder(folder: Path, *, write: bool) -> tuple[pyoxigraph.Store, sqlite3.Connection]:
    """The database, and the lock to close after it."""
    try:
        if write:
            _create(folder)
        check_folder(folder)
        lock = _lock(folder, write)
        try:
            path = str(folder / _DATABASE)
            # What a killed bulk load had written but not yet taken in.
            for leftover in Path(path).glob("bulk-*.sst") if write else ():
                leftover.unlink()
            return (pyoxigraph.Store(path) if write else pyoxigraph.Store.read_only(path)), lock
        except BaseException:
            lock.close()
            raise
    except (OSError, RuntimeError, sqlite3.Error) as error:
        raise ThingraphError(f"{folder}: cannot open the store: {error}") from error


def check_folder(folder: Path) -> None:
    try:
        version = json.loads((folder / _MARKER).read_bytes())["format_version"]
    except FileNotFoundError, NotADirectoryError:
        raise ThingraphError(f"{folder}: no store is there; `thingraph index` makes one") from None
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise ThingraphError(f"{folder / _MARKER}: cannot read the store's format version") from error
    if version != FORMAT_VERSION:
        raise ThingraphError(
            f"{folder}: the store has format version {version}, and this thingraph reads {FORMAT_VERSION}; "
            "index the documents into a new folder"
        )


def _create(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    if (folder / _MARKER).exists():
        return
    if any(folder.iterdir()):
        raise ThingraphError(f"{folder}: holds other files; a new store needs a new or empty folder")
    (folder / _MARKER).write_text(json.dumps({"format_version": FORMAT_VERSION}) + "\n")


def _lock(folder: Path, write: bool) -> sqlite3.Connection:
    """Many readers or one writer, since reading a database that is being written is undefined.

    An empty SQLite file gives such a lock on every platform, and it ends with its process.
    """
    lock = sqlite3.connect(folder / _LOCK, timeout=_WAIT_SECONDS, check_same_thread=False)
    try:
        lock.execute("PRAGMA journal_mode = OFF")
        lock.execute("BEGIN EXCLUSIVE" if write else "BEGIN")
        lock.execute("SELECT * FROM sqlite_master")
    except sqlite3.OperationalError as error:
        lock.close()
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        state = "open elsewhere" if write else "being written"
        raise ThingraphError(f"{folder}: the store is {state}; try again when that has ended") from None
    return lock
