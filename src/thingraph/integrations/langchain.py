"""A LangChain graph transformer that stands in for `LLMGraphTransformer`."""

import asyncio
import re
import warnings
from collections.abc import Iterable, Sequence

from thingraph.document import Document, Entity
from thingraph.extraction.extractor import Extractor
from thingraph.extraction.loading import load
from thingraph.integrations.extras import needs_extra
from thingraph.ontology.schema import folded
from thingraph.ontology.types import VALUE_TYPES
from thingraph.writing.property_graph import edge_properties

with needs_extra("langchain"):
    from langchain_core.documents import Document as Source
    from langchain_neo4j.graphs.graph_document import GraphDocument, Node, Relationship


class GraphTransformer:
    """`allowed_nodes` and `allowed_relationships` match in any letter case, with or without underscores."""

    def __init__(
        self,
        extractor: Extractor | None = None,
        *,
        allowed_nodes: Sequence[str] = (),
        allowed_relationships: Sequence[str | tuple[str, str, str]] = (),
    ) -> None:
        self._extractor = extractor or load()
        self._labels = {folded(label): label for label in allowed_nodes}
        # A bare relationship allows any ends.
        patterns = [("", each, "") if isinstance(each, str) else each for each in allowed_relationships]
        self._patterns = {tuple(map(folded, pattern)) for pattern in patterns}
        vocabulary = self._extractor.vocabulary
        known = set(map(folded, [*vocabulary.types, *vocabulary.categories, *vocabulary.predicate_index]))
        wanted = [*allowed_nodes, *(name for _, name, _ in patterns)]
        if unknown := [name for name in wanted if folded(name) not in known]:
            warnings.warn(f"the model never finds {', '.join(unknown)}", stacklevel=2)

    def convert_to_graph_documents(
        self, documents: Iterable[Source], config: object = None
    ) -> list[GraphDocument]:
        sources = list(documents)
        graphs = self._extractor.extract_many(source.page_content for source in sources)
        return list(map(self._graph_document, sources, graphs, strict=True))

    def process_response(self, document: Source, config: object = None) -> GraphDocument:
        return self.convert_to_graph_documents([document])[0]

    async def aconvert_to_graph_documents(
        self, documents: Iterable[Source], config: object = None
    ) -> list[GraphDocument]:
        return await asyncio.to_thread(self.convert_to_graph_documents, documents)

    async def aprocess_response(self, document: Source, config: object = None) -> GraphDocument:
        return await asyncio.to_thread(self.process_response, document)

    def _graph_document(self, source: Source, document: Document) -> GraphDocument:
        nodes = {
            entity.id: Node(id=entity.value or entity.name, type=label, properties={"type": entity.type})
            for entity in document.entities
            if (label := self._label(entity))
        }
        relationships = []
        for relation in document.relations:
            start, end = nodes.get(relation.subject), nodes.get(relation.object)
            if start and end and self._allows(start.type, relation.predicate, end.type):
                properties = edge_properties(document, relation)
                del properties["document"]
                name = re.sub(r"(?<=[a-z])(?=[A-Z])| ", "_", relation.predicate).upper()
                relationships.append(Relationship(source=start, target=end, type=name, properties=properties))
        return GraphDocument(nodes=list(nodes.values()), relationships=relationships, source=source)

    def _label(self, entity: Entity) -> str | None:
        """Graph stores join nodes by label and name, so by default it is the category, which varies least."""
        if not self._labels:
            return entity.type if entity.type in VALUE_TYPES else entity.category
        names = map(folded, [*self._extractor.vocabulary.lineage(entity.type), entity.category])
        return next((self._labels[name] for name in names if name in self._labels), None)

    def _allows(self, start: str, predicate: str, end: str) -> bool:
        options = {("", folded(predicate), ""), (folded(start), folded(predicate), folded(end))}
        return not self._patterns or bool(options & self._patterns)
