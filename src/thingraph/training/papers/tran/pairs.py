"""Labelled records of any format as marked pairs."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import combinations, product

from thingraph.annotations.records import Record
from thingraph.document import MarkedPair, Span
from thingraph.extraction.sentences import sentence_starts
from thingraph.extraction.words import split_words
from thingraph.ontology.predicates import SEMEVAL_PREDICATES

_SEMEVAL_NAMES = {predicate: name for name, predicate in SEMEVAL_PREDICATES.items()}


def marked_pairs(record: Record) -> Iterator[MarkedPair]:
    """Each two entities that share a sentence, at their nearest mentions there. Unrelated ones are Other."""
    if record.marked:
        yield record.marked
        return
    document, text = record.document, record.document.text
    words = split_words(text)
    starts = [0] if record.is_pair else [words.starts[index] for index in sentence_starts(text, words)]
    labels: dict[tuple[str, str], str] = {}
    for relation in document.relations:
        name = _SEMEVAL_NAMES.get(relation.predicate, relation.predicate)
        labels.setdefault((relation.subject, relation.object), f"{name}(e1,e2)")
        labels.setdefault((relation.object, relation.subject), f"{name}(e2,e1)")
    for one, other in combinations(document.entities, 2):
        together = [
            (
                abs(first.start - second.start),
                sentence,
                Span(first.start, first.end),
                Span(second.start, second.end),
            )
            for first, second in product(one.mentions, other.mentions)
            if (sentence := bisect_right(starts, first.start)) == bisect_right(starts, second.start)
            and (first.end <= second.start or second.end <= first.start)
        ]
        if together:
            _, sentence, *spans = min(together)
            start, end = [*starts, len(text)][sentence - 1 : sentence + 1]
            e1, e2 = (Span(span.start - start, span.end - start) for span in spans)
            yield MarkedPair(record.place, text[start:end], e1, e2, labels.get((one.id, other.id), "Other"))
