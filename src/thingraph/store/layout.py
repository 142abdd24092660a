"""The triples that a store holds. All are in the default graph, so a fact that recurs is one triple.

A document owns its node, entities, statements and evidence. What they say of a shared thing is implied by
them, and lasts while any document implies it.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from hashlib import blake2b
from typing import Any

import pyoxigraph
from pyoxigraph import DefaultGraph, Literal, NamedNode

from thingraph.document import Document
from thingraph.identity import country_name, name_key, things_of
from thingraph.writing.rdf import Triple, entity_node, node_entities, term, triples

TYPE, NAME, ALIAS = term("rdf", "type"), term("schema", "name"), term("schema", "alternateName")
SUBJECT, PREDICATE, OBJECT = (term("rdf", role) for role in ("subject", "predicate", "object"))
SOURCE, QUOTED_FROM = term("prov", "hadPrimarySource"), term("prov", "wasQuotedFrom")
BENEATH, IDENTIFIER = term("prov", "specializationOf"), term("dcterms", "identifier")
KEY, PAST, DIGEST, FILE = (term("tg", name) for name in ("key", "past", "digest", "file"))

# An entity beneath a thing has terms of its own, so that a query by name or class finds the thing alone.
_OWN_TERMS = {TYPE: term("tg", "ownType"), NAME: term("tg", "ownName"), ALIAS: term("tg", "ownAlias")}
_SHARED_TERMS = {own: shared for shared, own in _OWN_TERMS.items()}
_GRAPH = DefaultGraph()

# One node's objects, by property.
Properties = defaultdict[Any, list[Any]]


def document_home(document_id: str) -> NamedNode:
    digest = blake2b(document_id.encode(errors="surrogatepass"), digest_size=10).hexdigest()
    return NamedNode(f"urn:thingraph:stored:{digest}")


def home_of(node: NamedNode) -> NamedNode:
    """The node of the document that owns `node`."""
    return NamedNode(node.value.partition("#")[0])


def document_triples(document: Document, home: NamedNode) -> tuple[list[Triple], list[Triple]]:
    """The RDF mapping with shared things as the ends of facts: what the document owns, and implies."""
    entities = node_entities(document)
    joined = things_of(entities)
    things: dict[Any, NamedNode] = {
        entity_node(home, entity): joined[entity.id] for entity in entities if entity.id in joined
    }
    owned: list[Triple] = [(node, BENEATH, thing) for node, thing in things.items()]
    implied: list[Triple] = []
    for node, predicate, value in triples(document, home):
        thing = things.get(node)
        if thing is None or predicate == SOURCE:
            owned.append((node, predicate, things.get(value, value)))
            if predicate in (NAME, ALIAS):
                owned.append((node, KEY, Literal(name_key(value.value))))
        elif predicate in _OWN_TERMS:
            owned.append((node, _OWN_TERMS[predicate], value))
            implied += _described(thing, predicate, value)
        else:
            implied.append((thing, predicate, things.get(value, value)))
    return owned, implied


def leaving_triples(database: pyoxigraph.Store, homes: Iterable[NamedNode]) -> list[Triple]:
    """What goes with these documents: all that they own, and what no other document implies."""
    nodes = {
        node: properties(database, node)
        for home in homes
        for node in (home, *subjects(database, SOURCE, home), *subjects(database, QUOTED_FROM, home))
    }
    leaving: list[Triple] = []
    in_doubt: defaultdict[tuple[NamedNode, NamedNode], set[Triple]] = defaultdict(set)
    for node, own in nodes.items():
        leaving += [(node, predicate, value) for predicate, values in own.items() for value in values]
        link = BENEATH if BENEATH in own else SUBJECT
        for triple in _implied(own):
            in_doubt[link, triple[0]].add(triple)
    for (link, thing), unsupported in in_doubt.items():
        for node in subjects(database, link, thing):
            if node not in nodes:
                unsupported.difference_update(_implied(properties(database, node)))
                if not unsupported:
                    break
        leaving += unsupported
    return leaving


def properties(database: pyoxigraph.Store, node: NamedNode) -> Properties:
    found: Properties = defaultdict(list)
    for quad in database.quads_for_pattern(node, None, None, _GRAPH):
        found[quad.predicate].append(quad.object)
    return found


def subjects(database: pyoxigraph.Store, predicate: NamedNode, value: NamedNode | Literal) -> Iterator[Any]:
    return (quad.subject for quad in database.quads_for_pattern(None, predicate, value, _GRAPH))


def objects(database: pyoxigraph.Store, node: NamedNode | None, predicate: NamedNode) -> list[Any]:
    return [quad.object for quad in database.quads_for_pattern(node, predicate, None, _GRAPH)]


def _implied(own: Properties) -> Iterator[Triple]:
    """What a stored entity or statement implies."""
    if BENEATH in own:
        for own_term, shared_term in _SHARED_TERMS.items():
            for value in own[own_term]:
                yield from _described(own[BENEATH][0], shared_term, value)
    elif SUBJECT in own and PAST not in own:
        yield own[SUBJECT][0], own[PREDICATE][0], own[OBJECT][0]


def _described(thing: NamedNode, predicate: NamedNode, value: NamedNode | Literal) -> Iterator[Triple]:
    """A thing takes each class and name of its entities. A country has one name, and the rest are aliases."""
    if predicate != TYPE:
        yield thing, KEY, Literal(name_key(value.value))
        if (country := country_name(thing)) is not None:
            yield thing, NAME, Literal(country)
            yield thing, KEY, Literal(name_key(country))
            predicate = NAME if value.value == country else ALIAS
    yield thing, predicate, value
