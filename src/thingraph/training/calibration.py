"""Rescales a network's fact scores so that they are the share of such facts that are right (Platt 1999)."""

from collections.abc import Sequence

import torch
from torch.nn import functional

from thingraph.evaluation.facts import Verdict
from thingraph.ontology.predicates import SEMEVAL_PREDICATES
from thingraph.training.network.joint import JointNetwork

LOWEST_SCORE = 0.2
# Scores are rounded to three decimals.
_ROUNDING = 5e-4


def calibrate(network: JointNetwork, verdicts: Sequence[Verdict]) -> tuple[float, float]:
    """Fits a gain and a shift of the logits to held-out facts, folds them in, and gives them.

    Facts between nouns are left alone. They must clear a bar of their own, so their scores are a biased few.
    """
    verdicts = [each for each in verdicts if each.predicate not in SEMEVAL_PREDICATES.values()]
    logits = torch.tensor([each.score for each in verdicts]).logit(_ROUNDING)
    outcomes = torch.tensor([float(each.is_right) for each in verdicts])
    line = torch.tensor([1.0, 0.0], requires_grad=True)
    optimizer = torch.optim.LBFGS([line], line_search_fn="strong_wolfe")

    def loss() -> float:
        optimizer.zero_grad()
        value = functional.binary_cross_entropy_with_logits(line[0] * logits + line[1], outcomes)
        torch.autograd.backward(value)
        return value.item()

    if 0 < outcomes.mean() < 1:
        optimizer.step(loss)  # type: ignore[no-untyped-call]
    gain, shift = line.tolist()
    facts = network.pair_head.facts
    rows = [each.name not in SEMEVAL_PREDICATES.values() for each in network.config.predicates] * 2
    with torch.no_grad():
        facts.weight[rows] *= gain
        facts.bias[rows] = facts.bias[rows] * gain + shift
    return gain, shift
