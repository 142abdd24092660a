"""Teaches the reader of marked pairs those of a user's examples that have a SemEval label."""

from collections.abc import Sequence
from pathlib import Path

from thingraph.extraction.findings import Finder
from thingraph.ontology.predicates import SEMEVAL_LABELS
from thingraph.training.examples import Example
from thingraph.training.marked.lesson import Course, labelled_answers, taught_answers, teach_marked_reader
from thingraph.training.marked.unlabelled import likely_pairs
from thingraph.training.network.joint import JointNetwork

_COURSE = Course(epochs=3, batch_pairs=16, rate=2e-4, assessments=0)
_FEWEST_REHEARSED_PAIRS = 300


def adapt_marked_reader(
    network: JointNetwork,
    base: Finder,
    examples: Sequence[Example],
    rehearsed: Sequence[Example],
    *,
    checkpoint: Path,
    seed: int,
) -> None:
    pairs = [each.marked for each in examples if each.marked and each.marked.label in SEMEVAL_LABELS]
    if not (pairs and network.marked_reader):
        return
    found = sorted(likely_pairs(base, (each.document.text for each in rehearsed)), key=lambda each: -each[1])
    kept = [pair for pair, _ in found[: max(len(pairs), _FEWEST_REHEARSED_PAIRS)]]
    # However few the user's pairs are, they make up half of the answers.
    own = labelled_answers(pairs) * max(len(kept) // len(pairs), 1)
    answers = own + taught_answers(network, base.speller, kept)
    teach_marked_reader(
        network, base.speller, answers, _COURSE, assess=dict, checkpoint=checkpoint, seed=seed
    )
