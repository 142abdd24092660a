import itertools

import numpy as np
import pytest

from thingraph.extraction.mentions import BEGIN, INSIDE, LAST, OUTSIDE, TAG_COUNT, best_tags


def is_well_formed(tags):
    open_kind = None
    for tag in tags:
        kind, place = divmod(tag, 4)
        if open_kind != (kind if place in (INSIDE, LAST) else None):
            return False
        open_kind = kind if tag != OUTSIDE and place in (BEGIN, INSIDE) else None
    return open_kind is None


@pytest.mark.parametrize("seed", range(10))
def test_the_decoder_agrees_with_brute_force(seed):
    scores = np.log(np.random.default_rng(seed).dirichlet(np.ones(TAG_COUNT), 3)).astype(np.float32)
    sequences = filter(is_well_formed, itertools.product(range(TAG_COUNT), repeat=3))
    best = max(sequences, key=lambda tags: scores[range(3), tags].sum())
    assert tuple(best_tags(scores, np.array([0, 3]))) == best
