"""A teacher learns SemEval's pairs and labels many more, from which the reader of marked pairs learns."""

from collections.abc import Mapping
from math import ceil
from pathlib import Path
from random import Random

from thingraph.extraction.extractor import Extractor
from thingraph.extraction.pieces import Speller
from thingraph.training.corpora.catalogue import Corpus
from thingraph.training.development import development_scores
from thingraph.training.marked.lesson import (
    Answer,
    Course,
    labelled_answers,
    taught_answers,
    teach_marked_reader,
)
from thingraph.training.marked.pruning import prune_marked_reader
from thingraph.training.marked.unlabelled import likeliest, likely_pairs, recombined
from thingraph.training.network.joint import JointNetwork, float_finder
from thingraph.training.network.pretrained import load_teacher

_COURSES = {
    "pair-teacher": Course(3, 32, 6e-5, assessments=3),
    "marked-reader": Course(3, 64, 3e-4, assessments=10),
    "pruned-reader": Course(1, 64, 2e-4, assessments=3),
}
_FROZEN_TEACHER_LAYERS = 3
_DROPOUT = 0.03
_PRUNED_WIDTH, _PRUNING_PAIRS = 768, 1500
_SEARCHED_SETS = ("semeval", "wordnet", "masc", "semcor", "gum", "ewt", "written", "fewnerd")
_FOUND_PAIRS, _DONOR_PAIRS, _RECOMBINED_PAIRS, _TAUGHT_PAIRS = 60_000, 25_000, 120_000, 110_000


def distil_marked_reader(
    network: JointNetwork,
    speller: Speller,
    corpora: Mapping[str, Corpus],
    *,
    teacher_name: str,
    work: Path,
    scale: float,
    seed: int,
) -> None:
    def teach(stage: str, learner: JointNetwork, own_speller: Speller, answers: list[Answer]) -> None:
        extractor, development = (
            Extractor(float_finder(learner, own_speller), jobs=1),
            {"semeval": corpora["semeval"]},
        )
        teach_marked_reader(
            learner,
            own_speller,
            answers,
            _COURSES[stage],
            assess=lambda: development_scores(extractor, development),
            checkpoint=work / f"{stage}.pt",
            seed=seed,
        )

    def share[Item](items: list[Item]) -> list[Item]:
        return random.sample(items, min(ceil(len(items) * scale), len(items)))

    random = Random(seed)
    labelled = share([example.marked for example in corpora["semeval"].training if example.marked])
    teacher, teacher_speller = load_teacher(teacher_name)
    teacher.to(network.device).add_marked_reader().freeze(_FROZEN_TEACHER_LAYERS)
    teach("pair-teacher", teacher, teacher_speller, labelled_answers(labelled))

    texts = share([example.document.text for name in _SEARCHED_SETS for example in corpora[name].training])
    found = list(likely_pairs(float_finder(network, speller), texts))
    donors = likeliest(found, labelled, ceil(_DONOR_PAIRS * scale))
    pairs = likeliest(found, labelled, ceil(_FOUND_PAIRS * scale))
    pairs += recombined(labelled, donors, ceil(_RECOMBINED_PAIRS * scale), random)
    pairs = random.sample(pairs, ceil(_TAUGHT_PAIRS * scale))
    answers = taught_answers(teacher, teacher_speller, pairs) + labelled_answers(labelled)
    network.add_marked_reader()
    network.set_dropout(_DROPOUT)
    teach("marked-reader", network, speller, answers)
    prune_marked_reader(network, speller, pairs[:_PRUNING_PAIRS], _PRUNED_WIDTH)
    network.set_dropout(_DROPOUT)
    teach("pruned-reader", network, speller, answers)
