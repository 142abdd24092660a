"""The training loop: seeded, resumable, and reporting development scores as it goes."""

import logging
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor
from torch.utils import _pytree
from torch.utils.data import DataLoader

from thingraph.extraction.workers import allowed_cores
from thingraph.training import losses
from thingraph.training.batches import Batches
from thingraph.training.network.int8 import Linear
from thingraph.training.network.joint import JointNetwork

logger = logging.getLogger(__name__)

_WARM_UP_SHARE = 0.06
_ROUNDING_SHARE = 0.1
_WEIGHT_DECAY = 0.01
_CHECKPOINT_SECONDS = 120


class Schedule(NamedTuple):
    steps: int
    batch_words: int
    encoder_rate: float
    head_rate: float
    reports: int


def train(
    network: JointNetwork,
    batches: Batches,
    schedule: Schedule,
    *,
    checkpoint: Path,
    report: Callable[[JointNetwork], str],
    seed: int,
    teacher: JointNetwork | None = None,
) -> None:
    """Trains from the checkpoint, if there is one, to the schedule's end, and leaves the network in eval mode."""
    on_gpu = network.device.type == "cuda"
    optimizer = _optimizer(network)
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location=network.device, weights_only=True)
        network.load_state_dict(saved["network"])
        optimizer.load_state_dict(saved["optimizer"])
        done = saved["done"]
    steps = range(done, schedule.steps)
    workers = allowed_cores() - 2 if on_gpu else 0
    loader = DataLoader(batches, batch_size=None, sampler=steps, num_workers=max(workers, 0), pin_memory=on_gpu)
    totals: defaultdict[str, Tensor | float] = defaultdict(float)
    started = saved_at = time.monotonic()
    network.train()
    for step, batch in zip(steps, loader, strict=True):
        torch.manual_seed(seed * schedule.steps + step)
        _follow_schedule(network, optimizer, schedule, (step + 0.5) / schedule.steps)
        batch = _pytree.tree_map(lambda tensor: tensor.to(network.device, non_blocking=True), batch)
        logits = losses.run(network, batch.pieces, batch)
        parts = losses.label_losses(logits, batch)
        if teacher:
            with torch.no_grad():
                taught = losses.run(teacher, batch.teacher_pieces[0], batch)
            parts |= losses.teacher_losses(logits, taught, batch)
        optimizer.zero_grad()
        torch.autograd.backward(torch.stack(list(parts.values())).sum() / schedule.batch_words)
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
        for name, loss in parts.items():
            totals[name] += loss.detach()

        done = step + 1
        if done * schedule.reports // schedule.steps > step * schedule.reports // schedule.steps:
            words = schedule.steps / schedule.reports * schedule.batch_words
            summary = ", ".join(f"{name} {float(total) / words:.3f}" for name, total in totals.items())
            logger.info("step %d of %d, %.0f s: %s", done, schedule.steps, time.monotonic() - started, summary)
            logger.info("  development: %s", report(network.eval()))
            totals.clear()
            network.train()
        if done == schedule.steps or time.monotonic() - saved_at > _CHECKPOINT_SECONDS:
            partial = checkpoint.with_suffix(".partial")
            torch.save({"network": network.state_dict(), "optimizer": optimizer.state_dict(), "done": done}, partial)
            partial.replace(checkpoint)
            saved_at = time.monotonic()
    network.eval()


def _optimizer(network: JointNetwork) -> torch.optim.AdamW:
    encoder = list(network.encoder.parameters())
    shapes = network.encoder.shapes.weight
    pretrained = [parameter for parameter in encoder if parameter is not shapes]
    heads = [parameter for name, parameter in network.named_parameters() if not name.startswith("encoder.")]
    groups = [{"params": pretrained}, {"params": [*heads, shapes]}]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), eps=1e-6, weight_decay=_WEIGHT_DECAY, fused=True)


def _follow_schedule(network: JointNetwork, optimizer: torch.optim.AdamW, schedule: Schedule, progress: float) -> None:
    """The rate rises, then falls to zero. The last steps train under int8's rounding."""
    share = min(progress / _WARM_UP_SHARE, (1 - progress) / (1 - _WARM_UP_SHARE))
    for group, rate in zip(optimizer.param_groups, (schedule.encoder_rate, schedule.head_rate), strict=True):
        group["lr"] = rate * share
    for module in network.modules():
        if isinstance(module, Linear):
            module.rounds = progress > 1 - _ROUNDING_SHARE
