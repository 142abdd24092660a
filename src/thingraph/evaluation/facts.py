"""Scores the facts that a model finds in raw text."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from thingraph.annotations.records import UNTYPED, Record, Scope
from thingraph.annotations.regions import nearest_mentions
from thingraph.annotations.synonyms import Synonym, is_catch_all, predicate_synonyms
from thingraph.document import Document, Entity, Mention, Relation
from thingraph.evaluation.confusion import NOTHING
from thingraph.evaluation.coreference import Alignment
from thingraph.evaluation.names import Compared, model_categories, own_term
from thingraph.evaluation.sections import Section
from thingraph.ontology.vocabulary import Vocabulary

_BINS = 10
# What a set's own "miscellaneous" type may be.
_MISCELLANEOUS = ("CreativeWork", "Product")

_Triple = tuple[str, str, str]


class Verdict(NamedTuple):
    """A predicted fact that was judged."""

    predicate: str
    score: float
    is_right: bool


class Bin(NamedTuple):
    lowest: float
    facts: int
    mean_score: float
    share_right: float


class _Labelled(NamedTuple):
    name: str
    # The predictions that would be right.
    triples: frozenset[_Triple]
    mentions: tuple[Mention, Mention]


def reliability(verdicts: Iterable[Verdict]) -> list[Bin]:
    """How often facts are right, by tenths of their score."""
    bins: dict[int, list[Verdict]] = {}
    for verdict in verdicts:
        bins.setdefault(min(int(verdict.score * _BINS), _BINS - 1), []).append(verdict)
    return [
        Bin(
            index / _BINS,
            len(members),
            sum(each.score for each in members) / len(members),
            sum(each.is_right for each in members) / len(members),
        )
        for index, members in sorted(bins.items())
    ]


class FactScorer:
    """Judges the predicates that one file labels, and no others."""

    def __init__(
        self, vocabulary: Vocabulary, labels: Iterable[str], section: Section, *, has_coreference: bool
    ) -> None:
        self._vocabulary, self._section, self._has_coreference = vocabulary, section, has_coreference
        self._meanings = {
            label: [Synonym(term)]
            if (term := own_term(label, vocabulary.predicate_index))
            else predicate_synonyms(label)
            for label in labels
        }

    def score(self, compared: Compared) -> Iterator[Verdict]:
        labelled = [self._labelled(record.document) for record, _ in compared]
        names = sorted(
            {fact.name for facts in labelled for fact in facts}, key=lambda name: (-len(name), name)
        )
        classes = {term: term for term in self._predicates(self._meanings)}
        classes |= {term: name for name in names for term in name.split("|") if term in classes}
        for facts, (record, predicted) in zip(labelled, compared, strict=True):
            yield from self._score(record, facts, predicted, classes)

    def _predicates(self, labels: Iterable[str]) -> list[str]:
        meanings = (each for label in labels for each in self._meanings.get(label, ()))
        return [each.predicate for each in meanings if not each.is_partial]

    def _labelled(self, document: Document) -> list[_Labelled]:
        facts: dict[object, _Labelled] = {}
        for subject, relation, target in document.facts():
            triples, names = set(), []
            for name, is_reversed, is_partial in self._meanings[relation.predicate]:
                first, second = (target, subject) if is_reversed else (subject, target)
                predicate = self._vocabulary.predicates[self._vocabulary.predicate_index[name]]
                is_synonym = own_term(relation.predicate, [name]) is None
                if is_synonym and not self._may_be(first, predicate.subjects):
                    continue
                triples.add((first.id, name, second.id))
                if predicate.symmetric:
                    triples.add((second.id, name, first.id))
                names += [] if is_partial else [name]
            if not names:
                self._section.lacking.add(relation.predicate)
            mentions = nearest_mentions(subject, relation, target)
            fact = _Labelled("|".join(names) or relation.predicate, frozenset(triples), mentions)
            facts.setdefault(fact.triples or relation, fact)
        return list(facts.values())

    def _may_be(self, entity: Entity, roles: Sequence[str]) -> bool:
        """Wikidata's "country" is `containedInPlace` for a place, and nothing of ours for a film."""
        # A model may have learnt a "misc" of its own, which says nothing of what this set means by it.
        known = [] if is_catch_all(entity.type) else model_categories(entity.type, self._vocabulary)
        categories = known or _MISCELLANEOUS
        return entity.type == UNTYPED or not {*categories}.isdisjoint(roles)

    def _score(
        self, record: Record, facts: list[_Labelled], predicted: Document, classes: dict[str, str]
    ) -> Iterator[Verdict]:
        alignment, owners = Alignment(record.document), {}
        for entity in predicted.entities:
            votes = Counter(alignment.owners(entity.mentions))
            # Without coreference, the labels may give one thing as several entities.
            owners[entity.id] = [key for key, _ in votes.most_common(1 if self._has_coreference else None)]
        by_triple: dict[_Triple, list[_Labelled]] = {}
        for fact in facts:
            for triple in fact.triples:
                by_triple.setdefault(triple, []).append(fact)
        missed, wrong = dict.fromkeys(facts), []
        for subject, relation, target in sorted(predicted.facts(), key=lambda each: -each[1].score):
            ends = list(product(owners[subject.id], owners[target.id]))
            matches = [f for one, other in ends for f in by_triple.get((one, relation.predicate, other), ())]
            if fresh := [fact for fact in dict.fromkeys(matches) if fact in missed]:
                self._section.add(record, fresh[0].name, fresh[0].name)
                yield Verdict(relation.predicate, relation.score, True)
                for fact in fresh:
                    del missed[fact]
            elif not matches and relation.predicate in classes:
                is_marked = any(one != other for one, other in ends) or not record.is_pair
                if is_marked and self._is_in_scope(record.scopes, subject, relation, target):
                    wrong.append(
                        (classes[relation.predicate], ends, nearest_mentions(subject, relation, target))
                    )
                    yield Verdict(relation.predicate, relation.score, False)
        for name, ends, mentions in wrong:
            rival = next(
                (f for f in missed if f.name != name and any(t[::2] in ends for t in f.triples)), None
            )
            if rival:
                del missed[rival]
            self._section.add(record, rival.name if rival else NOTHING, name, *mentions)
        for fact in missed:
            self._section.add(record, fact.name, NOTHING, *fact.mentions)

    def _is_in_scope(
        self, scopes: Sequence[Scope], subject: Entity, relation: Relation, target: Entity
    ) -> bool:
        return not scopes or any(
            relation.predicate in self._predicates(scope.predicates)
            and all(
                any(scope.span.start <= part.start < scope.span.end for part in parts)
                for parts in (subject.mentions, target.mentions, relation.evidence)
            )
            for scope in scopes
        )
