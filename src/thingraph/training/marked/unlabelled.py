"""Pairs for a teacher to label: likely ones from ordinary text, and labelled sentences with other nouns."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import batched
from random import Random

import numpy as np

from thingraph.document import MarkedPair, Span
from thingraph.extraction.batch import Batch
from thingraph.extraction.findings import Finder
from thingraph.extraction.mentions import NOMINAL
from thingraph.extraction.pairs import Pairs, nearby_pairs
from thingraph.extraction.windows import whole_passage
from thingraph.ontology.predicates import SEMEVAL_LABELS

_TEXTS_AT_ONCE = 32
_FARTHEST_WORDS = 9
_CONTEXT_CHARACTERS = 120
# Which of a sentence's two nouns come from another pair.
_SWAPS = {(True, True): 0.4, (True, False): 0.3, (False, True): 0.3}
# These teach what nouns say against their context, and supply Other.
_ANY_LABEL_SHARE = 0.25


def likely_pairs(finder: Finder, texts: Iterable[str]) -> Iterator[tuple[MarkedPair, float]]:
    """Nearby nouns, with the relation that the pair head finds likeliest and its probability."""
    for group in batched(texts, _TEXTS_AT_ONCE, strict=False):
        batch = Batch([whole_passage(text, finder.speller) for text in group])
        if (layer := finder.read_mentions(batch)) is None:
            continue
        mentions, is_noun = layer.mentions, layer.mentions.kind == NOMINAL
        left, right = nearby_pairs(mentions, np.zeros_like(is_noun), is_noun)
        is_close = mentions.last[right] - mentions.last[left] <= _FARTHEST_WORDS
        pairs = Pairs(left[is_close], right[is_close], int(is_close.sum()))
        if not pairs.near:
            continue
        tables = mentions.table(batch), *pairs.tables(mentions)
        odds = np.exp(finder.network.read_pairs(layer.words, layer.reading, *tables).marked)
        shares = odds[:, 1:] / odds.sum(axis=1, keepdims=True)
        # SemEval marks a phrase's last word, as a rule.
        words = np.stack(batch.offsets(), axis=1)[mentions.last].tolist()
        for one, other, row in zip(pairs.left, pairs.right, shares, strict=True):
            text, label = group[mentions.passage[one]], SEMEVAL_LABELS[1 + row.argmax()]
            pair = MarkedPair("", text, Span(*words[one]), Span(*words[other]), label)
            yield _with_nouns(pair, *_nouns(pair)), float(row.max())


def likeliest(
    found: Iterable[tuple[MarkedPair, float]], labelled: Sequence[MarkedPair], count: int
) -> list[MarkedPair]:
    """About `count` pairs, the surest of each relation, in the proportions of the labelled ones."""
    ranked = _by_label(pair for pair, _ in sorted(dict(found).items(), key=lambda each: -each[1]))
    sizes = {label: len(pairs) for label, pairs in _by_label(labelled).items() if label in ranked}
    return [
        pair for label, size in sizes.items() for pair in ranked[label][: count * size // sum(sizes.values())]
    ]


def recombined(
    labelled: Sequence[MarkedPair], found: Sequence[MarkedPair], count: int, random: Random
) -> Iterator[MarkedPair]:
    """Labelled sentences with the nouns of other pairs, most of which have the same relation."""
    donors = [_by_label(labelled), _by_label([*labelled, *found])]
    for pair in random.choices(labelled, k=count):
        label = (random.choice(labelled) if random.random() < _ANY_LABEL_SHARE else pair).label
        donor = random.choice(random.choice(donors)[label])
        [swaps] = random.choices(list(_SWAPS), list(_SWAPS.values()))
        first, second = (_nouns(donor if swap else pair)[side] for side, swap in enumerate(swaps))
        yield _with_nouns(pair, first, second)


def _by_label(pairs: Iterable[MarkedPair]) -> dict[str | None, list[MarkedPair]]:
    groups = defaultdict(list)
    for pair in pairs:
        groups[pair.label].append(pair)
    return groups


def _nouns(pair: MarkedPair) -> list[str]:
    return [pair.text[span.start : span.end] for span in (pair.first, pair.second)]


def _with_nouns(pair: MarkedPair, first: str, second: str) -> MarkedPair:
    before = pair.text[: pair.first.start][-_CONTEXT_CHARACTERS:]
    opening = before + first + pair.text[pair.first.end : pair.second.start]
    text = opening + second + pair.text[pair.second.end :][:_CONTEXT_CHARACTERS]
    spans = Span(len(before), len(before) + len(first)), Span(len(opening), len(opening) + len(second))
    return MarkedPair("", text, *spans, pair.label)
