"""Reads each word's category, and its place in the tree."""

from itertools import islice

import numpy as np

from thingraph.document import Word
from thingraph.extraction.batch import Batch
from thingraph.extraction.findings import Finder
from thingraph.extraction.network import DEPENDENCIES
from thingraph.ontology.types import CATEGORIES


def label_words(finder: Finder, batch: Batch, *, tree: bool) -> list[list[Word]]:
    """Each passage's own words. Heads count from its first own word."""
    if not batch.texts:
        return [[] for _ in batch.passages]
    reading = finder.read_words(batch)
    starts, ends = batch.offsets()
    categories = [CATEGORIES[index] for index in reading.categories.argmax(axis=1).tolist()]
    scores = reading.categories.max(axis=1).astype(np.float64).round(3)
    columns = [starts.tolist(), ends.tolist(), batch.texts, categories, scores.tolist()]
    if tree:
        own_starts = batch.passage_edges[:-1] + [passage.context for passage in batch.passages]
        columns.append((reading.heads - own_starts[batch.passage_of_word]).tolist())
        columns.append([DEPENDENCIES[index] for index in reading.dependencies.tolist()])
    words = map(Word, *columns, strict=True)
    return [list(islice(words, passage.context, len(passage.spellings))) for passage in batch.passages]
