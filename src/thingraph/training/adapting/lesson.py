"""Learns from a user's labels, and from the unchanged model wherever they are silent."""

from collections.abc import Callable, Collection

import torch
from torch import Tensor

from thingraph.ontology.predicates import NOUN
from thingraph.ontology.vocabulary import Vocabulary
from thingraph.training import losses
from thingraph.training.batches import Batches
from thingraph.training.joint_lesson import JointLesson, Rates
from thingraph.training.loop import autocast
from thingraph.training.losses import Logits, TensorBatch
from thingraph.training.network.joint import JointNetwork
from thingraph.training.network.word_head import IMPOSSIBLE, rows

RATES = Rates(encoder=1.5e-4, heads=1e-3, output_factor=8)
# A batch holds few new facts, and the old model's every answer.
FACT_WEIGHT = 8.0
# Old answers agree on rehearsal long after they have changed elsewhere. The states behind them show it.
# A predicate needs them to move further than a type does.
_DRIFT_WEIGHT, _DRIFT_WEIGHT_WITH_FACTS = 25.0, 10.0


class AdaptingLesson(JointLesson):
    def __init__(
        self,
        network: JointNetwork,
        batches: Batches,
        *,
        teacher: JointNetwork,
        known: Vocabulary,
        labelled_predicates: Collection[str],
        assess: Callable[[], dict[str, float]],
    ) -> None:
        super().__init__(network, batches, rates=RATES, assess=assess)
        self._unchanged = teacher
        # Under dropout the network would differ from its teacher even where it has not changed.
        network.set_dropout(0.0)
        # [between nouns, predicate]: what the teacher was ever taught.
        self._taught = torch.zeros(2, len(network.config.predicates), dtype=torch.bool, device=network.device)
        for index, predicate in enumerate(known.predicates):
            for role in predicate.subjects:
                self._taught[int(role == NOUN), index] = True
        self._drift_weight = _DRIFT_WEIGHT_WITH_FACTS if labelled_predicates else _DRIFT_WEIGHT
        network.pair_head.requires_grad_(bool(labelled_predicates))
        is_kept = [each.name not in labelled_predicates for each in network.config.predicates]
        self._kept_rows = torch.tensor(is_kept * 2, device=network.device)
        self.optimizer.register_step_post_hook(lambda *_: self._restore_kept_rows())

    @torch.no_grad()
    def _restore_kept_rows(self) -> None:
        """At the rate that a new predicate needs, Adam would make the others' rows wander."""
        own, old = (each.pair_head.facts for each in (self.network, self._unchanged))
        own.weight[self._kept_rows] = old.weight[self._kept_rows]
        own.bias[self._kept_rows] = old.bias[self._kept_rows]

    def losses(self, batch: TensorBatch) -> dict[str, Tensor]:
        with torch.no_grad(), autocast(self.network.device):
            lower = self._unchanged.lower_states(batch.pieces)
        logits = losses.run(self.network, batch.pieces, batch, lower)
        with torch.no_grad():
            taught = self._corrected(losses.run(self._unchanged, batch.pieces, batch, lower), logits, batch)
        labels = losses.label_losses(logits, batch)
        labels["facts"] = labels["facts"] * FACT_WEIGHT
        drift = logits.words.states.float() - taught.words.states.float()
        parts = {
            "new labels": sum(labels.values()),
            "old labels": sum(losses.teacher_losses(logits, taught, batch).values()),
            "drift": self._drift_weight * drift.square().mean(dim=1).sum(),
        }
        return {name: torch.as_tensor(loss) / self.batches.batch_words for name, loss in parts.items()}

    def _corrected(self, old: Logits, own: Logits, batch: TensorBatch) -> Logits:
        """The teacher's answers among those that the labels allow. So Place does not unteach City."""

        def among(allowed: Tensor, logits: Tensor) -> Tensor:
            return torch.where(allowed, logits.float(), IMPOSSIBLE)

        facts = batch.facts
        is_labelled = (facts.recall > 0).float().index_add(0, facts.fact_bags, facts.fact_predicates.float())
        is_silent = rows(is_labelled, facts.bags) == 0
        # Where the teacher has nothing to say, the network is its own target, which costs nothing.
        old_facts = among(rows(self._taught, facts.is_noun_pair.long())[:, None], old.facts)
        return old._replace(
            words=old.words._replace(
                tags=among(batch.tags, old.words.tags),
                categories=among(batch.words.categories, old.words.categories),
            ),
            dependencies=torch.where(batch.words.heads[:, None] < 0, old.dependencies, own.dependencies),
            types=among(batch.types, old.types),
            links=among(batch.links, old.links),
            facts=torch.where(is_silent, old_facts, own.facts),
            marked=among(facts.marked, old.marked),
        )
