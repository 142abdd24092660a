"""Writes a trained network as a model folder.

The weights stand once, in a safetensors file that torch can load again. The ONNX graphs point into it.
"""

import copy
import json
import logging
import warnings
from pathlib import Path
from typing import Any

import onnx
import torch
from onnx.external_data_helper import set_external_data
from safetensors.torch import save
from torch import Tensor, nn
from torch.export import Dim

from thingraph.extraction.links import CANDIDATE_COUNT
from thingraph.extraction.model_folder import (
    TOKENIZER_FILE,
    WEIGHTS_FILE,
    write_config,
)
from thingraph.extraction.pieces import Speller
from thingraph.training.network.int8 import Int8Embedding, Int8Linear, Linear
from thingraph.training.network.joint import JointNetwork

_OPSET = 23
_HEADER_SIZE_BYTES = 8
# Their length is free, as well as their number of rows.
_WINDOW_INPUTS = ("ids", "shapes", "sentences", "pieces")


class _WordGraph(nn.Module):
    def __init__(self, network: JointNetwork) -> None:
        super().__init__()
        self.encoder, self.word_head = network.encoder, network.word_head

    def forward(self, ids: Tensor, shapes: Tensor, sentences: Tensor) -> tuple[Tensor, ...]:
        row_count, length = ids.shape
        states = self.encoder(ids, shapes, torch.arange(length))
        tags, categories = self.word_head.label(states)
        heads = self.word_head.arcs(states, sentences).argmax(dim=2)
        flat_heads = (heads + torch.arange(row_count)[:, None] * length).flatten()
        dependencies = self.word_head.name_arcs(states.flatten(0, 1), flat_heads).argmax(dim=1)
        return states, tags.log_softmax(2), categories.softmax(2), heads, dependencies.view(row_count, length)


class _MentionGraph(nn.Module):
    def __init__(self, network: JointNetwork) -> None:
        super().__init__()
        self.mention_head = network.mention_head

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        states, anchors, types, links = self.mention_head(*inputs)
        return states, anchors, types.softmax(1), links.softmax(1)


class _PairGraph(nn.Module):
    def __init__(self, network: JointNetwork) -> None:
        super().__init__()
        self.pair_head = network.pair_head

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        return tuple(self.pair_head(*inputs))


class _MarkedGraph(nn.Module):
    def __init__(self, network: JointNetwork) -> None:
        super().__init__()
        assert network.marked_reader
        self.encoder, self.marked_reader = network.encoder, network.marked_reader

    def forward(self, pieces: Tensor, anchors: Tensor) -> Tensor:
        logits: Tensor = self.marked_reader(self.encoder.pieces, pieces, anchors)
        return logits


def export(network: JointNetwork, speller: Speller, folder: Path) -> None:
    # The exporter remarks on torchvision's absence, and on its own use of torch.
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    warnings.filterwarnings("ignore", ".*LeafSpec", FutureWarning)
    quantised = _quantised(network)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / WEIGHTS_FILE).write_bytes(save(quantised.state_dict()))
    speller.tokenizer.save(folder / TOKENIZER_FILE, pretty=False)

    def indices(*shape: int) -> Tensor:
        return torch.zeros(shape, dtype=torch.int64)

    architecture = network.config.architecture
    files = architecture.graph_files
    words = {"words": torch.zeros(11, architecture.width), "heads": indices(11)}
    slots = {"candidates": indices(7, CANDIDATE_COUNT), "features": indices(7, CANDIDATE_COUNT)}
    read = {"states": torch.zeros(7, architecture.head_width), "anchors": indices(7)}
    pairs = {"pairs": indices(9, 3), "near": indices(4, 2)}
    windows = {name: indices(3, 13) for name in ("ids", "shapes", "sentences")}
    _write_graph(_WordGraph(quantised), windows, folder / files["words"])
    _write_graph(
        _MentionGraph(quantised),
        words | {"mentions": indices(7, 5)} | slots,
        folder / files["mentions"],
    )
    _write_graph(
        _PairGraph(quantised),
        words | read | {"mentions": indices(7, 5)} | pairs,
        folder / files["pairs"],
    )
    if architecture.has_marked_reader:
        marked = {"pieces": indices(5, 13, 3), "anchors": indices(5, 2)}
        _write_graph(_MarkedGraph(quantised), marked, folder / files["marked"])

    write_config(folder, network.config, network.config.files)


def _quantised(network: JointNetwork) -> JointNetwork:
    network = copy.deepcopy(network).cpu().eval()
    for name, module in list(network.named_modules()):
        if isinstance(module, Linear):
            network.set_submodule(name, Int8Linear(module))
    assert isinstance(network.encoder.pieces, nn.Embedding)
    network.encoder.pieces = Int8Embedding(network.encoder.pieces)
    return network


def _write_graph(graph: nn.Module, inputs: dict[str, Tensor], path: Path) -> None:
    shapes: Any = torch.export.ShapesCollection()  # type: ignore[no-untyped-call]
    for name, tensor in inputs.items():
        shapes[tensor] = dict.fromkeys(range(2 if name in _WINDOW_INPUTS else 1), Dim.DYNAMIC)
    examples = tuple(inputs.values())
    program = torch.onnx.export(
        graph.eval(),
        examples,
        input_names=list(inputs),
        dynamic_shapes=shapes.dynamic_shapes(graph, examples),
        opset_version=_OPSET,
        # The optimizer would fold weights into new constants. ONNX Runtime optimizes on loading anyway.
        optimize=False,
        verbose=False,
    )
    assert program is not None
    model = program.model_proto
    _point_into_weights(model.graph, path.with_name(WEIGHTS_FILE))
    # The exporter's notes hold source paths of the machine that it ran on.
    for part in (
        model.graph,
        *model.graph.node,
        *model.graph.input,
        *model.graph.output,
        *model.graph.value_info,
    ):
        part.ClearField("metadata_props")
    path.write_bytes(model.SerializeToString())


def _point_into_weights(graph: onnx.GraphProto, weights: Path) -> None:
    with weights.open("rb") as file:
        header_size = int.from_bytes(file.read(_HEADER_SIZE_BYTES), "little")
        header = json.loads(file.read(header_size))
    for tensor in graph.initializer:
        if tensor.name in header:
            start, end = header[tensor.name]["data_offsets"]
            set_external_data(tensor, weights.name, _HEADER_SIZE_BYTES + header_size + start, end - start)
            tensor.ClearField("raw_data")
