"""Lists the files that a user's inputs stand for."""

import os
import re
from collections.abc import Iterable, Iterator

from thingraph.errors import InputError

STANDARD_INPUT = "-"
# Hidden files, editors' locks and backups, and what file managers leave behind.
_CLUTTER = re.compile(r"\..*|~\$.*|.*~|__MACOSX|Thumbs\.db|desktop\.ini", re.IGNORECASE | re.DOTALL)


def list_files(
    inputs: Iterable[str | os.PathLike[str]], skipping: os.PathLike[str] | None = None
) -> Iterator[str | InputError]:
    """Each file once, with a folder's files in the order of their names."""
    seen = {os.path.realpath(skipping)} if skipping else set()
    for name in (os.fspath(each) for each in inputs):
        if name == STANDARD_INPUT:
            yield name
        else:
            yield from _walk(name, os.path.realpath(name), os.path.isdir(name), seen, is_named=True)  # noqa: PTH112


def _walk(
    name: str, real: str, is_folder: bool, seen: set[str], *, is_named: bool = False
) -> Iterator[str | InputError]:
    if real in seen:
        return
    seen.add(real)
    if not is_folder:
        yield name
        return
    try:
        entries = sorted(os.scandir(name), key=lambda entry: entry.name)
        entries = [entry for entry in entries if not _CLUTTER.fullmatch(entry.name)]
    except OSError as error:
        yield InputError(f"{name}: {error.strerror}")
        return
    if is_named and not entries:
        yield InputError(f"{name}: the folder is empty")
    for entry in entries:
        is_link = entry.is_symlink()
        entry_real = os.path.realpath(entry.path) if is_link else real + os.sep + entry.name
        if is_link and not os.path.exists(entry_real):  # noqa: PTH110
            yield InputError(f"{entry.path}: a link that leads nowhere")
        elif entry.is_dir() or entry.is_file():
            yield from _walk(entry.path, entry_real, entry.is_dir(), seen)
        else:
            yield InputError(f"{entry.path}: not a regular file")
