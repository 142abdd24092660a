"""Scores an extractor on the examples that training held out."""

from collections.abc import Mapping, Sequence

from thingraph.evaluation import metrics
from thingraph.evaluation.metrics import Counts
from thingraph.extraction.extractor import Extractor
from thingraph.training.corpora.catalogue import SOURCES, Corpus
from thingraph.training.examples import Example

# DocRED labels every inferred ancestor of a place, which would outnumber its other facts.
_UNJUDGED = {"containedInPlace"}
_COMPLETE_RECALL = 0.9


def development_scores(extractor: Extractor, corpora: Mapping[str, Corpus]) -> str:
    return ", ".join(
        f"{name} {measure} {score(extractor, corpus.development, measure)}"
        for name, corpus in corpora.items()
        for measure in SOURCES[name].measures.split()
    )


def score(extractor: Extractor, examples: Sequence[Example], measure: str) -> str:
    if measure == "marked":
        pairs = [example.marked for example in examples if example.marked]
        return f"{metrics.semeval_f1([pair.label or '' for pair in pairs], list(extractor.relate_many(pairs))):.1f}"
    documents = [example.document for example in examples]
    if measure in ("words", "tree"):
        count = metrics.category_counts if measure == "words" else metrics.attachment_counts
        return f"{Counts.total(map(count, documents, extractor.label_many(documents, tree=True))).f1:.1f}"
    counts = []
    for example, predicted in zip(examples, extractor.extract_many(each.text for each in documents), strict=True):
        if measure == "names":
            counts.append(metrics.name_counts(example.document, predicted, extractor.vocabulary, example.unsure))
        else:
            complete = {name for name, recall in example.coverage.recall.items() if recall >= _COMPLETE_RECALL}
            counts.append(metrics.fact_counts(example.document, predicted, extractor.vocabulary, complete - _UNJUDGED))
    total = Counts.total(counts)
    return f"{total.f1:.1f} (precision {total.precision:.1f})"
