"""English text to a knowledge graph typed with Schema.org."""

from thingraph.document import Document, Entity, MarkedPair, Mention, Relation, Span, Word
from thingraph.errors import InputError, ModelError, ThingraphError
from thingraph.extraction.extractor import Extractor, load

__all__ = [
    "Document",
    "Entity",
    "Extractor",
    "InputError",
    "MarkedPair",
    "Mention",
    "ModelError",
    "Relation",
    "Span",
    "ThingraphError",
    "Word",
    "load",
]
