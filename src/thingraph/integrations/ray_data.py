"""Extracts from many files on many machines with Ray Data. It needs the `ray` extra.

Files are cut into shards, whose names follow from the input alone. A shard appears whole, by a rename,
so Ray may run any step again after a failure and nothing is lost or written twice.
"""

import json
import os
import secrets
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple, cast

import msgspec

from thingraph.document import Document
from thingraph.errors import InputError, ThingraphError
from thingraph.extraction.extractor import DEFAULT_THRESHOLD
from thingraph.extraction.loading import load
from thingraph.extraction.model_folder import CONFIG_FILE, DEFAULT_MODEL, checksum
from thingraph.reading.folders import STANDARD_INPUT, list_files
from thingraph.reading.inputs import read_file
from thingraph.reading.records import Columns
from thingraph.writing.jsonl import write_jsonl

# About 160,000 words, or ten seconds of one core.
SHARD_CHARACTERS = 1_000_000
_RUN_FILE, _FINISHED_FILE = ".run.json", ".finished"
_RUN_VERSION = 1

_Row = dict[str, Any]


class Shard(NamedTuple):
    """One finished file of the output, with what could not be read in its part of the input."""

    name: str
    documents: int
    faults: list[str]


def extract_to_shards(
    inputs: Iterable[str | os.PathLike[str]],
    output: str | os.PathLike[str],
    *,
    model: str | os.PathLike[str] | None = None,
    threshold: float = DEFAULT_THRESHOLD,
    workers: int | None = None,
    text_column: str | None = None,
    id_column: str | None = None,
    shard_characters: int = SHARD_CHARACTERS,
    on_shard: Callable[[Shard], object] = lambda _: None,
) -> list[Shard]:
    """Writes JSON Lines shards that, in the order of their names, are what `extract` writes.

    Ray must be running. `workers` is the number of one-core workers, by default one for each of Ray's CPUs.
    """
    import ray.data

    if not ray.is_initialized():
        raise ThingraphError("Ray is not running: use `connect`, or call `ray.init` yourself")
    files, folder, columns = _input_files(inputs), Path(output).resolve(), Columns(text_column, id_column)
    if any(Path(file).resolve().is_relative_to(folder) for file in files):
        raise ThingraphError(f"{output}: holds input; shards need a folder outside it")
    model = None if model is None else Path(model).resolve()
    # A worker that cannot load the model would fail with pages of Ray's own messages.
    load(model, threshold=threshold)
    stamps = [(file, status.st_size, status.st_mtime_ns) for file in files for status in [Path(file).stat()]]
    weights = checksum((model or DEFAULT_MODEL) / CONFIG_FILE)
    _claim(folder, [stamps, columns, shard_characters, threshold, version("thingraph"), weights])

    workers = workers or max(1, int(ray.cluster_resources().get("CPU", 1)))
    rows = [{"number": number, "file": file} for number, file in enumerate(files)]
    dataset = ray.data.from_items(rows, override_num_blocks=min(len(rows), 8 * workers))
    # By default Ray would gather 128 MB of shards and hand them to one worker.
    dataset.context.target_max_block_size = shard_characters
    dataset.context.enable_progress_bars = False
    finished = dataset.flat_map(
        partial(_cut, columns=columns, shard_characters=shard_characters),
        # The workers hold every CPU, and reading is a hundredth of their work.
        num_cpus=0,
        compute=ray.data.TaskPoolStrategy(size=1 + workers // 16),
    ).map(
        _Worker,
        fn_constructor_args=(folder, model, threshold),
        num_cpus=1,
        compute=ray.data.ActorPoolStrategy(size=workers),
    )
    shards = []
    for batch in finished.iter_batches(batch_size=None, batch_format="pyarrow", prefetch_batches=0):
        for row in cast(Any, batch).to_pylist():
            shards.append(msgspec.json.decode(row["shard"], type=Shard))
            on_shard(shards[-1])
    for draft in folder.glob(".part-*"):
        draft.unlink()
    (folder / _FINISHED_FILE).touch()
    return sorted(shards)


def _input_files(inputs: Iterable[str | os.PathLike[str]]) -> list[str]:
    files = []
    for file in list_files(inputs):
        if isinstance(file, InputError):
            raise file
        if file == STANDARD_INPUT or not Path(file).is_file():
            raise InputError(f"{file}: not a file or a folder that workers could read")
        files.append(file)
    if not files:
        raise InputError("found no file to read")
    return files


def _claim(folder: Path, run: object) -> None:
    """Shards that are already there are kept only if they come from the same input and settings."""
    description = json.dumps({"format_version": _RUN_VERSION, "run": run})
    folder.mkdir(parents=True, exist_ok=True)
    if not any(folder.iterdir()):
        (folder / _RUN_FILE).write_text(description)
    elif not (folder / _RUN_FILE).exists() or (folder / _RUN_FILE).read_text() != description:
        raise ThingraphError(
            f"{folder}: holds other files, or shards of other input or settings; name another"
        )


def _cut(row: _Row, columns: Columns, shard_characters: int) -> Iterator[_Row]:
    """One file's texts, a shard at a time."""
    number, size = 0, 0
    documents: list[Document] = []
    faults: list[str] = []

    def shard() -> _Row:
        name = f"part-{row['number']:07}-{number:07}.jsonl"
        return {"texts": msgspec.json.encode((name, documents, faults))}

    for result in read_file(row["file"], columns, None):
        if size >= shard_characters:
            yield shard()
            number, size, documents, faults = number + 1, 0, [], []
        if isinstance(result, Document):
            documents.append(result)
            size += len(result.text) + 1
        else:
            faults.append(str(result))
    yield shard()


class _Worker:
    """It loads the model once."""

    def __init__(self, folder: Path, model: Path | None, threshold: float) -> None:
        self._folder, self._extractor = folder, load(model, threshold=threshold, jobs=1)

    def __call__(self, row: _Row) -> _Row:
        name, documents, faults = msgspec.json.decode(
            row["texts"], type=tuple[str, list[Document], list[str]]
        )
        path = self._folder / name
        if documents and not path.exists():
            # A worker that Ray has given up on may still be writing, so each try has its own draft.
            draft = self._folder / f".{name}.{secrets.token_hex(4)}"
            with draft.open("wb") as file:
                file.writelines(write_jsonl(self._extractor.extract_many(documents)))
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        return {"shard": msgspec.json.encode(Shard(name, len(documents), faults))}
