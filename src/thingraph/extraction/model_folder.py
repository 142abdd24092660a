"""A model on disk: a versioned configuration, a tokenizer, int8 weights and the graphs that run them."""

import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from thingraph.errors import ModelError
from thingraph.ontology.predicates import Predicate

DEFAULT_MODEL = Path(__file__).parents[1] / "model"
FORMAT_VERSION = 3
CONFIG_FILE = "config.json"
TOKENIZER_FILE = "tokenizer.json"
WEIGHTS_FILE = "weights.safetensors"

_CHUNK_BYTES = 1 << 20


class Architecture(Struct, frozen=True, kw_only=True):
    piece_count: int
    layer_count: int
    width: int
    inner_width: int
    attention_heads: int
    # Widths of the heads: of a mention or a pair, and of one word on a segment or path.
    head_width: int
    feature_width: int
    # Whether activations are held within the range that int8 covers. A teacher needs no such bound.
    bounded: bool
    # The inner width of the reader of marked pairs. Without that reader, the pair head reads them.
    marked_inner_width: int = 0

    @property
    def has_marked_reader(self) -> bool:
        return self.marked_inner_width > 0

    @property
    def graph_files(self) -> dict[str, str]:
        names = ("words", "mentions", "pairs", *["marked"] * self.has_marked_reader)
        return {name: f"{name}.onnx" for name in names}


class ModelConfig(Struct, frozen=True, kw_only=True):
    format_version: int = FORMAT_VERSION
    architecture: Architecture
    types: dict[str, str | None]
    predicates: tuple[Predicate, ...]
    checksums: dict[str, int] = {}

    @property
    def files(self) -> tuple[str, ...]:
        return TOKENIZER_FILE, WEIGHTS_FILE, *self.architecture.graph_files.values()


class _Heading(Struct):
    format_version: int
    architecture: Any = None
    checksums: dict[str, int] = {}


def checksum(path: Path) -> int:
    value = 0
    with path.open("rb") as file:
        while chunk := file.read(_CHUNK_BYTES):
            value = zlib.crc32(chunk, value)
    return value


def paper_architecture(folder: Path) -> str | None:
    """The name of the paper's architecture that the folder holds. None stands for the default one."""
    architecture = _heading(folder).architecture
    return architecture if isinstance(architecture, str) else None


def read_config(folder: Path) -> ModelConfig:
    if architecture := paper_architecture(folder):
        raise ModelError(f"{folder}: a {architecture} model, but this needs one of the default architecture")
    with _reading(folder):
        files = msgspec.json.decode((folder / CONFIG_FILE).read_bytes(), type=ModelConfig).files
    return checked_config(folder, ModelConfig, files)


def checked_config[Config: Struct](folder: Path, kind: type[Config], files: Iterable[str]) -> Config:
    """The folder's configuration, once its files are known to be whole."""
    checksums = _heading(folder).checksums
    with _reading(folder):
        for name in files:
            if checksum(folder / name) != checksums.get(name):
                raise ModelError(f"{folder / name}: damaged, it does not match the checksum in {CONFIG_FILE}")
        return msgspec.json.decode((folder / CONFIG_FILE).read_bytes(), type=kind)


def write_config(folder: Path, config: Struct, files: Iterable[str]) -> None:
    """Comes last, since it records the checksums of the other files."""
    config = msgspec.structs.replace(
        config, format_version=FORMAT_VERSION, checksums={name: checksum(folder / name) for name in files}
    )
    (folder / CONFIG_FILE).write_bytes(msgspec.json.format(msgspec.json.encode(config)) + b"\n")


def _heading(folder: Path) -> _Heading:
    if not folder.is_dir():
        raise ModelError(f"{folder}: no such model folder")
    with _reading(folder):
        heading = msgspec.json.decode((folder / CONFIG_FILE).read_bytes(), type=_Heading)
    if not 1 <= heading.format_version <= FORMAT_VERSION:
        raise ModelError(
            f"{folder}: model format {heading.format_version}, "
            f"but this thingraph reads formats 1 to {FORMAT_VERSION}"
        )
    return heading


@contextmanager
def _reading(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ModelError(f"{error.filename}: cannot read this part of the model: {error.strerror}") from error
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise ModelError(f"{folder / CONFIG_FILE}: not a model's configuration: {error}") from error
