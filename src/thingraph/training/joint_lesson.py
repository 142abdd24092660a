"""How the joint network learns: from partial labels, and from a teacher where it has one."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from thingraph.training import losses
from thingraph.training.batches import Batches
from thingraph.training.network.encoder import Layer
from thingraph.training.network.int8 import Linear
from thingraph.training.network.joint import JointNetwork

_WARM_UP_SHARE = 0.06
_SMOOTH_SHARE = 0.2
_ROUNDING_SHARE = 0.1
_WEIGHT_DECAY = 0.01


class Rates(NamedTuple):
    encoder: float
    heads: float
    # How much faster the layers that name types and predicates learn than the other heads.
    output_factor: float = 1.0


def adamw(*groups: Iterable[Tensor]) -> torch.optim.AdamW:
    return torch.optim.AdamW(
        [{"params": group} for group in groups],
        betas=(0.9, 0.98),
        eps=1e-6,
        weight_decay=_WEIGHT_DECAY,
        fused=True,
    )


def follow_schedule(
    network: nn.Module, optimizer: torch.optim.Optimizer, rates: Sequence[float], progress: float
) -> None:
    """Each group's rate rises, then falls to zero. The last steps train under int8's rounding."""
    share = min(progress / _WARM_UP_SHARE, (1 - progress) / (1 - _WARM_UP_SHARE))
    for group, rate in zip(optimizer.param_groups, rates, strict=True):
        group["lr"] = rate * share
    for module in network.modules():
        if isinstance(module, Linear):
            module.rounds = progress > 1 - _ROUNDING_SHARE


class JointLesson:
    def __init__(
        self,
        network: JointNetwork,
        batches: Batches,
        *,
        rates: Rates,
        assess: Callable[[], dict[str, float]],
        teacher: JointNetwork | None = None,
        starts_smooth: bool = False,
    ) -> None:
        """`starts_smooth` is for a bounded network that is fresh from a pretrained encoder."""
        self.network, self.batches, self.assess = network, batches, assess
        self._rates, self._teacher, self._starts_smooth = rates, teacher, starts_smooth
        shapes = network.encoder.shapes.weight
        pretrained = [parameter for parameter in network.encoder.parameters() if parameter is not shapes]
        outputs = [*network.mention_head.types.parameters(), *network.pair_head.facts.parameters()]
        heads = [
            parameter
            for name, parameter in network.named_parameters()
            if not name.startswith(("encoder.", "mention_head.types.", "pair_head.facts."))
        ]
        self.optimizer = adamw(pretrained, [*heads, shapes], outputs)

    def prepare(self, progress: float) -> None:
        encoder, heads, output_factor = self._rates
        follow_schedule(self.network, self.optimizer, (encoder, heads, heads * output_factor), progress)
        if self._starts_smooth:
            for layer in self.network.encoder.layers:
                assert isinstance(layer, Layer)
                layer.smoothness = max(0.0, 1 - progress / _SMOOTH_SHARE)

    def losses(self, batch: losses.TensorBatch) -> dict[str, Tensor]:
        logits = losses.run(self.network, batch.pieces, batch)
        parts = losses.label_losses(logits, batch)
        if self._teacher is not None:
            with torch.no_grad():
                taught = losses.run(self._teacher, batch.teacher_pieces[0], batch)
            parts |= losses.teacher_losses(logits, taught, batch)
        return {name: loss / self.batches.batch_words for name, loss in parts.items()}
