"""The one mapping from a document to RDF. Every RDF format and the store are made from `triples`."""

import re
from collections.abc import Iterator
from functools import lru_cache
from hashlib import blake2b
from urllib.parse import quote

import msgspec
from pyoxigraph import Literal, NamedNode

from thingraph.document import Document, Entity, Relation
from thingraph.ontology.predicates import PREDICATES, SEMEVAL_PREDICATES
from thingraph.ontology.schema import schema_terms
from thingraph.ontology.types import ROOTS, TYPES, VALUE_TYPES
from thingraph.writing.namespaces import PREFIXES

Triple = tuple[NamedNode, NamedNode, NamedNode | Literal]

_PREDICATES = {predicate.name: predicate for predicate in PREDICATES}
_CLASS_OF_CATEGORY = {category: root for root, category in ROOTS.items()}
_ISO_DATE = re.compile(r"[0-9]{4}(-[0-9]{2}){0,2}")
_DATATYPE_OF_LENGTH = {4: "gYear", 7: "gYearMonth", 10: "date"}


@lru_cache(maxsize=1024)
def _quoted(name: str) -> str:
    return quote(name, safe="")


@lru_cache(maxsize=1024)
def term(prefix: str, name: str) -> NamedNode:
    # rdflib cannot read a Turtle name that ends in a full stop.
    return NamedNode(PREFIXES[prefix] + re.sub(r"\.$", "%2E", _quoted(name)))


_A, _SOURCE = term("rdf", "type"), term("prov", "hadPrimarySource")
_NAME, _ALIAS = term("schema", "name"), term("schema", "alternateName")


def document_node(document: Document) -> NamedNode:
    """Named by its content, since ids such as "0" and "e1" repeat when the output of two runs is joined."""
    content = (document.id, document.text, [(entity.id, entity.name) for entity in document.entities])
    digest = blake2b(msgspec.json.encode(content), digest_size=10).hexdigest()
    return NamedNode(f"urn:thingraph:document:{digest}")


def entity_node(home: NamedNode, entity: Entity) -> NamedNode:
    """The node of an entity of the document whose node is `home`."""
    return NamedNode(f"{home.value}#{_quoted(entity.id)}")


def node_entities(document: Document) -> list[Entity]:
    """The entities that get a node. Dates and job titles are literals, unless a fact is about them."""
    subjects = {relation.subject for relation in document.relations}
    return [each for each in document.entities if each.type not in VALUE_TYPES or each.id in subjects]


def fact_terms(subject: Entity, name: str, target: Entity) -> tuple[NamedNode, Literal | None]:
    """A fact's property, and its object where that is a literal and not the target's node."""
    return _predicate(subject, name, target), _literal(name, target)


def triples(document: Document, home: NamedNode) -> Iterator[Triple]:
    """A well-formed document's triples, grouped by subject. `home` is its node, and starts all others."""
    yield home, _A, term("tg", "Document")
    yield home, term("dcterms", "identifier"), Literal(document.id)
    if document.source:
        for field, value in msgspec.to_builtins(document.source).items():
            yield home, term("tg", field), Literal(value)

    entities = {entity.id: entity for entity in node_entities(document)}
    nodes = {key: entity_node(home, entity) for key, entity in entities.items()}
    classes = {key: _classes(entity.type, entity.category) for key, entity in entities.items()}
    asserted: dict[str, list[Triple]] = {key: [] for key in entities}
    statements: list[Triple] = []
    for subject, relation, target in document.facts():
        predicate, literal = fact_terms(subject, relation.predicate, target)
        if predicate == term("schema", relation.predicate):
            row = _PREDICATES[relation.predicate]
            for end, demanded in ((subject, row.subject_types), (target, row.object_types)):
                if demanded:
                    classes[end.id] = classes[end.id] | _narrowed(end, demanded)
        triple = nodes[subject.id], predicate, literal or nodes[target.id]
        if not relation.past:
            asserted[subject.id].append(triple)
        statements += _statement(home, relation, triple)

    for key, entity in entities.items():
        node = nodes[key]
        for each in classes[key]:
            yield node, _A, each
        yield node, _NAME, Literal(entity.name)
        for alias in entity.aliases():
            yield node, _ALIAS, Literal(alias)
        yield from asserted[key]
        yield node, _SOURCE, home
    yield from statements
    for span in sorted({span for relation in document.relations for span in relation.evidence}):
        node = _evidence_node(home, span.start, span.end)
        yield node, term("prov", "value"), Literal(document.text[span.start : span.end])
        yield node, term("nif", "beginIndex"), Literal(span.start)
        yield node, term("nif", "endIndex"), Literal(span.end)
        yield node, term("prov", "wasQuotedFrom"), home


