"""Narrows the feed-forward layers of a trained reader of marked pairs, which take most of its time."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from thingraph.document import MarkedPair
from thingraph.extraction.pieces import Speller
from thingraph.training.marked.lesson import taught_answers
from thingraph.training.network.joint import JointNetwork


@torch.no_grad()
def prune_marked_reader(
    network: JointNetwork, speller: Speller, sample: Sequence[MarkedPair], width: int
) -> None:
    """Keeps the units that add most to their layer's output on the sample."""
    assert network.marked_reader
    state = network.marked_reader.state_dict()
    layers = {
        module: name.removesuffix(".contract")
        for name, module in network.marked_reader.named_modules()
        if name.endswith(".contract")
    }
    energies = {name: torch.zeros_like(state[f"{name}.expand.bias"]) for name in layers.values()}

    def record(module: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        energies[layers[module]] += inputs[0].float().square().sum(dim=(0, 1))

    for module in layers:
        module.register_forward_pre_hook(record)
    taught_answers(network, speller, sample)
    for name, energy in energies.items():
        kept = (energy * state[f"{name}.contract.weight"].square().sum(dim=0)).topk(width).indices
        state[f"{name}.contract.weight"] = state[f"{name}.contract.weight"][:, kept]
        for part in ("weight", "bias"):
            state[f"{name}.expand.{part}"] = state[f"{name}.expand.{part}"][kept]
    network.new_marked_reader(width).load_state_dict(state)
