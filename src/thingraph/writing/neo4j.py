"""Writes the two files that `neo4j-admin database import` reads."""

from collections.abc import Iterable, Iterator, Mapping

from thingraph.document import Document, Entity
from thingraph.writing import property_graph as graph
from thingraph.writing.rows import csv_lines

_NODES, _RELATIONSHIPS = "nodes.csv", "relationships.csv"
# A column without a type holds strings.
_COLUMN_TYPES = {str: "", float: ":double", bool: ":boolean"}


def write_neo4j(documents: Iterable[Document]) -> Iterator[tuple[str, bytes]]:
    yield _NODES, csv_lines([["id:ID", ":LABEL", *_columns(graph.NODE_PROPERTIES)]])
    yield _RELATIONSHIPS, csv_lines([[":START_ID", ":END_ID", ":TYPE", *_columns(graph.EDGE_PROPERTIES)]])
    for position, document in enumerate(documents):
        keys = {entity.id: graph.node_key(position, entity.id) for entity in document.entities}
        nodes = (
            (
                keys[each.id],
                _labels(each),
                *map(graph.node_properties(document, each).get, graph.NODE_PROPERTIES),
            )
            for each in document.entities
        )
        edges = (
            (
                keys[each.subject],
                keys[each.object],
                each.predicate,
                *graph.edge_properties(document, each).values(),
            )
            for each in document.relations
        )
        yield _NODES, _records(nodes)
        yield _RELATIONSHIPS, _records(edges)


def _columns(properties: Mapping[str, type]) -> list[str]:
    return [name + _COLUMN_TYPES[kind] for name, kind in properties.items()]


def _labels(entity: Entity) -> str:
    """The importer splits labels at semicolons."""
    return ";".join(dict.fromkeys(label.replace(";", "_") for label in (entity.category, entity.type)))


def _records(rows: Iterable[Iterable[object]]) -> bytes:
    """One line each, since by default the importer refuses a line break in a field."""
    return csv_lines(
        [" ".join(cell.split()) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
