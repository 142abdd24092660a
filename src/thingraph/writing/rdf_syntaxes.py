"""Writes the RDF mapping as Turtle, N-Quads and JSON-LD, one document at a time."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import groupby

import msgspec
from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, serialize

from thingraph.document import Document
from thingraph.writing.namespaces import PREFIXES
from thingraph.writing.rdf import document_node, quads, term

# With the context inline, a parser fetches nothing.
_CONTEXT = {"@vocab": PREFIXES["schema"]} | PREFIXES
_NATIVE: dict[str, Callable[[str], object]] = {"string": str, "integer": int, "boolean": "true".__eq__}


def write_turtle(documents: Iterable[Document]) -> Iterator[bytes]:
    yield "".join(f"@prefix {prefix}: <{iri}> .\n" for prefix, iri in PREFIXES.items()).encode()
    for document in documents:
        turtle = serialize(_one_graph(document), format=RdfFormat.TURTLE, prefixes=PREFIXES) or b""
        # Each call declares the prefixes again, one a line.
        yield b"\n" + turtle.split(b"\n", len(PREFIXES))[-1]


def write_nquads(documents: Iterable[Document]) -> Iterator[bytes]:
    for document in documents:
        home = document_node(document)
        yield serialize(quads(document, home, graph=home), format=RdfFormat.N_QUADS) or b""


def write_json_ld(documents: Iterable[Document]) -> Iterator[bytes]:
    yield b'{"@context": ' + msgspec.json.format(msgspec.json.encode(_CONTEXT)) + b',\n"@graph": ['
    separator = b"\n"
    for document in documents:
        subjects = groupby(_one_graph(document), key=lambda quad: quad.subject)
        yield separator + b",\n".join(msgspec.json.encode(_node_object(list(own))) for _, own in subjects)
        separator = b",\n"
    yield b"\n]}\n"


def _one_graph(document: Document) -> list[Quad]:
    return quads(document, document_node(document))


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
    prefix = next(prefix for prefix, iri in PREFIXES.items() if node.value.startswith(iri))
    return f"{prefix}:{node.value.removeprefix(PREFIXES[prefix])}".removeprefix("schema:")
