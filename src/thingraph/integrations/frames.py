"""Documents as a networkx graph or a pandas data frame. Each library is imported on first use."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from thingraph.document import Document
from thingraph.integrations.extras import needs_extra
from thingraph.writing.property_graph import edge_properties, node_key, node_properties
from thingraph.writing.rows import FactRow, fact_rows

if TYPE_CHECKING:
    from networkx import MultiDiGraph
    from pandas import DataFrame


def to_networkx(documents: Document | Iterable[Document]) -> MultiDiGraph[str]:
    """Edge keys are predicates. Nodes are entity ids, such as "e1", or "d0-e1" for many documents."""
    with needs_extra("networkx"):
        from networkx import MultiDiGraph

    graph: MultiDiGraph[str] = MultiDiGraph()
    for position, document in enumerate([documents] if isinstance(documents, Document) else documents):
        keys = {e.id: e.id if document is documents else node_key(position, e.id) for e in document.entities}
        for entity in document.entities:
            graph.add_node(keys[entity.id], **node_properties(document, entity))
        for each in document.relations:
            graph.add_edge(
                keys[each.subject], keys[each.object], each.predicate, **edge_properties(document, each)
            )
    return graph


def to_pandas(documents: Document | Iterable[Document]) -> DataFrame:
    """A row for each fact, with the columns of the CSV format."""
    with needs_extra("pandas"):
        from pandas import DataFrame

    many = [documents] if isinstance(documents, Document) else documents
    frame = DataFrame([row for document in many for row in fact_rows(document)], columns=FactRow._fields)
    # Without rows, pandas cannot tell these types.
    return frame.astype({"score": float, "past": bool})
