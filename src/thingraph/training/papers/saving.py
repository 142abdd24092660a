"""Writes a paper's trained network as a model folder."""

import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec
import torch
from torch import nn

from thingraph.arrays import Ints
from thingraph.extraction.model_folder import write_config
from thingraph.papers.folder import NETWORK_FILE, PAPER_FILES, WORDS_FILE, PaperConfig

_OPSET = 20
_CARD_FILE = "README.md"


def save_model(
    folder: Path,
    graph: nn.Module,
    inputs: Mapping[str, tuple[Ints, int | None]],
    *,
    config: PaperConfig,
    words: Sequence[str],
    card: str,
) -> None:
    """Each input has an example for one sentence, and the axis along which sentences differ."""
    folder.mkdir(parents=True, exist_ok=True)
    # The newer exporter fixes an LSTM's length at the example's. This one warns that it is the older.
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            graph.eval(),
            tuple(torch.tensor(example) for example, _ in inputs.values()),
            folder / NETWORK_FILE,
            input_names=list(inputs),
            dynamic_axes={name: [axis] for name, (_, axis) in inputs.items() if axis is not None},
            opset_version=_OPSET,
            dynamo=False,
        )
    (folder / WORDS_FILE).write_bytes(msgspec.json.encode(words))
    (folder / _CARD_FILE).write_text(card, encoding="utf-8")
    write_config(folder, config, PAPER_FILES)
