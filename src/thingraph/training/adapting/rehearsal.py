"""Text on which a model keeps its old answers while it learns new ones."""

from collections.abc import Collection
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from thingraph.extraction.findings import Finder
from thingraph.extraction.mentions import NAME
from thingraph.training.corpora.written import FOLDER, passages
from thingraph.training.examples import Coverage, Example, as_guessed
from thingraph.training.guesses import guess_mentions, with_guesses

_CHECKED_PASSAGES = 100
# A passage may state a fact of a new predicate, though few do.
_NEW_PREDICATE_RECALL = 0.5


class Rehearsal(NamedTuple):
    examples: list[Example]
    # Never trained on: they show how much of the old model is left.
    checks: list[str]


def rehearsal(base: Finder, new_predicates: Collection[str], *, words: int, seed: int) -> Rehearsal:
    """About so many words of the package's passages. Their labels only say where the mentions are."""
    shuffled = [example for path in sorted(FOLDER.glob("*.txt")) for example in passages(path)]
    random = Random(seed)
    # Long passages tend to come first: facts that span sentences are the first to be forgotten.
    shuffled.sort(key=lambda example: random.expovariate(len(example.document.text)))
    coverage = Coverage(exact=(NAME,), recall=dict.fromkeys(new_predicates, _NEW_PREDICATE_RECALL))
    examples = []
    for document in (example.document for example in shuffled[_CHECKED_PASSAGES:]):
        entities = as_guessed(document.entities)
        examples.append(Example(replace(document, entities=entities, relations=()), coverage))
        if (words := words - len(document.text.split())) <= 0:
            break
    guesses = guess_mentions(base, examples)
    return Rehearsal(
        [with_guesses(*each, base.vocabulary) for each in zip(examples, guesses, strict=True)],
        [example.document.text for example in shuffled[:_CHECKED_PASSAGES]],
    )
