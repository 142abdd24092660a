"""Names the SemEval relation of two spans that the caller marked."""

import numpy as np

from thingraph.arrays import Floats
from thingraph.extraction.batch import Batch
from thingraph.extraction.findings import Finder
from thingraph.extraction.links import antecedent_candidates
from thingraph.extraction.marked_windows import Marked, marked_window, read_windows
from thingraph.extraction.mentions import NOMINAL, Mentions
from thingraph.extraction.pairs import Pairs
from thingraph.ontology.predicates import SEMEVAL_LABELS, opposite_label


def relate(finder: Finder, marked: list[Marked]) -> list[str]:
    if finder.network.has_marked_reader:
        logits = read_windows(finder.network, [marked_window(finder.speller, each) for each in marked])
    else:
        logits = _pair_head_logits(finder, marked)
    labels = [SEMEVAL_LABELS[index] for index in logits.argmax(axis=1).tolist()]
    return [
        opposite_label(label) if each.is_reversed else label
        for label, each in zip(labels, marked, strict=True)
    ]


def _pair_head_logits(finder: Finder, marked: list[Marked]) -> Floats:
    network = finder.network
    batch = Batch([each.passage for each in marked])
    spans = np.array([each.spans for each in marked]) + batch.passage_edges[:-1, None, None]
    first, last = spans.reshape(-1, 2).T
    mentions = Mentions.at(batch, first, last, np.full(len(first), NOMINAL))
    pairs = Pairs(np.arange(0, len(first), 2), np.arange(1, len(first), 2), near=len(marked))
    words, table = finder.read_words(batch), mentions.table(batch)
    reading = network.read_mentions(words, table, *antecedent_candidates(batch, mentions))
    return network.read_pairs(words, reading, table, *pairs.tables(mentions)).marked
