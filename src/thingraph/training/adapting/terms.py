"""Adds the types and predicates of labelled files to a model's own."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np
from msgspec.structs import replace

from thingraph.annotations.records import UNTYPED
from thingraph.annotations.synonyms import label_categories
from thingraph.arrays import Floats
from thingraph.document import Document, Entity
from thingraph.evaluation.names import own_term
from thingraph.extraction.sentences import sentence_starts
from thingraph.extraction.words import split_words
from thingraph.ontology.predicates import NOUN, Predicate
from thingraph.ontology.schema import nearest_class, schema_class
from thingraph.ontology.types import VALUE_TYPES
from thingraph.ontology.vocabulary import ROLES, Vocabulary

_SURE_OF_CATEGORY = 0.5
_SURE_OF_TYPE = 0.8
_MOSTLY = 0.9


def spellings(labels: Iterable[str], known: Collection[str], *, are_types: bool) -> dict[str, str]:
    """Each label's term: the model's or Schema.org's where it spells one, else its commonest spelling."""
    terms: dict[str, str] = {}
    for label, _ in Counter(labels).most_common():
        term = own_term(label, [*known, *terms.values()]) or (schema_class(label) if are_types else None)
        # In training examples, a bar parts alternatives.
        terms[label] = term or label.replace("|", "/")
    return terms


def surest_type(scores: Floats, vocabulary: Vocabulary, within: str | None = None) -> str:
    """The deepest type that holds most of the model's scores, for one name or summed over several."""
    totals = (scores * ~np.isin(vocabulary.types, ("Action", *VALUE_TYPES))) @ vocabulary.is_a
    root = vocabulary.type_index[within] if within else int(np.argmax(totals * (vocabulary.depths == 1)))
    is_sure = vocabulary.is_a[:, root] & (totals >= _SURE_OF_TYPE * totals[root])
    is_sure[root] = True
    return vocabulary.types[int(np.argmax(is_sure * vocabulary.depths))]


def extended_types(guessed: Iterable[tuple[Entity, Floats]], vocabulary: Vocabulary) -> dict[str, str | None]:
    """A new type goes under its Schema.org ancestor or its given category, else where its names fall."""
    scores: defaultdict[str, list[Floats]] = defaultdict(list)
    categories: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for entity, own_scores in guessed:
        if entity.type not in vocabulary.type_index:
            scores[entity.type].append(own_scores)
            categories[entity.type][entity.category] += entity.category != "Other"
    types = dict(vocabulary.parents)
    for name in sorted(scores):
        mean = np.mean(scores[name], axis=0)
        [(category, count)] = categories[name].most_common(1)
        if schema_class(name):
            types[name] = nearest_class(name, vocabulary.types)
        elif count or label_categories(name) == ["Other"]:
            types[name] = surest_type(mean, vocabulary, category if count else UNTYPED)
        else:
            parent = surest_type(mean, vocabulary)
            root = vocabulary.type_index[list(vocabulary.lineage(parent))[-1]]
            types[name] = parent if mean @ vocabulary.is_a[:, root] >= _SURE_OF_CATEGORY else UNTYPED
    return types


def extended_predicates(
    documents: Sequence[Document],
    types: Mapping[str, str | None],
    known: Sequence[Predicate],
    symmetric: Collection[str],
) -> tuple[Predicate, ...]:
    """A predicate is looked for between the roles that its facts have, and across sentences if they are."""
    vocabulary = Vocabulary(types, known)
    predicates = {predicate.name: predicate for predicate in known}
    traits: defaultdict[str, list[tuple[bool, bool]]] = defaultdict(list)
    for document in documents:
        triples = {(each.subject, each.predicate, each.object) for each in document.relations}
        sentences = _sentences(document) if triples else {}
        for subject, relation, target in document.facts():
            name = relation.predicate
            predicate = predicates.get(name) or Predicate(name, (), ())
            predicates[name] = replace(
                predicate,
                subjects=_with_role(predicate.subjects, subject, vocabulary),
                objects=_with_role(predicate.objects, target, vocabulary),
                can_end=predicate.can_end or relation.past,
            )
            is_local = not sentences[subject.id].isdisjoint(sentences[target.id])
            traits[name].append((is_local, (target.id, name, subject.id) in triples))
    for name in traits.keys() - vocabulary.predicate_index:
        is_local, is_mutual = (np.mean(traits[name], axis=0) >= _MOSTLY).tolist()
        predicate = replace(predicates[name], local=is_local)
        if is_mutual or name in symmetric:
            roles = tuple(dict.fromkeys(predicate.subjects + predicate.objects))
            predicate = replace(predicate, subjects=roles, objects=roles, symmetric=True)
        predicates[name] = predicate
    return tuple(predicates.values())


def _with_role(roles: tuple[str, ...], entity: Entity, vocabulary: Vocabulary) -> tuple[str, ...]:
    if all(mention.kind == "pronoun" for mention in entity.mentions):
        return roles
    role = ROLES[vocabulary.roles[vocabulary.type_index[entity.type]]] if entity.type else NOUN
    return roles if role in roles else (*roles, role)


def _sentences(document: Document) -> dict[str, set[int]]:
    """The sentences that mention each entity."""
    words = split_words(document.text)
    starts = [words.starts[index] for index in sentence_starts(document.text, words)]
    return {
        entity.id: set(np.searchsorted(starts, [each.start for each in entity.mentions], "right").tolist())
        for entity in document.entities
    }
