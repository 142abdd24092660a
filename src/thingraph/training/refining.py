"""A last stage for the mention and pair heads alone, in which they learn to keep to what a text states."""

import copy
from collections.abc import Callable, Sequence

import torch
from msgspec.structs import replace
from torch import Tensor

from thingraph.training import losses
from thingraph.training.batches import Batches, Drawable
from thingraph.training.examples import Example
from thingraph.training.joint_lesson import JointLesson, Rates
from thingraph.training.loop import autocast
from thingraph.training.network.joint import JointNetwork

# Each set's share of the words that are drawn.
SHARES = {
    "docred": 0.27, "judged": 0.2, "written": 0.15, "redocred": 0.14, "knowledgenet": 0.1, "gum": 0.03,
    "semeval": 0.02, "core": 0.015,
}  # fmt: skip
# These sets label a place with every ancestor that a reader could infer.
_INFERRING_SETS, _PLACE_PREDICATES = ("docred", "redocred"), ("containedInPlace", "location")
_KEEPING_WEIGHTS = {
    "teacher's facts": 2.0,
    "teacher's marked": 2.0,
    "teacher's types": 2.0,
    "teacher's links": 0.5,
}


def refining_drawables(name: str, drawables: Sequence[Drawable]) -> list[Drawable]:
    weight = SHARES[name] / sum(len(each.example.document.text.split()) for each in drawables)
    kept = _without_places if name in _INFERRING_SETS else lambda example: example
    return [each._replace(example=kept(each.example), weight=weight) for each in drawables]


def _without_places(example: Example) -> Example:
    document, coverage = example.document, example.coverage
    relations = tuple(each for each in document.relations if each.predicate not in _PLACE_PREDICATES)
    recall = {name: share for name, share in coverage.recall.items() if name not in _PLACE_PREDICATES}
    return replace(
        example, document=replace(document, relations=relations), coverage=replace(coverage, recall=recall)
    )


class RefiningLesson(JointLesson):
    """Types, links and the facts of nouns are held to the answers that the network gave before."""

    def __init__(
        self, network: JointNetwork, batches: Batches, *, rates: Rates, assess: Callable[[], dict[str, float]]
    ) -> None:
        super().__init__(network, batches, rates=rates, assess=assess)
        self._unchanged = copy.deepcopy(network).eval()

    def losses(self, batch: losses.TensorBatch) -> dict[str, Tensor]:
        with torch.no_grad(), autocast(self.network.device):
            words = self._unchanged.encode(batch.pieces)
            old = losses.run_heads(self._unchanged, words, batch.pieces, batch)
        logits = losses.run_heads(self.network, words, batch.pieces, batch)._replace(
            dependencies=old.dependencies
        )
        facts = torch.where(batch.facts.is_noun_pair[:, None, None], old.facts, logits.facts.detach())
        kept = losses.teacher_losses(logits, old._replace(facts=facts), batch)
        parts = losses.label_losses(logits, batch) | {
            name: weight * kept[name] for name, weight in _KEEPING_WEIGHTS.items()
        }
        return {name: loss / self.batches.batch_words for name, loss in parts.items()}
