"""Gathers what a store knows of the things that bear a name."""

from functools import cache
from urllib.parse import unquote

import pyoxigraph
from msgspec import Struct
from pyoxigraph import Literal, NamedNode

from thingraph.identity import name_key
from thingraph.ontology.countries import COUNTRY_OF_NAME
from thingraph.store import layout
from thingraph.writing.namespaces import PREFIXES
from thingraph.writing.rdf import term

_SCORE, _EVIDENCE = term("itsrdf", "taConfidence"), term("prov", "wasDerivedFrom")
_QUOTATION, _START = term("prov", "value"), term("nif", "beginIndex")


class Fact(Struct, frozen=True, order=True):
    """A fact as one document states it."""

    subject: str
    predicate: str
    object: str
    past: bool
    score: float
    document: str
    evidence: str


class Thing(Struct, frozen=True):
    """A node, with the ids of the documents that mention it and the facts that it is either end of."""

    iri: str
    name: str
    aliases: list[str]
    types: list[str]
    documents: list[str]
    facts: list[Fact]


def things_named(database: pyoxigraph.Store, name: str) -> list[Thing]:
    """The most mentioned first."""

    @cache
    def label(node: NamedNode | Literal) -> str:
        if isinstance(node, Literal):
            return node.value
        names: list[str] = [each.value for each in layout.objects(database, node, layout.NAME)]
        return min(names, key=lambda name: (name.isupper() or name.islower(), -len(name), name))

    @cache
    def document_id(home: NamedNode) -> str:
        return str(layout.objects(database, home, layout.IDENTIFIER)[0].value)

    @cache
    def quotation(node: NamedNode) -> tuple[int, str]:
        own = layout.properties(database, node)
        return int(own[_START][0].value), " ".join(own[_QUOTATION][0].value.split())

    def fact(statement: NamedNode) -> Fact:
        own = layout.properties(database, statement)
        return Fact(
            label(own[layout.SUBJECT][0]),
            _bare(own[layout.PREDICATE][0]),
            label(own[layout.OBJECT][0]),
            layout.PAST in own,
            float(own[_SCORE][0].value),
            document_id(own[layout.SOURCE][0]),
            " … ".join(text for _, text in sorted(map(quotation, own[_EVIDENCE]))),
        )

    def thing(node: NamedNode) -> Thing:
        own = layout.properties(database, node)
        entities = [*layout.subjects(database, layout.BENEATH, node)] or [node]
        ends = (layout.SUBJECT, layout.OBJECT)
        return Thing(
            node.value,
            label(node),
            sorted({each.value for each in own[layout.NAME] + own[layout.ALIAS]} - {label(node)}),
            sorted(map(_bare, own[layout.TYPE])),
            sorted(document_id(layout.home_of(entity)) for entity in entities),
            sorted(map(fact, {each for end in ends for each in layout.subjects(database, end, node)})),
        )

    keys = {name_key(name), name_key(COUNTRY_OF_NAME.get(name.lower(), name))}
    nodes = {node for key in keys for node in layout.subjects(database, layout.KEY, Literal(key))}
    return sorted(map(thing, nodes), key=lambda each: (-len(each.documents), each.name, each.iri))


def names_containing(database: pyoxigraph.Store, name: str, most: int) -> list[str]:
    """Names that hold every word of `name`, the shortest first. It reads every name in the store."""
    words = set(name_key(name).split())
    names = {each.value for each in layout.objects(database, None, layout.NAME)}
    found = [each for each in names if words.issubset(name_key(each).split())]
    return sorted(found, key=lambda each: (len(each), each))[:most]


def _bare(node: NamedNode) -> str:
    namespace = next(iri for iri in PREFIXES.values() if node.value.startswith(iri))
    return unquote(node.value.removeprefix(namespace))
