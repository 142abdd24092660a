"""The one mapping from a document to nodes and edges, for GraphML, Neo4j, networkx and LangChain."""

from thingraph.document import Document, Entity, Relation

Properties = dict[str, str | float | bool]

NODE_PROPERTIES = {"name": str, "type": str, "category": str, "value": str, "aliases": str, "document": str}
EDGE_PROPERTIES = {"predicate": str, "score": float, "past": bool, "evidence": str, "document": str}


def node_key(position: int, entity_id: str) -> str:
    """By the document's position, because two documents may share an id."""
    return f"d{position}-{entity_id}"


def node_properties(document: Document, entity: Entity) -> Properties:
    values = (
        entity.name,
        entity.type,
        entity.category,
        entity.value,
        " | ".join(entity.aliases()),
        document.id,
    )
    return {key: value for key, value in zip(NODE_PROPERTIES, values, strict=True) if value}


def edge_properties(document: Document, relation: Relation) -> Properties:
    values = relation.predicate, relation.score, relation.past, document.evidence(relation), document.id
    return dict(zip(EDGE_PROPERTIES, values, strict=True))
