"""The one set of metrics. Each compares a labelled document with a predicted one over the same text."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence, Set
from typing import NamedTuple

from thingraph.document import Document, Entity, Span
from thingraph.ontology.vocabulary import Vocabulary


class Counts(NamedTuple):
    right: int = 0
    predicted: int = 0
    labelled: int = 0

    @classmethod
    def of(cls, labelled: Set[Hashable], predicted: Set[Hashable]) -> Counts:
        return cls(len(labelled & predicted), len(predicted), len(labelled))

    @classmethod
    def total(cls, counts: Iterable[Counts]) -> Counts:
        return cls(*map(sum, zip(*counts, strict=True)))

    @property
    def precision(self) -> float:
        return 100 * self.right / max(self.predicted, 1)

    @property
    def recall(self) -> float:
        return 100 * self.right / max(self.labelled, 1)

    @property
    def f1(self) -> float:
        return 200 * self.right / max(self.predicted + self.labelled, 1)


def semeval_f1(labels: Sequence[str], predictions: Sequence[str]) -> float:
    """The official score: the mean F1 of the labelled relations, counting direction and leaving Other out."""
    right = Counter(a.partition("(")[0] for a, b in zip(labels, predictions, strict=True) if a == b)
    predicted, labelled = (
        Counter(label.partition("(")[0] for label in each) for each in (predictions, labels)
    )
    scores = [Counts(right[name], predicted[name], labelled[name]).f1 for name in labelled if name != "Other"]
    return sum(scores) / max(len(scores), 1)


def name_counts(
    labelled: Document, predicted: Document, vocabulary: Vocabulary, unjudged: Iterable[Span] = ()
) -> Counts:
    """Names with their exact span and category. One that touches an unjudged span is left out."""
    skipped = {offset for span in unjudged for offset in range(span.start, span.end)}

    def names(document: Document) -> set[tuple[int, int, str]]:
        return {
            (
                mention.start,
                mention.end,
                vocabulary.categories[vocabulary.type_index[entity.type.partition("|")[0]]],
            )
            for entity in document.entities
            for mention in entity.mentions
            if mention.kind == "name" and skipped.isdisjoint(range(mention.start, mention.end))
        }

    return Counts.of(names(labelled), names(predicted))


def fact_counts(labelled: Document, predicted: Document, vocabulary: Vocabulary, judged: Set[str]) -> Counts:
    """Facts of the judged predicates. An entity is the labelled one that most of its mentions touch."""
    owners = {
        offset: entity.id
        for entity in labelled.entities
        for mention in entity.mentions
        for offset in range(mention.start, mention.end)
    }

    def counterpart(entity: Entity) -> str:
        votes = Counter(owners[mention.end - 1] for mention in entity.mentions if mention.end - 1 in owners)
        return votes.most_common(1)[0][0] if votes else f"unlabelled {entity.id}"

    def facts(document: Document, ids: dict[str, str]) -> set[tuple[str, ...]]:
        found = set()
        for relation in document.relations:
            if relation.predicate in judged:
                ends = [ids.get(end, end) for end in (relation.subject, relation.object)]
                symmetric = vocabulary.predicates[vocabulary.predicate_index[relation.predicate]].symmetric
                found.add((relation.predicate, *(sorted(ends) if symmetric else ends)))
        return found

    return Counts.of(
        facts(labelled, {}), facts(predicted, {each.id: counterpart(each) for each in predicted.entities})
    )


def category_counts(labelled: Document, predicted: Document) -> Counts:
    """Over the words that are labelled with a category other than Other."""
    categories = {word.start: word.category for word in predicted.words or ()}
    words = [word for word in labelled.words or () if word.category not in ("", "Other")]
    return Counts(
        sum(categories.get(word.start) in word.category.split("|") for word in words), len(words), len(words)
    )


def attachment_counts(labelled: Document, predicted: Document) -> Counts:
    """Labelled attachment from raw text: a word counts where its span, head and dependency are all right."""

    def arcs(document: Document) -> set[tuple[int, int, int, str | None]]:
        words = document.words or ()
        return {(word.start, word.end, words[word.head or 0].start, word.dependency) for word in words}

    return Counts.of(arcs(labelled), arcs(predicted))
