"""Layers that train in floating point and export as int8.

Inputs are clamped to a fixed range while training, so the exported scales are constants that need no
calibration and never depend on a batch.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

Range = tuple[float, float]
SIGNED: Range = (-6.4, 6.35)
# After a ReLU. Rounding to this range is itself a ReLU, so the runtime drops that step.
ACTIVATED: Range = (0.0, 10.2)

# Seven bits: with eight, x86 processors without VNNI saturate their 16-bit sums.
_WEIGHT_LIMIT = 63
_EMBEDDING_LIMIT = 127


def _rounded(weight: Tensor, limit: int) -> tuple[Tensor, Tensor]:
    """Each row as integers, and its scale."""
    scale = weight.abs().amax(dim=1).clamp(min=1e-8) / limit
    return (weight / scale[:, None]).round().to(torch.int8), scale


def _grid(bounds: Range) -> tuple[float, int]:
    """The step between two unsigned bytes, and the byte that stands for zero."""
    low, high = bounds
    step = (high - low) / 255
    return step, round(-low / step)


class Linear(nn.Linear):
    def __init__(self, inputs: int, outputs: int, bounds: Range | None) -> None:
        super().__init__(inputs, outputs)
        self.bounds = bounds
        # While set, training sees inputs and weights as int8 will hold them.
        self.rounds = False

    def forward(self, input: Tensor) -> Tensor:
        weight: Tensor = self.weight
        if self.bounds and self.rounds:
            integers, scale = _rounded(weight.detach(), _WEIGHT_LIMIT)
            weight = weight + (integers * scale[:, None] - weight).detach()
            input = torch.fake_quantize_per_tensor_affine(input.float(), *_grid(self.bounds), 0, 255)
        elif self.bounds:
            low, high = self.bounds
            input = functional.hardtanh(input, low or -high, high)
        return functional.linear(input, weight, self.bias)


class Int8Linear(nn.Module):
    """A `Linear` as ONNX Runtime's integer matrix product. It can be exported, not run."""

    def __init__(self, trained: Linear) -> None:
        super().__init__()
        assert trained.bounds, "only a bounded network can be exported"
        self.step, self.zero = _grid(trained.bounds)
        integers, scale = _rounded(trained.weight.detach(), _WEIGHT_LIMIT)
        self.weight = nn.Buffer(integers.T.contiguous())
        self.scale = nn.Buffer(scale)
        self.bias = nn.Buffer(trained.bias.detach().clone())

    def forward(self, input: Tensor) -> Tensor:
        step, zero = torch.tensor(self.step), torch.tensor(self.zero, dtype=torch.uint8)
        integers = torch.onnx.ops.symbolic(
            "QuantizeLinear", (input, step, zero), dtype=torch.uint8, shape=input.shape
        )
        return torch.onnx.ops.symbolic(
            "com.microsoft::MatMulIntegerToFloat",
            (integers, self.weight, step, self.scale, zero, None, self.bias),
            dtype=torch.float32,
            shape=(*input.shape[:-1], len(self.bias)),
            version=1,
        )


class Int8Embedding(nn.Module):
    def __init__(self, trained: nn.Embedding) -> None:
        super().__init__()
        integers, scale = _rounded(trained.weight.detach(), _EMBEDDING_LIMIT)
        self.weight = nn.Buffer(integers)
        self.scale = nn.Buffer(scale[:, None])

    def forward(self, ids: Tensor) -> Tensor:
        return functional.embedding(ids, self.weight).float() * functional.embedding(ids, self.scale)
