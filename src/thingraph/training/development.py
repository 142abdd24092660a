"""Scores an extractor on the examples that training held out."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from thingraph.annotations.files import LabelledFile
from thingraph.annotations.records import Record
from thingraph.evaluation import metrics
from thingraph.evaluation.evaluating import score
from thingraph.evaluation.facts import Verdict
from thingraph.evaluation.metrics import Counts
from thingraph.extraction.extractor import Extractor
from thingraph.training.corpora.catalogue import SOURCES, Corpus
from thingraph.training.examples import Example

# DocRED labels every inferred ancestor of a place, which would outnumber its other facts.
_UNJUDGED = {"containedInPlace"}
_COMPLETE_RECALL = 0.9


def development_scores(extractor: Extractor, corpora: Mapping[str, Corpus]) -> dict[str, float]:
    return {
        f"{name} {label}": value
        for name, corpus in corpora.items()
        for measure in SOURCES[name].measures.split()
        for label, value in _scores(extractor, corpus.development, measure).items()
    }


def fact_verdicts(extractor: Extractor, corpora: Mapping[str, Corpus]) -> Iterator[Verdict]:
    """Whether each fact that the extractor finds is right, where the labels are complete enough to say."""
    for name, corpus in corpora.items():
        if "facts" in SOURCES[name].measures.split():
            file = LabelledFile.of(Path(name), [Record(each.document, "") for each in corpus.development])
            judged = _judged(corpus.development[0])
            yield from (each for each in score([file], extractor).verdicts if each.predicate in judged)


def _judged(example: Example) -> set[str]:
    recalls = example.coverage.recall
    return {name for name, recall in recalls.items() if recall >= _COMPLETE_RECALL} - _UNJUDGED


def _scores(extractor: Extractor, examples: Sequence[Example], measure: str) -> dict[str, float]:
    if measure == "marked":
        pairs = [example.marked for example in examples if example.marked]
        return {
            measure: metrics.semeval_f1(
                [pair.label or "" for pair in pairs], list(extractor.relate_many(pairs))
            )
        }
    documents = [example.document for example in examples]
    if measure in ("words", "tree"):
        count = metrics.category_counts if measure == "words" else metrics.attachment_counts
        return {
            measure: Counts.total(
                map(count, documents, extractor.label_many(documents, tree=True), strict=True)
            ).f1
        }
    counts = []
    for example, predicted in zip(
        examples, extractor.extract_many(each.text for each in documents), strict=True
    ):
        if measure == "names":
            counts.append(
                metrics.name_counts(example.document, predicted, extractor.vocabulary, example.unsure)
            )
        else:
            counts.append(
                metrics.fact_counts(example.document, predicted, extractor.vocabulary, _judged(example))
            )
    total = Counts.total(counts)
    return {measure: total.f1, f"{measure} precision": total.precision}
