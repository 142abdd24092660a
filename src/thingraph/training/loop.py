"""The one training loop: seeded, resumable, and reporting development scores as it goes."""

import copy
import logging
import sys
import time
from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import torch
from torch import Tensor, nn
from torch.utils import _pytree
from torch.utils.data import DataLoader, Dataset

from thingraph.extraction.workers import allowed_cores

logger = logging.getLogger(__name__)

_CHECKPOINT_SECONDS = 120


class Assessment(NamedTuple):
    """A network's scores on development data. Early stopping follows the first."""

    step: int
    scores: dict[str, float]

    @property
    def score(self) -> float:
        return next(iter(self.scores.values()))


class Lesson(Protocol):
    """What one architecture brings to the loop."""

    @property
    def network(self) -> nn.Module: ...

    @property
    def optimizer(self) -> torch.optim.Optimizer: ...

    @property
    def batches(self) -> Dataset[Any]:
        """Indexed by step. A batch is any nesting of tuples, arrays and tensors."""

    def prepare(self, progress: float) -> None:
        """Sets what changes over the run, such as learning rates. `progress` runs from 0 to 1."""

    def losses(self, batch: Any) -> dict[str, Tensor]:
        """The parts of the loss, which are summed."""

    def assess(self) -> dict[str, float]: ...


class Schedule(NamedTuple):
    steps: int
    assessments: int
    # With it, the run ends after so many assessments without a gain, and keeps the best weights.
    patience: int | None = None
    gradient_limit: float | None = 1.0


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def autocast(device: torch.device) -> torch.autocast:
    """bf16 where the hardware has it. Elsewhere it is emulated, and far slower than float32."""
    on_gpu = device.type == "cuda"
    is_native = torch.cuda.is_bf16_supported(False) if on_gpu else torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(device.type, torch.bfloat16, enabled=is_native)


def train(lesson: Lesson, schedule: Schedule, *, checkpoint: Path, seed: int) -> list[Assessment]:
    """Trains from the checkpoint, if there is one, and leaves the network in eval mode."""
    network, optimizer = lesson.network, lesson.optimizer
    device = next(network.parameters()).device
    done, history, best = 0, list[Assessment](), None
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location=device, weights_only=True)
        network.load_state_dict(saved["network"])
        optimizer.load_state_dict(saved["optimizer"])
        done, history, best = saved["done"], [Assessment(*each) for each in saved["history"]], saved["best"]
        logger.info("going on from step %d of %d", done, schedule.steps)
    steps = range(done, schedule.steps)
    on_gpu = device.type == "cuda"
    # Workers are forked, so that they share the examples. Only Linux does that safely.
    workers = max(allowed_cores() - 2, 0) if on_gpu and steps and sys.platform == "linux" else 0
    loader = DataLoader(
        lesson.batches,
        batch_size=None,
        sampler=steps,
        num_workers=workers,
        collate_fn=_as_arrays,
        multiprocessing_context="fork" if workers else None,
    )
    totals: defaultdict[str, Tensor | float] = defaultdict(float)
    started = saved_at = time.monotonic()
    counted_from = done
    network.train()
    for step, batch in zip(steps, loader, strict=True):
        torch.manual_seed(seed * schedule.steps + step)
        lesson.prepare((step + 0.5) / schedule.steps)
        parts = lesson.losses(_as_tensors(batch, device))
        optimizer.zero_grad()
        torch.autograd.backward(torch.stack(list(parts.values())).sum())
        if schedule.gradient_limit:
            torch.nn.utils.clip_grad_norm_(network.parameters(), schedule.gradient_limit)
        optimizer.step()
        for name, loss in parts.items():
            totals[name] += loss.detach()

        done = step + 1
        if done * schedule.assessments // schedule.steps > step * schedule.assessments // schedule.steps:
            losses = ", ".join(
                f"{name} {float(sum) / (done - counted_from):.3f}" for name, sum in totals.items()
            )
            logger.info("step %d of %d, %.0f s: %s", done, schedule.steps, time.monotonic() - started, losses)
            totals.clear()
            counted_from = done
            history.append(_assess(lesson, done))
            since_best = len(history) - 1 - history.index(max(history, key=lambda each: each.score))
            if schedule.patience and since_best == 0:
                best = copy.deepcopy(network.state_dict())
            if since_best == schedule.patience != 0:
                done = schedule.steps
        # The last step is always assessed.
        if counted_from == step + 1 or time.monotonic() - saved_at > _CHECKPOINT_SECONDS:
            state = {"network": network.state_dict(), "optimizer": optimizer.state_dict(), "best": best}
            partial = checkpoint.with_suffix(".partial")
            torch.save(state | {"done": done, "history": [tuple(each) for each in history]}, partial)
            partial.replace(checkpoint)
            saved_at = time.monotonic()
        if done == schedule.steps:
            break
    if best:
        network.load_state_dict(best)
    network.eval()
    return history


def _as_arrays(batch: Any) -> Any:
    """Arrays leave a worker in one message. Each tensor would need shared memory of its own."""
    return _pytree.tree_map_only(Tensor, Tensor.numpy, batch)


def _as_tensors(batch: Any, device: torch.device) -> Any:
    def moved(array: Any) -> Tensor:
        tensor = torch.as_tensor(array)
        return tensor.pin_memory().to(device, non_blocking=True) if device.type == "cuda" else tensor

    return _pytree.tree_map(moved, batch)


def _assess(lesson: Lesson, step: int) -> Assessment:
    lesson.network.eval()
    scores = lesson.assess()
    lesson.network.train()
    logger.info("  development: %s", ", ".join(f"{name} {score:.1f}" for name, score in scores.items()))
    return Assessment(step, scores)
