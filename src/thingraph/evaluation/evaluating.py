"""Scores a model on whatever its files label."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from thingraph.annotations.boundaries import on_whole_words
from thingraph.annotations.files import FilePath, LabelledFile, read_labelled
from thingraph.annotations.notes import Notes
from thingraph.annotations.records import Record
from thingraph.errors import InputError
from thingraph.evaluation.coreference import score_coreference
from thingraph.evaluation.facts import FactScorer, Verdict
from thingraph.evaluation.metrics import semeval_f1
from thingraph.evaluation.names import score_names, score_types
from thingraph.evaluation.sections import Section
from thingraph.evaluation.words import score_tree, score_words
from thingraph.extraction.extractor import Extractor
from thingraph.extraction.loading import load

_TASKS = ("words", "tree", "names", "types", "coreference", "relations", "marked pairs")


class Evaluation(NamedTuple):
    # By task. A task that the files do not label is absent.
    sections: dict[str, Section]
    verdicts: list[Verdict]


def evaluate(
    files: FilePath | Iterable[FilePath],
    model: Extractor | FilePath | None = None,
    *,
    skip_faults: bool = False,
) -> Evaluation:
    """Scores a loaded model or a model folder, by default the one in this package."""
    extractor = model if isinstance(model, Extractor) else load(model)
    labelled = fitted(read_labelled(files, skip_faults=skip_faults))
    evaluation = score(labelled, extractor)
    if not evaluation.sections:
        paths = ", ".join(str(file.path) for file in labelled)
        raise InputError(f"{paths}: no label of a kind that this model gives")
    return evaluation


def fitted(files: Iterable[LabelledFile]) -> list[LabelledFile]:
    notes = Notes()
    files = [file._replace(records=[on_whole_words(each, notes) for each in file.records]) for file in files]
    notes.report()
    return files


def score(files: Sequence[LabelledFile], extractor: Extractor) -> Evaluation:
    sections = defaultdict(Section, {"words": Section("Other"), "marked pairs": Section("Other")})
    verdicts: list[Verdict] = []
    records = [record for file in files for record in file.records]
    if "extract" in extractor.abilities:
        for file in files:
            verdicts += _score_graphs(file, extractor, sections)
        if parsed := [each for each in records if any(word.dependency for word in each.document.words or ())]:
            score_tree(parsed, extractor, sections["tree"])
    if "label" in extractor.abilities:
        worded = [each for each in records if any(word.category for word in each.document.words or ())]
        # A model that only labels words can still be scored on the words of names.
        if not worded and "extract" not in extractor.abilities:
            worded = [record for record in records if not record.is_pair and not record.document.words]
        score_words(worded, extractor, sections["words"])
    if "relate" in extractor.abilities:
        _score_marked([record for record in records if record.marked], extractor, sections["marked pairs"])
    if sections["types"].confusion.cells == sections["names"].confusion.cells:
        del sections["types"]
    return Evaluation({task: sections[task] for task in _TASKS if sections[task].confusion.cells}, verdicts)


def _score_graphs(file: LabelledFile, extractor: Extractor, sections: dict[str, Section]) -> list[Verdict]:
    if all(record.marked or not record.document.entities for record in file.records):
        return []
    predictions = extractor.extract_many(record.document.text for record in file.records)
    compared, vocabulary = list(zip(file.records, predictions, strict=True)), extractor.vocabulary
    score_names(compared, vocabulary, sections["names"])
    score_types(compared, vocabulary, sections["types"])
    if file.has_coreference:
        score_coreference(compared, sections["coreference"])
    scorer = FactScorer(
        vocabulary, file.predicates, sections["relations"], has_coreference=file.has_coreference
    )
    return list(scorer.score(compared))


def _score_marked(records: Sequence[Record], extractor: Extractor, section: Section) -> None:
    pairs = [record.marked for record in records if record.marked]
    labels, predictions = [pair.label or "" for pair in pairs], list(extractor.relate_many(pairs))
    for record, pair, label, prediction in zip(records, pairs, labels, predictions, strict=True):
        section.add(record, label, prediction, pair.first, pair.second)
    section.figures["official macro-F1"] = semeval_f1(labels, predictions)
