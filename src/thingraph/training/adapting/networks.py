"""Turns a model folder's int8 weights back into a network that can learn, with room for new terms."""

import copy
from pathlib import Path

import torch
from msgspec.structs import replace
from safetensors.torch import load_file
from torch import Tensor

from thingraph.extraction.model_folder import WEIGHTS_FILE, read_config
from thingraph.ontology.vocabulary import Vocabulary
from thingraph.training.network.joint import JointNetwork

_NEVER = -30.0
_NEW_FACT_PRIOR = -4.0
_BELOW_PARENT = 2.0


def restored(folder: Path, vocabulary: Vocabulary) -> JointNetwork:
    """The folder's model with a vocabulary that extends its own. It never gives a new term."""
    config = read_config(folder)
    state = load_file(folder / WEIGHTS_FILE)
    for name in [name.removesuffix(".scale") for name in state if name.endswith(".scale")]:
        weight = state[f"{name}.weight"].float() * state.pop(f"{name}.scale")
        state[f"{name}.weight"] = weight if name == "encoder.pieces" else weight.T

    def extended(table: Tensor, groups: int, size: int, filling: float) -> Tensor:
        table = torch.unflatten(table, 0, (groups, -1))
        added = table.new_full((groups, size - table.shape[1], *table.shape[2:]), filling)
        return torch.cat([table, added], dim=1).flatten(0, 1)

    # Facts have a row for each direction.
    for layer, groups, terms in (
        ("mention_head.types", 1, vocabulary.types),
        ("pair_head.facts", 2, vocabulary.predicates),
    ):
        for part, filling in (("weight", 0.0), ("bias", _NEVER)):
            state[f"{layer}.{part}"] = extended(state[f"{layer}.{part}"], groups, len(terms), filling)
    network = JointNetwork(replace(config, types=vocabulary.parents, predicates=vocabulary.predicates))
    network.load_state_dict(state)
    return network.eval()


@torch.no_grad()
def learner(teacher: JointNetwork, known: Vocabulary) -> JointNetwork:
    """A copy in which a new type starts just behind its parent, and a new predicate as unlikely."""
    network = copy.deepcopy(teacher)
    types = network.mention_head.types
    for index, (name, parent) in enumerate(network.config.types.items()):
        if name not in known.type_index and parent:
            types.weight[index] = types.weight[known.type_index[parent]]
            types.bias[index] = types.bias[known.type_index[parent]] - _BELOW_PARENT
    fact_biases(network)[:, len(known.predicates) :] = _NEW_FACT_PRIOR
    return network


def fact_biases(network: JointNetwork) -> Tensor:
    """A view, [directions, predicates]."""
    return network.pair_head.facts.bias.detach().view(2, -1)
