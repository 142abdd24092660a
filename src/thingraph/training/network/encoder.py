"""A BERT encoder with an embedding of letter case added to its input."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from thingraph.extraction.batch import SHAPE_COUNT
from thingraph.extraction.model_folder import Architecture
from thingraph.training.network.int8 import ACTIVATED, SIGNED, Linear

POSITION_COUNT = 512
DROPOUT = 0.1


def linear(architecture: Architecture, inputs: int, outputs: int, *, activated: bool = False) -> Linear:
    bounds = ACTIVATED if activated else SIGNED
    return Linear(inputs, outputs, bounds if architecture.bounded else None)


def parts_of(joined: Tensor, count: int) -> list[Tensor]:
    """`chunk` along the last axis, in the form that exports without copying through a sequence."""
    if not torch.onnx.is_in_onnx_export():
        return list(joined.chunk(count, dim=-1))
    width = joined.shape[-1] // count
    return [joined[..., start : start + width] for start in range(0, count * width, width)]


class SharedDropout(nn.Dropout):
    """One mask for all the rows of a batch, since drawing random numbers is slow on a CPU."""

    def forward(self, input: Tensor) -> Tensor:
        return input * super().forward(torch.ones_like(input[0])) if self.training and self.p else input


class Layer(nn.Module):
    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        width = architecture.width
        self.attention_heads = architecture.attention_heads
        self.query_key_value = linear(architecture, width, 3 * width)
        self.attended = linear(architecture, width, width)
        self.attention_norm = nn.LayerNorm(width)
        self.expand = linear(architecture, width, architecture.inner_width)
        self.contract = linear(architecture, architecture.inner_width, width, activated=True)
        self.output_norm = nn.LayerNorm(width)
        self.dropout = SharedDropout(DROPOUT)
        # A student moves from 1, the pretrained GELU, to 0, a ReLU that costs nothing in int8.
        self.smoothness = 0.0 if architecture.bounded else 1.0

    def forward(self, states: Tensor, mask: Tensor | None, places: Tensor | None = None) -> Tensor:
        """With `places`, [rows, count], only their states are worked out."""
        attended = self._attend(self.query_key_value(states), mask)
        if places is not None:
            index = places[..., None].expand(-1, -1, states.shape[2])
            states, attended = states.gather(1, index), attended.gather(1, index)
        states = self.attention_norm(states + self.dropout(self.attended(attended)))
        transformed = self.contract(self._activate(self.expand(states)))
        output: Tensor = self.output_norm(states + self.dropout(transformed))
        return output

    def _activate(self, values: Tensor) -> Tensor:
        if self.smoothness in (0, 1):
            return functional.gelu(values) if self.smoothness else functional.relu(values, inplace=True)
        return torch.lerp(functional.relu(values), functional.gelu(values), self.smoothness)

    def _attend(self, projected: Tensor, mask: Tensor | None) -> Tensor:
        parts = parts_of(projected, 3)
        if torch.onnx.is_in_onnx_export():
            heads: dict[str, Any] = dict.fromkeys(("q_num_heads", "kv_num_heads"), self.attention_heads)
            return torch.onnx.ops.symbolic(
                "Attention", parts, heads, dtype=projected.dtype, shape=parts[0].shape
            )
        query, key, value = (
            torch.unflatten(part, -1, (self.attention_heads, -1)).transpose(1, 2) for part in parts
        )
        if query.is_cpu and query.dtype == torch.bfloat16 and mask is not None:
            # Here torch's fused kernel takes twice as long.
            scores = (query * query.shape[-1] ** -0.5 @ key.mT).add_(
                torch.where(mask, 0, -torch.inf).to(query.dtype)
            )
            attended = scores.softmax(dim=-1) @ value
        else:
            attended = functional.scaled_dot_product_attention(query, key, value, mask)
        return torch.flatten(attended.transpose(1, 2), 2)


class Encoder(nn.Module):
    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.pieces: nn.Module = nn.Embedding(architecture.piece_count, architecture.width)
        self.positions = nn.Embedding(POSITION_COUNT, architecture.width)
        self.shapes = nn.Embedding(SHAPE_COUNT, architecture.width)
        nn.init.zeros_(self.shapes.weight)
        self.norm = nn.LayerNorm(architecture.width)
        self.dropout = SharedDropout(DROPOUT)
        self.layers = nn.ModuleList(Layer(architecture) for _ in range(architecture.layer_count))
        self.lower_count = architecture.layer_count // 2

    def forward(self, ids: Tensor, shapes: Tensor, positions: Tensor) -> Tensor:
        """Pieces, [rows, length], to states, [rows, length, width], with one window in each row."""
        return self.upper(self.lower(ids, shapes, positions, None), None)

    def lower(self, ids: Tensor, shapes: Tensor, positions: Tensor, mask: Tensor | None) -> Tensor:
        """The half that adapting leaves as it is. The mask parts a row's windows."""
        return _through(
            self.layers[: self.lower_count], self.embed(self.pieces(ids), shapes, positions), mask
        )

    def embed(self, vectors: Tensor, shapes: Tensor, positions: Tensor) -> Tensor:
        states: Tensor = self.dropout(self.norm(vectors + self.shapes(shapes) + self.positions(positions)))
        return states

    def upper(self, states: Tensor, mask: Tensor | None) -> Tensor:
        return _through(self.layers[self.lower_count :], states, mask)


def _through(layers: nn.ModuleList, states: Tensor, mask: Tensor | None) -> Tensor:
    for layer in layers:
        states = layer(states, mask)
    return states
