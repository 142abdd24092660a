"""English text to a knowledge graph typed with Schema.org."""

from thingraph.document import Document, Entity, MarkedPair, Mention, Relation, Source, Span, Word
from thingraph.errors import InputError, ModelError, ThingraphError
from thingraph.extraction.extractor import Extractor
from thingraph.extraction.loading import load

__all__ = [
    "Document",
    "Entity",
    "Extractor",
    "InputError",
    "MarkedPair",
    "Mention",
    "ModelError",
    "Relation",
    "Source",
    "Span",
    "ThingraphError",
    "Word",
    "load",
]