def _statement(home: NamedNode, relation: Relation, triple: Triple) -> Iterator[Triple]:
    """Describes a fact without asserting it, so one that has ended can be told here and nowhere else."""
    parts = (relation.subject, relation.predicate, relation.object)
    node = NamedNode(f"{home.value}#{'/'.join(map(_quoted, parts))}")
    yield node, _A, term("rdf", "Statement")
    for role, part in zip(("subject", "predicate", "object"), triple, strict=True):
        yield node, term("rdf", role), part
    score = Literal(f"{relation.score:.3f}", datatype=term("xsd", "decimal"))
    yield node, term("itsrdf", "taConfidence"), score
    if relation.past:
        yield node, term("tg", "past"), Literal(True)
    for span in relation.evidence:
        yield node, term("prov", "wasDerivedFrom"), _evidence_node(home, span.start, span.end)
    yield node, _SOURCE, home


def _evidence_node(home: NamedNode, start: int, end: int) -> NamedNode:
    return NamedNode(f"{home.value}#char={start},{end}")


def _predicate(subject: Entity, name: str, target: Entity) -> NamedNode:
    """Schema.org's property where the fact is within its domain and range."""
    if name in SEMEVAL_PREDICATES.values():
        return term("tg", name)
    row = _PREDICATES.get(name)
    if row is None or _role(subject) not in row.subjects or _role(target) not in row.objects:
        return term("user", name)
    # "The 1860s" is not a schema:Date.
    return term("tg" if target.type == "Date" and not _typed_date(target) else "schema", name)


def _role(entity: Entity) -> str:
    return entity.type if entity.type in VALUE_TYPES else entity.category


def _literal(predicate: str, target: Entity) -> Literal | None:
    if target.type in VALUE_TYPES or predicate == "award":
        return _typed_date(target) or Literal(target.name)
    return None


def _typed_date(entity: Entity) -> Literal | None:
    if entity.type != "Date" or not entity.value or not _ISO_DATE.fullmatch(entity.value):
        return None
    return Literal(entity.value, datatype=term("xsd", _DATATYPE_OF_LENGTH[len(entity.value)]))


@lru_cache(maxsize=1024)
def _lineage(name: str | None) -> list[str]:
    """A Schema.org class and its ancestors up to its category. Other terms, data types too, have none."""
    if name is None or name == "Date":
        return []
    if name in TYPES:
        return [name, *_lineage(TYPES[name])]
    above = [each for parent in schema_terms().get(name, ()) for each in _lineage(parent)]
    return [name, *(each for each in above if each != "Thing")] if above else []


@lru_cache(maxsize=1024)
def _classes(name: str, category: str) -> dict[NamedNode, None]:
    """The type with its ancestors, in order, so that a query for Place finds a City without a reasoner."""
    own = [term("schema", each) for each in _lineage(name)] or [term("user", name)]
    return dict.fromkeys([*own, term("schema", _CLASS_OF_CATEGORY.get(category, "Thing"))])


def _narrowed(entity: Entity, demanded: tuple[str, ...]) -> dict[NamedNode, None]:
    """The classes to add where a predicate demands one of `demanded` from the entity's category."""
    lineage = _lineage(demanded[0])
    if ROOTS[lineage[-1]] != entity.category or set(demanded) & set(_lineage(entity.type)):
        return {}
    return dict.fromkeys(term("schema", name) for name in lineage)
