"""Completes partly labelled examples with the mentions that a teacher finds in them.

With them, pronouns carry DocRED's facts, and every text offers pairs to distil on.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from msgspec.structs import replace

from thingraph.arrays import Ints
from thingraph.document import Entity, Mention
from thingraph.extraction.batch import Batch
from thingraph.extraction.findings import Finder
from thingraph.extraction.mentions import KINDS, NOMINAL, PRONOUN
from thingraph.extraction.windows import Passage, whole_passage
from thingraph.extraction.workers import map_batches
from thingraph.ontology.vocabulary import Vocabulary
from thingraph.training.examples import GUESSED, Example, is_named

GUESS_COLUMNS = 5
_BATCH_WORDS = 20_000


def guess_mentions(finder: Finder, examples: Sequence[Example]) -> Iterator[Ints]:
    """For each example, a row for each mention: start, end, kind, type and its antecedent's start."""

    def read(passages: list[Passage]) -> list[Ints]:
        batch = Batch(passages)
        layer = finder.read_mentions(batch)
        if layer is None:
            return [np.zeros((0, GUESS_COLUMNS), np.int64) for _ in passages]
        mentions, (word_starts, word_ends) = layer.mentions, batch.offsets()
        starts = word_starts[mentions.first]
        columns = [
            starts,
            word_ends[mentions.last],
            mentions.kind,
            layer.types,
            starts[layer.links.antecedent],
        ]
        return np.split(
            np.stack(columns, axis=1), np.searchsorted(mentions.passage, np.arange(1, len(passages)))
        )

    passages = (whole_passage(example.document.text, finder.speller) for example in examples)
    results = map_batches(
        read, passages, size_of=lambda each: len(each.spellings), batch_size=_BATCH_WORDS, jobs=1
    )
    return (guesses for _, guesses in results)


def with_guesses(example: Example, guesses: Ints, vocabulary: Vocabulary) -> Example:
    """Adds the guesses that the labels leave room for."""
    document, coverage = example.document, example.coverage
    entities = {entity.id: entity for entity in document.entities}
    owners: dict[int, str] = {}
    for entity in document.entities:
        for mention in entity.mentions:
            owners.update(dict.fromkeys(range(mention.start, mention.end), entity.id))
    for start, end, kind, type_index, antecedent in guesses.tolist():
        if kind in coverage.complete or not owners.keys().isdisjoint(range(start, end)):
            continue
        mention = Mention(start, end, document.text[start:end], KINDS[kind], GUESSED)
        owner = entities.get(owners.get(antecedent, ""))
        if owner and kind not in coverage.linked and is_named(owner):
            entities[owner.id] = replace(owner, mentions=(*owner.mentions, mention))
        else:
            type_name = "" if kind in (NOMINAL, PRONOUN) else vocabulary.types[type_index]
            owner = entities[f"g{start}"] = Entity(f"g{start}", "", type_name, "", (mention,))
        owners[start] = owner.id
    return replace(example, document=replace(document, entities=tuple(entities.values())))
