"""The folder that `reproduce` fills. It keeps each finished experiment, so that a stopped run goes on."""

import logging
import shutil
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import msgspec

from thingraph.errors import InputError
from thingraph.writing.saving import write_chunks

logger = logging.getLogger(__name__)


_FORMAT_VERSION = 1


class Notebook:
    def __init__(self, folder: Path, conditions: dict[str, object]) -> None:
        """`conditions` is all that the results depend on. Results of other conditions are never mixed in."""
        self.folder = folder
        path = folder / "conditions.json"
        content = msgspec.json.encode({"format_version": _FORMAT_VERSION} | conditions)
        if path.exists() and path.read_bytes() != content:
            raise InputError(f"{folder}: holds a run under other conditions; name another --output")
        if not path.exists() and folder.exists() and any(folder.iterdir()):
            raise InputError(f"{folder}: holds other files; name another --output")
        (folder / "results").mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)

    def result[Result](self, name: str, kind: type[Result], experiment: Callable[[Path], Result]) -> Result:
        """An experiment is given a folder for its checkpoints, which lasts until it has finished."""
        path = self.folder / "results" / f"{name}.json"
        if not path.exists():
            logger.info("running %s", name)
            scratch = self.folder / "unfinished" / name
            scratch.mkdir(parents=True, exist_ok=True)
            write_chunks([msgspec.json.encode(experiment(scratch))], path)
            shutil.rmtree(scratch)
            if not any(scratch.parent.iterdir()):
                scratch.parent.rmdir()
        try:
            return msgspec.json.decode(path.read_bytes(), type=kind)
        except msgspec.DecodeError as error:
            raise InputError(f"{path}: damaged; delete it to run {name} again") from error

    def picture(self, name: str, svg: str) -> str:
        """Saves it, and gives the Markdown that shows it."""
        (self.folder / f"{name}.svg").write_text(svg, encoding="utf-8")
        return f"![{name}]({name}.svg)"

    def report(self, blocks: Iterable[str]) -> str:
        text = "\n\n".join(blocks) + "\n"
        (self.folder / "report.md").write_text(text, encoding="utf-8")
        return text


def table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """In Markdown. A float is a percentage, and gets one decimal."""
    cells = [
        [f"{cell:.1f}" if isinstance(cell, float) else str(cell).strip() for cell in row] for row in rows
    ]
    return "\n".join(f"| {' | '.join(row)} |" for row in (heading, ["---"] * len(heading), *cells))
