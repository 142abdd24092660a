"""A paper's model on disk: a versioned configuration, its words, and one ONNX graph with its weights."""

from pathlib import Path

import msgspec
from msgspec import Struct

from thingraph.extraction.model_folder import FORMAT_VERSION

SACNN_DEPRNN, BILSTM = "sacnn-deprnn", "bilstm"
NETWORK_FILE = "network.onnx"
WORDS_FILE = "words.json"
PAPER_FILES = (NETWORK_FILE, WORDS_FILE)


class PaperConfig(Struct, frozen=True, kw_only=True):
    format_version: int = FORMAT_VERSION
    architecture: str
    # In the order of the network's outputs.
    labels: tuple[str, ...]
    checksums: dict[str, int] = {}


def read_words(folder: Path) -> list[str]:
    """In the order of the network's table of word vectors."""
    return msgspec.json.decode((folder / WORDS_FILE).read_bytes(), type=list[str])
