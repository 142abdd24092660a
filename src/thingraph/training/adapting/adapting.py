"""One run of adapting: from labelled files and a model folder to a new model folder."""

import hashlib
import logging
from collections.abc import Collection, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import msgspec
import torch

from thingraph.annotations.files import LabelledFile
from thingraph.annotations.notes import Notes
from thingraph.annotations.records import Record
from thingraph.evaluation.evaluating import Evaluation, score
from thingraph.extraction.extractor import DEFAULT_THRESHOLD, Extractor
from thingraph.extraction.findings import Finder
from thingraph.extraction.loading import load
from thingraph.extraction.model_folder import TOKENIZER_FILE, read_config
from thingraph.extraction.pieces import Speller
from thingraph.extraction.runtime import Int8Network
from thingraph.extraction.words import split_words
from thingraph.extraction.workers import allowed_cores
from thingraph.ontology.vocabulary import Vocabulary
from thingraph.training.adapting.curriculum import curriculum
from thingraph.training.adapting.excerpts import excerpted, split
from thingraph.training.adapting.lesson import AdaptingLesson
from thingraph.training.adapting.marked import adapt_marked_reader
from thingraph.training.adapting.networks import fact_biases, learner, restored
from thingraph.training.adapting.outcome import Outcome
from thingraph.training.adapting.rehearsal import rehearsal
from thingraph.training.adapting.thresholds import LOWEST_SCORE, best_shift
from thingraph.training.batches import Batches, Drawable
from thingraph.training.examples import Example
from thingraph.training.export import export
from thingraph.training.loop import Schedule, best_device, train
from thingraph.training.network.joint import JointNetwork, float_finder

logger = logging.getLogger(__name__)

# Of each batch: words of the user's, and as many again of rehearsal.
_OWN_WORDS = 300
_EPOCHS, _FEWEST_EPOCHS = 20, 3
_FEWEST_STEPS, _USUAL_MOST_STEPS = 120, 450
_ASSESSMENTS, _PATIENCE = 6, 3
# With fewer held out, a better model cannot be told from a luckier one, and the last is likeliest to be best.
_FEWEST_FACTS_TO_STOP_BY, _FEWEST_LABELS_TO_STOP_BY = 20, 300


class Settings(NamedTuple):
    model: Path
    symmetric: Collection[str]
    epochs: int | None
    seed: int


