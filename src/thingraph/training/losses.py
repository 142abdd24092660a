"""What training minimises: disagreement with partial labels, and with a teacher."""

from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from thingraph.training.loop import autocast
from thingraph.training.network.joint import JointNetwork, PackedPieces, WordLogits
from thingraph.training.network.word_head import IMPOSSIBLE, rows

# A `TrainingBatch` whose arrays have become tensors.
TensorBatch = Any

# The weight of one word, mention or pair in each sum.
_LABEL_WEIGHTS = {
    "tags": 1.5, "categories": 0.7, "arcs": 0.5, "dependencies": 0.3, "types": 2.0, "links": 2.0,
    "facts": 4.0, "past": 4.0, "marked": 8.0,
}  # fmt: skip
_TEACHER_WEIGHTS = {
    "tags": 1.5, "categories": 0.7, "arcs": 0.15, "dependencies": 0.1, "types": 1.5, "links": 1.0,
    "facts": 3.0, "past": 2.0, "marked": 1.0,
}  # fmt: skip
_TEMPERATURE = 2.0
# Extraction takes a bag's best pair. This sharpens the soft maximum that stands in for it.
_BAG_SHARPNESS = 2.0


class Logits(NamedTuple):
    words: WordLogits
    places: Tensor
    dependencies: Tensor
    types: Tensor
    links: Tensor
    facts: Tensor
    past: Tensor
    marked: Tensor


def run(
    network: JointNetwork, pieces: PackedPieces, batch: TensorBatch, lower: Tensor | None = None
) -> Logits:
    with autocast(network.device):
        words = network.encode(pieces, lower)
    return run_heads(network, words, pieces, batch)


def run_heads(network: JointNetwork, words: WordLogits, pieces: PackedPieces, batch: TensorBatch) -> Logits:
    with autocast(network.device):
        gold_heads = batch.words.heads
        dependencies = network.word_head.name_arcs(
            words.states, torch.where(gold_heads >= 0, gold_heads, words.heads)
        )
        tree = words.states, words.heads
        states, anchors, types, links = network.mention_head(
            *tree, batch.mentions, batch.candidates, batch.link_features
        )
        facts, past, marked = network.pair_head(
            *tree, states, anchors, batch.mentions, batch.pairs, batch.near
        )
    facts = torch.where(batch.facts.usable[:, None], facts.float(), IMPOSSIBLE)
    return Logits(words, pieces.places, dependencies, types, links, facts, past.float(), marked)


def label_losses(logits: Logits, batch: TensorBatch) -> dict[str, Tensor]:
    heads = batch.words.heads
    losses = {
        "tags": _outside(logits.words.tags, batch.tags),
        "categories": _outside(logits.words.categories, batch.words.categories),
        "arcs": _arc_loss(logits, heads),
        "dependencies": _cross_entropy(
            logits.dependencies, torch.where(heads >= 0, batch.words.dependencies, -1)
        ),
        "types": _outside(logits.types, batch.types),
        "links": _outside(logits.links, batch.links),
        "marked": _outside(logits.marked, batch.facts.marked),
        **_bag_losses(logits, batch.facts),
    }
    return {name: _LABEL_WEIGHTS[name] * loss for name, loss in losses.items()}


def teacher_losses(logits: Logits, teacher: Logits, batch: TensorBatch) -> dict[str, Tensor]:
    unparsed = batch.words.heads < 0
    likeliest_fact = teacher.facts.flatten(1).amax(dim=1).sigmoid()
    losses = {
        "tags": _divergence(logits.words.tags, teacher.words.tags).sum(),
        "categories": _divergence(logits.words.categories, teacher.words.categories).sum(),
        "arcs": _arc_loss(logits, torch.where(unparsed, teacher.words.heads, -1)),
        "dependencies": _divergence(logits.dependencies, teacher.dependencies)
        @ (logits.words.heads == teacher.words.heads).float(),
        "types": _divergence(logits.types, teacher.types).sum(),
        "links": _divergence(logits.links, teacher.links).sum(),
        "facts": _binary_divergence(logits.facts, teacher.facts).sum(),
        "past": _binary_divergence(logits.past, teacher.past) @ likeliest_fact,
        "marked": _divergence(logits.marked, teacher.marked) @ batch.facts.is_noun_pair.float(),
    }
    return {f"teacher's {name}": _TEACHER_WEIGHTS[name] * loss for name, loss in losses.items()}


def _outside(logits: Tensor, allowed: Tensor) -> Tensor:
    """Minus the log probability of the allowed classes together."""
    logits = logits.float()
    return (logits.logsumexp(dim=1) - torch.where(allowed, logits, IMPOSSIBLE).logsumexp(dim=1)).sum()


def _cross_entropy(logits: Tensor, classes: Tensor) -> Tensor:
    return functional.cross_entropy(logits.float(), classes, ignore_index=-1, reduction="sum")


def _arc_loss(logits: Logits, heads: Tensor) -> Tensor:
    columns = logits.places[heads] % logits.words.arcs.shape[1]
    return _cross_entropy(logits.words.arcs, torch.where(heads >= 0, columns, -1))


def _bag_losses(logits: Logits, targets: TensorBatch) -> dict[str, Tensor]:
    bags, sharpened = targets.bags.flatten(), _BAG_SHARPNESS * logits.facts.flatten(0, 1)
    lowest = torch.full_like(targets.recall, _BAG_SHARPNESS * IMPOSSIBLE)
    peaks = lowest.scatter_reduce(0, bags[:, None].expand_as(sharpened), sharpened.detach(), "amax")
    totals = torch.zeros_like(peaks).index_add(0, bags, (sharpened - rows(peaks, bags)).exp())
    bag_logits = (peaks + totals.log()) / _BAG_SHARPNESS

    # A true fact goes unlabelled with probability 1 - recall: this is -log(1 - recall * sigmoid(logit)).
    missed = torch.log1p(-targets.recall).clamp(min=IMPOSSIBLE)
    unlabelled = functional.softplus(bag_logits) - functional.softplus(bag_logits + missed)
    wanted = torch.where(targets.fact_predicates, rows(bag_logits, targets.fact_bags), IMPOSSIBLE).logsumexp(
        dim=1
    )

    # As in extraction, the pairs that state a fact vote on whether it has ended.
    votes = logits.facts.detach().amax(dim=2).sigmoid() + 1e-4
    tallies = torch.stack([votes * logits.past[:, None], votes], dim=2).flatten(0, 1)
    past, total = rows(
        tallies.new_zeros(len(peaks), 2).index_add(0, bags, tallies), targets.fact_bags
    ).unbind(1)
    is_known = (targets.fact_past >= 0).float()
    return {
        "facts": unlabelled.sum() + functional.softplus(-wanted).sum(),
        "past": functional.binary_cross_entropy_with_logits(
            past / total, targets.fact_past, is_known, reduction="sum"
        ),
    }


def _divergence(logits: Tensor, teacher: Tensor) -> Tensor:
    own, target = ((each.float() / _TEMPERATURE).log_softmax(dim=1) for each in (logits, teacher))
    return _TEMPERATURE * (target.exp() * (target - own)).sum(dim=1)


def _binary_divergence(logits: Tensor, teacher: Tensor) -> Tensor:
    target = (teacher / _TEMPERATURE).sigmoid()
    return _TEMPERATURE * functional.binary_cross_entropy_with_logits(
        logits / _TEMPERATURE, target, reduction="none"
    )
