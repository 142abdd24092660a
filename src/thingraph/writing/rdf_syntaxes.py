"""Writes the RDF mapping as Turtle, N-Quads and JSON-LD, one document at a time."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import groupby
from typing import cast

import msgspec
from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, serialize

from thingraph.document import Document
from thingraph.errors import ThingraphError
from thingraph.writing.namespaces import PREFIXES
from thingraph.writing.rdf import document_node, term, triples

_NATIVE: dict[str, Callable[[str], object]] = {"string": str, "integer": int, "boolean": "true".__eq__}
_USER = PREFIXES["user"]


def write_turtle(documents: Iterable[Document], namespace: str = _USER) -> Iterator[bytes]:
    prefixes = _prefixes(namespace)
    yield "".join(f"@prefix {prefix}: <{iri}> .\n" for prefix, iri in prefixes.items()).encode()
    for document in documents:
        turtle = serialize(_quads(document, namespace), format=RdfFormat.TURTLE, prefixes=prefixes) or b""
        # Each call declares the prefixes again, one a line.
        yield b"\n" + turtle.split(b"\n", len(prefixes))[-1]


def write_nquads(documents: Iterable[Document], namespace: str = _USER) -> Iterator[bytes]:
    _prefixes(namespace)
    for document in documents:
        yield serialize(_quads(document, namespace, named=True), format=RdfFormat.N_QUADS) or b""


def write_json_ld(documents: Iterable[Document], namespace: str = _USER) -> Iterator[bytes]:
    # With the context inline, a parser fetches nothing.
    context = msgspec.json.encode({"@vocab": PREFIXES["schema"]} | _prefixes(namespace))
    yield b'{"@context": ' + msgspec.json.format(context) + b',\n"@graph": ['
    separator = b"\n"
    for document in documents:
        subjects = groupby(_quads(document, namespace), key=lambda quad: quad.subject)
        yield separator + b",\n".join(msgspec.json.encode(_node_object(list(own))) for _, own in subjects)
        separator = b",\n"
    yield b"\n]}\n"


def _prefixes(namespace: str) -> dict[str, str]:
    """The prefixes with the user's own, which is checked."""
    try:
        NamedNode(namespace + "term")
    except ValueError as error:
        raise ThingraphError(f"the namespace {namespace!r} is not an absolute IRI: {error}") from error
    if not namespace.endswith(("/", "#", ":")):
        raise ThingraphError(f"the namespace {namespace!r} must end in /, # or :")
    return PREFIXES | {"user": namespace}


def _quads(document: Document, namespace: str, *, named: bool = False) -> list[Quad]:
    def moved[Term: NamedNode | Literal](part: Term) -> Term:
        if isinstance(part, NamedNode) and part.value.startswith(_USER):
            return cast(Term, NamedNode(namespace + part.value.removeprefix(_USER)))
        return part

    home = document_node(document)
    statements = triples(document, home)
    if namespace != _USER:
        statements = ((subject, moved(predicate), moved(target)) for subject, predicate, target in statements)
    return [Quad(*triple, home if named else None) for triple in statements]


def _node_object(own: list[Quad]) -> dict[str, object]:
    assert isinstance(own[0].subject, NamedNode)
    values: dict[str, list[object]] = {"@id": [own[0].subject.value]}
    for quad in own:
        target = quad.object
        if isinstance(target, Literal):
            values.setdefault(_short(quad.predicate), []).append(_value_object(target))
        elif isinstance(target, NamedNode) and quad.predicate == term("rdf", "type"):
            values.setdefault("@type", []).append(_short(target))
        elif isinstance(target, NamedNode):
            values.setdefault(_short(quad.predicate), []).append({"@id": target.value})
    return {key: each[0] if len(each) == 1 else each for key, each in values.items()}


def _value_object(literal: Literal) -> object:
    datatype = _short(literal.datatype)
    native = _NATIVE.get(datatype.removeprefix("xsd:"))
    return native(literal.value) if native else {"@value": literal.value, "@type": datatype}


@cache
def _short(node: NamedNode) -> str:
    for prefix, iri in PREFIXES.items():
        if node.value.startswith(iri):
            return f"{prefix}:{node.value.removeprefix(iri)}".removeprefix("schema:")
    return node.value
