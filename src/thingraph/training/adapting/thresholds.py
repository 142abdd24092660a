"""Moves each new predicate's scores so that its best cut falls on the default threshold."""

from collections.abc import Sequence

import numpy as np

from thingraph.evaluation.facts import Verdict
from thingraph.extraction.extractor import DEFAULT_THRESHOLD

LOWEST_SCORE = 0.05
_SHIFTS = np.linspace(-2.5, 2.5, 51)
# With so many held-out facts, half of the best shift is trusted.
_HALF_TRUSTED = 10


def best_shift(verdicts: Sequence[Verdict], labelled: int) -> float:
    """What to add to one predicate's logits. `labelled` is the number of its held-out facts."""
    if not verdicts:
        return 0.0
    scores = np.clip([DEFAULT_THRESHOLD, *(each.score for each in verdicts)], 1e-3, 1 - 1e-3)
    cut, *logits = np.log(scores / (1 - scores))
    # A soft cut, so that no single fact decides where it falls.
    kept = 0.5 + 0.5 * np.tanh(np.array(logits) + _SHIFTS[:, None] - cut)
    f1 = 2 * (kept @ [each.is_right for each in verdicts]) / (kept.sum(axis=1) + labelled)
    best = _SHIFTS[np.argmax(f1 - 0.005 * np.abs(_SHIFTS))]
    return float(best * labelled / (labelled + _HALF_TRUSTED))
