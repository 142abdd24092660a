"""English text to a knowledge graph typed with Schema.org."""

from importlib import import_module
from typing import TYPE_CHECKING

from thingraph.document import Document, Entity, MarkedPair, Mention, Relation, Source, Span, Word
from thingraph.errors import InputError, ModelError, ThingraphError

if TYPE_CHECKING:
    from thingraph.annotations.converting import convert
    from thingraph.evaluation.evaluating import evaluate
    from thingraph.extraction.extractor import Extractor
    from thingraph.extraction.loading import load
    from thingraph.integrations.frames import to_networkx, to_pandas
    from thingraph.reading.inputs import read
    from thingraph.store import Store
    from thingraph.training.adapting.training import train
    from thingraph.writing.formats import dumps
    from thingraph.writing.saving import write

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
    "Store",
    "ThingraphError",
    "Word",
    "convert",
    "dumps",
    "evaluate",
    "load",
    "read",
    "to_networkx",
    "to_pandas",
    "train",
    "write",
]

# Imported on first use, so that a program pays only for the libraries that it needs.
_MODULES = {
    "Extractor": "extraction.extractor",
    "Store": "store",
    "convert": "annotations.converting",
    "dumps": "writing.formats",
    "evaluate": "evaluation.evaluating",
    "load": "extraction.loading",
    "read": "reading.inputs",
    "to_networkx": "integrations.frames",
    "to_pandas": "integrations.frames",
    "train": "training.adapting.training",
    "write": "writing.saving",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'thingraph' has no attribute {name!r}")
    return getattr(import_module(f"thingraph.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