def adapt(
    files: Sequence[LabelledFile], output: Path, settings: Settings, *, work: Path, jobs: int | None
) -> Outcome:
    """Goes on from a checkpoint in `work`, if one was made from the same data and settings."""
    torch.set_num_threads(jobs or allowed_cores())
    config, notes = read_config(settings.model), Notes()
    speller = Speller(settings.model / TOKENIZER_FILE)
    known = Vocabulary(config.types, config.predicates)
    base = Finder(Int8Network(settings.model, config.architecture), speller, known)
    training, held_out = split([excerpted(file, speller, notes) for file in files])
    notes.report()
    # A wrong fact about an unmarked pair is wrong in a user's graph, so here it counts.
    held_out = [
        f._replace(records=[msgspec.structs.replace(r, is_pair=False) for r in f.records]) for f in held_out
    ]

    vocabulary, examples = curriculum(training, base, settings.symmetric)
    new_predicates = [each.name for each in vocabulary.predicates[len(known.predicates) :]]
    logger.info("training on %d texts, holding out %d", len(examples), sum(len(f.records) for f in held_out))
    schedule = _schedule(examples, held_out, settings.epochs)
    rehearsed, checks = rehearsal(
        base, new_predicates, words=schedule.steps * _OWN_WORDS // 2, seed=settings.seed
    )
    answers = [Record(each, "") for each in Extractor(base, jobs=jobs).extract_many(checks)]
    old_answers = [LabelledFile.of(Path(), answers)]

    teacher = restored(settings.model, vocabulary).to(best_device())
    network = learner(teacher, known)

    def reading(threshold: float = DEFAULT_THRESHOLD) -> Extractor:
        return Extractor(float_finder(network, speller), threshold=threshold, jobs=1)

    def assess() -> dict[str, float]:
        new, old = _mean_f1(score(held_out, reading())), _mean_f1(score(old_answers, reading()))
        return {"overall": (new + old) / 2, "held-out F1": new, "agreement with the old model": old}

    batches = Batches(
        [*_drawables(examples), *_drawables(rehearsed)],
        speller=speller,
        teacher_speller=None,
        vocabulary=vocabulary,
        batch_words=2 * _OWN_WORDS,
        seed=str(settings.seed),
    )
    labelled = {relation.predicate for each in examples for relation in each.document.relations}
    lesson = AdaptingLesson(
        network, batches, teacher=teacher, known=known, labelled_predicates=labelled, assess=assess
    )
    fingerprint = msgspec.msgpack.encode(
        [examples, config.checksums, network.config, schedule, settings.seed]
    )
    checkpoint = work / f"{hashlib.sha256(fingerprint).hexdigest()[:16]}.pt"
    train(lesson, schedule, checkpoint=checkpoint, seed=settings.seed)
    adapt_marked_reader(
        network, base, examples, rehearsed, checkpoint=checkpoint.with_suffix(".marked"), seed=settings.seed
    )

    _set_thresholds(network, new_predicates, score(held_out, reading(LOWEST_SCORE)), vocabulary)
    logger.info("writing the int8 model")
    export(network, speller, output)
    written = load(output, jobs=jobs)
    return Outcome(
        {
            name: vocabulary.categories[vocabulary.type_index[name]]
            for name in vocabulary.types[len(known.types) :]
        },
        vocabulary.predicates[len(known.predicates) :],
        score(held_out, written),
        score(old_answers, written),
    )


def _words(examples: Sequence[Example]) -> int:
    return sum(len(split_words(example.document.text).texts) for example in examples)


def _drawables(examples: Sequence[Example]) -> list[Drawable]:
    """Weighted so that each set gives a batch the same number of words. A swap would move labelled words."""
    having = [each for each in examples if each.document.relations]
    others = [each for each in examples if not each.document.relations]
    # Where facts are rare, the texts that have one get half of those words.
    groups = [having, others] if 0 < _words(having) < _words(others) else [[*examples]]
    weights = [1 / len(groups) / _words(group) for group in groups]
    return [
        Drawable(each, weight, not (each.document.words or each.marked))
        for group, weight in zip(groups, weights, strict=True)
        for each in group
    ]


def _schedule(examples: Sequence[Example], held_out: Sequence[LabelledFile], epochs: int | None) -> Schedule:
    epoch = _words(examples) / _OWN_WORDS
    usual = min(max(_EPOCHS * epoch, _FEWEST_STEPS), _USUAL_MOST_STEPS)
    steps = max(round(epochs * epoch if epochs else max(usual, _FEWEST_EPOCHS * epoch)), 1)
    documents = [record.document for file in held_out for record in file.records]
    has_facts = any(file.predicates for file in held_out)
    labels = sum(len(each.relations if has_facts else each.words or each.entities) for each in documents)
    can_stop = labels >= (_FEWEST_FACTS_TO_STOP_BY if has_facts else _FEWEST_LABELS_TO_STOP_BY)
    return Schedule(steps, min(_ASSESSMENTS, steps), _PATIENCE if can_stop else None)


def _mean_f1(evaluation: Evaluation) -> float:
    return fmean([section.f1 for section in evaluation.sections.values()] or [0])


def _set_thresholds(
    network: JointNetwork, predicates: Sequence[str], held_out: Evaluation, vocabulary: Vocabulary
) -> None:
    scores = held_out.sections["relations"].scores() if "relations" in held_out.sections else {}
    for name in filter(scores.__contains__, predicates):
        verdicts = [each for each in held_out.verdicts if each.predicate == name]
        fact_biases(network)[:, vocabulary.predicate_index[name]] += best_shift(
            verdicts, scores[name].labelled
        )
