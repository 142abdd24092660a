"""Joins the findings of a document's passages into its entities and relations."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from thingraph.document import Entity, Relation, Span
from thingraph.extraction.entities import Cluster, Resolver
from thingraph.extraction.findings import Findings, Statement
from thingraph.ontology.predicates import Predicate
from thingraph.ontology.vocabulary import Vocabulary

_Fact = tuple[Cluster, Predicate, Cluster]


def build_graph(
    text: str, findings: Sequence[Findings], vocabulary: Vocabulary, threshold: float
) -> tuple[tuple[Entity, ...], tuple[Relation, ...]]:
    resolver = Resolver(text, vocabulary, (mention for passage in findings for mention in passage.mentions))
    facts: defaultdict[_Fact, list[Statement]] = defaultdict(list)
    for passage in findings:
        for statement in passage.statements:
            if statement.subject not in resolver.placed or statement.object not in resolver.placed:
                continue
            subject, subject_score = resolver.placed[statement.subject]
            target, object_score = resolver.placed[statement.object]
            predicate = vocabulary.predicates[statement.predicate]
            score = statement.score * subject_score * object_score
            fits = subject.role in predicate.subjects and target.role in predicate.objects
            if fits and score >= threshold and subject is not target:
                if predicate.symmetric and subject.mentions[0].start > target.mentions[0].start:
                    subject, target = target, subject
                facts[subject, predicate, target].append(statement._replace(score=score))

    scores = {fact: max(statement.score for statement in statements) for fact, statements in facts.items()}
    consistent = set(_consistent(sorted(facts, key=scores.__getitem__, reverse=True)))
    kept = [fact for fact in facts if fact in consistent]
    for subject, predicate, target in kept:
        resolver.narrow(subject, predicate.subject_types)
        resolver.narrow(target, predicate.object_types)

    related = {end for subject, _, target in kept for end in (subject, target)}
    nodes = [cluster for cluster in resolver.clusters if cluster.stands_alone or cluster in related]
    ids = {cluster: f"e{number}" for number, cluster in enumerate(nodes, 1)}
    relations = [
        Relation(
            ids[subject],
            predicate.name,
            ids[target],
            round(scores[subject, predicate, target], 3),
            _evidence(facts[subject, predicate, target]),
            predicate.can_end and _has_ended(facts[subject, predicate, target]),
        )
        for subject, predicate, target in kept
    ]
    relations.sort(key=lambda relation: relation.evidence[-1])
    return tuple(resolver.entity(cluster, ids[cluster]) for cluster in nodes), tuple(relations)


def _consistent(facts: list[_Fact]) -> Iterator[_Fact]:
    """Those that no earlier one rules out. Nobody is their parent's parent, or was born in two years."""
    joined: set[tuple[str, frozenset[Cluster]]] = set()
    objects: defaultdict[tuple[Cluster, str], set[object]] = defaultdict(set)
    for subject, predicate, target in facts:
        pair = predicate.group or predicate.name, frozenset((subject, target))
        if pair in joined:
            continue
        if predicate.most:
            # "1867" and "7 November 1867" agree.
            own, year = objects[subject, predicate.name], target.value and target.value[:4]
            if len(own | {year or target}) > predicate.most:
                continue
            own.add(year or target)
        joined.add(pair)
        yield subject, predicate, target


def _evidence(statements: list[Statement]) -> tuple[Span, ...]:
    """Every sentence that states the fact on its own, or else the two that state it most surely together."""
    sentences = [
        each.subject_sentence for each in statements if each.subject_sentence == each.object_sentence
    ]
    if not sentences:
        surest = max(statements, key=lambda statement: statement.score)
        sentences = [surest.subject_sentence, surest.object_sentence]
    return tuple(sorted({Span(*sentence) for sentence in sentences}))


def _has_ended(statements: list[Statement]) -> bool:
    return sum(statement.score * statement.past for statement in statements) > 0
