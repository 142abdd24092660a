"""What the reader of marked pairs sees: the two spans, the words between them, and a few on either side."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import batched
from typing import NamedTuple

import numpy as np

from thingraph.arrays import Floats
from thingraph.document import MarkedPair
from thingraph.errors import InputError
from thingraph.extraction.batch import INSIDE_WORD, WINDOW_EDGE
from thingraph.extraction.network import Network
from thingraph.extraction.pieces import Speller
from thingraph.extraction.windows import Passage, whole_passage
from thingraph.ontology.predicates import SEMEVAL_LABELS

# The window's edges, then left, first span, middle, second span and right.
SEGMENT_COUNT = 6
_LEFT_WORDS, _RIGHT_WORDS = 4, 2
# A longer segment loses its middle.
_SEGMENT_END_PIECES = 24
_CALL_PIECES = 512


class Marked(NamedTuple):
    passage: Passage
    # First and last words of the two spans, in text order.
    spans: list[tuple[int, int]]
    is_reversed: bool


class MarkedWindow(NamedTuple):
    # For each piece: its id, its shape and its segment.
    pieces: list[tuple[int, int, int]]
    # Where the last word of each span starts.
    anchors: list[int]


def locate(speller: Speller, pair: MarkedPair) -> Marked:
    passage = whole_passage(pair.text, speller)
    spans = [passage.covering(span.start, span.end) for span in (pair.first, pair.second)]
    if any(first > last for first, last in spans):
        raise InputError(f"pair {pair.id}: a marked span holds no word")
    return Marked(passage, sorted(spans), pair.second < pair.first)


def marked_window(speller: Speller, marked: Marked) -> MarkedWindow:
    spellings, [(a, b), (c, d)] = marked.passage.spellings, marked.spans
    edges = max(a - _LEFT_WORDS, 0), a, b + 1, c, d + 1, d + 1 + _RIGHT_WORDS
    pieces, ends = [(speller.opening, WINDOW_EDGE, 0)], []
    for segment in range(1, SEGMENT_COUNT):
        own = [
            (piece, case + INSIDE_WORD if place else case, segment)
            for word, case in spellings[edges[segment - 1] : edges[segment]]
            for place, piece in enumerate(word)
        ]
        del own[_SEGMENT_END_PIECES:-_SEGMENT_END_PIECES]
        pieces += own
        ends.append(len(pieces))
    anchors = [ends[1] - len(spellings[b].pieces), ends[3] - len(spellings[d].pieces)]
    return MarkedWindow([*pieces, (speller.closing, WINDOW_EDGE, 0)], anchors)


def read_windows(network: Network, windows: Sequence[MarkedWindow]) -> Floats:
    """Logits of SemEval's labels. Only windows of one length share a call, so none is padded."""
    by_length = defaultdict(list)
    for row, window in enumerate(windows):
        by_length[len(window.pieces)].append(row)
    logits = np.zeros((len(windows), len(SEMEVAL_LABELS)), np.float32)
    for length, group in by_length.items():
        for rows in map(list, batched(group, _CALL_PIECES // length, strict=False)):
            pieces, anchors = zip(*(windows[row] for row in rows), strict=True)
            logits[rows] = network.read_marked(np.array(pieces), np.array(anchors))
    return logits
