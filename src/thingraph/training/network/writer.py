"""GPT-2 (Radford et al. 2019), as far as is needed to go on with a text."""

import json

import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

from thingraph.training.network.pretrained import pretrained_file

_LIKELIEST_PIECES = 50


class Writer:
    def __init__(self, model: str, device: torch.device) -> None:
        settings = json.loads(pretrained_file(model, "config.json").read_bytes())
        self._layer_count, self._head_count = settings["n_layer"], settings["n_head"]
        self.end: int = settings["eos_token_id"]
        # GPT-2's logits are near -100, where bf16 could not tell them apart.
        dtype = torch.float16 if device.type == "cuda" else torch.float32
        weights = load_file(pretrained_file(model, "model.safetensors"))
        self._weights = {name: tensor.to(device, dtype) for name, tensor in weights.items()}

    @torch.inference_mode()
    def write(self, openings: Tensor, length: int) -> Tensor:
        """Samples on from [texts, pieces] to [texts, length]."""
        table, positions = self._weights["wte.weight"], self._weights["wpe.weight"]
        text_count, end = openings.shape
        ids = functional.pad(openings.to(table.device), (0, length - end))
        head_width = table.shape[1] // self._head_count
        memory = table.new_empty(self._layer_count, 2, text_count, self._head_count, length, head_width)
        # A matrix product is fast only where its sides are multiples of eight.
        padded_table = functional.pad(table, (0, 0, 0, -len(table) % 8))
        start = 0
        while end < length:
            states = table[ids[:, start:end]] + positions[start:end]
            for layer, seen in enumerate(memory[..., :end, :]):
                states = self._layer(f"h.{layer}", states, seen)
            logits = functional.linear(self._norm("ln_f", states[:, -1]), padded_table)
            best, choices = logits[:, : len(table)].topk(_LIKELIEST_PIECES, sorted=False)
            ids[:, end] = choices.gather(1, best.float().softmax(dim=1).multinomial(1))[:, 0]
            start, end = end, end + 1
        return ids

    def _layer(self, name: str, states: Tensor, seen: Tensor) -> Tensor:
        """`seen` holds the keys and values so far, with room at its end for those of `states`."""
        count = states.shape[1]
        projected = self._linear(f"{name}.attn.c_attn", self._norm(f"{name}.ln_1", states))
        parts = torch.unflatten(projected, 2, (3, self._head_count, -1)).permute(2, 0, 3, 1, 4)
        seen[..., -count:, :] = parts[1:]
        attended = functional.scaled_dot_product_attention(parts[0], seen[0], seen[1], is_causal=count > 1)
        states = states + self._linear(f"{name}.attn.c_proj", attended.transpose(1, 2).flatten(2))
        hidden = self._linear(f"{name}.mlp.c_fc", self._norm(f"{name}.ln_2", states))
        return states + self._linear(f"{name}.mlp.c_proj", functional.gelu(hidden, approximate="tanh"))

    def _linear(self, name: str, states: Tensor) -> Tensor:
        return functional.linear(states, self._weights[f"{name}.weight"].T, self._weights[f"{name}.bias"])

    def _norm(self, name: str, states: Tensor) -> Tensor:
        weight, bias = self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
        return functional.layer_norm(states, weight.shape, weight, bias)
