"""Writes one directed GraphML graph, a document at a time."""

import re
from collections.abc import Iterable, Iterator
from html import escape

from thingraph.document import Document
from thingraph.writing import property_graph as graph

_ATTRIBUTE_TYPES = {str: "string", float: "double", bool: "boolean"}
# XML 1.0 cannot hold these, even escaped.
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write_graphml(documents: Iterable[Document]) -> Iterator[bytes]:
    # Gephi draws the attribute that is called "label".
    keys = [
        f'<key id="{owner}_{name}" for="{owner}" attr.name="{name}" attr.type="{_ATTRIBUTE_TYPES[kind]}"/>\n'
        for owner, properties in (("node", graph.NODE_PROPERTIES), ("edge", graph.EDGE_PROPERTIES))
        for name, kind in {"label": str, **properties}.items()
    ]
    yield (
        '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
        f'{"".join(keys)}<graph edgedefault="directed">\n'
    ).encode()
    for position, document in enumerate(documents):
        yield _FORBIDDEN.sub("\ufffd", "".join(_elements(position, document))).encode()
    yield b"</graph>\n</graphml>\n"


def _elements(position: int, document: Document) -> Iterator[str]:
    keys = {entity.id: escape(graph.node_key(position, entity.id)) for entity in document.entities}
    for entity in document.entities:
        data = _data("node", {"label": entity.name, **graph.node_properties(document, entity)})
        yield f'<node id="{keys[entity.id]}">{data}</node>\n'
    for relation in document.relations:
        data = _data("edge", {"label": relation.predicate, **graph.edge_properties(document, relation)})
        yield f'<edge source="{keys[relation.subject]}" target="{keys[relation.object]}">{data}</edge>\n'


def _data(owner: str, properties: graph.Properties) -> str:
    return "".join(f'<data key="{owner}_{name}">{_text(value)}</data>' for name, value in properties.items())


def _text(value: str | float | bool) -> str:
    # A parser would read a bare carriage return as a line feed.
    return escape(value, quote=False).replace("\r", "&#13;") if isinstance(value, str) else str(value).lower()
