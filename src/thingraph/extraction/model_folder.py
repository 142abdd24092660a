"""A model on disk: a versioned configuration, a tokenizer, int8 weights and the graphs that run them."""

import zlib
from pathlib import Path

import msgspec
from msgspec import Struct

from thingraph.errors import ModelError
from thingraph.ontology.predicates import Predicate

DEFAULT_MODEL = Path(__file__).parents[1] / "model"
FORMAT_VERSION = 1
CONFIG_FILE = "config.json"
TOKENIZER_FILE = "tokenizer.json"
WEIGHTS_FILE = "weights.safetensors"
GRAPH_FILES = {"words": "words.onnx", "mentions": "mentions.onnx", "pairs": "pairs.onnx"}
CHECKED_FILES = (TOKENIZER_FILE, WEIGHTS_FILE, *GRAPH_FILES.values())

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


class ModelConfig(Struct, frozen=True, kw_only=True):
    format_version: int = FORMAT_VERSION
    architecture: Architecture
    types: dict[str, str | None]
    predicates: tuple[Predicate, ...]
    checksums: dict[str, int] = {}


class _Versioned(Struct):
    format_version: int


def checksum(path: Path) -> int:
    value = 0
    with path.open("rb") as file:
        while chunk := file.read(_CHUNK_BYTES):
            value = zlib.crc32(chunk, value)
    return value


def read_config(folder: Path) -> ModelConfig:
    """The folder's configuration, once its files are known to be whole."""
    if not folder.is_dir():
        raise ModelError(f"{folder}: no such model folder")
    try:
        content = (folder / CONFIG_FILE).read_bytes()
        version = msgspec.json.decode(content, type=_Versioned).format_version
        if version != FORMAT_VERSION:
            raise ModelError(
                f"{folder}: model format {version}, but this thingraph reads format {FORMAT_VERSION}"
            )
        config = msgspec.json.decode(content, type=ModelConfig)
        for name in CHECKED_FILES:
            if checksum(folder / name) != config.checksums.get(name):
                raise ModelError(f"{folder / name}: damaged, it does not match the checksum in {CONFIG_FILE}")
    except OSError as error:
        raise ModelError(f"{error.filename}: cannot read this part of the model: {error.strerror}") from error
    except msgspec.DecodeError as error:
        raise ModelError(f"{folder / CONFIG_FILE}: not a model's configuration: {error}") from error
    return config
