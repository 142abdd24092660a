"""The spaCy component: `nlp.add_pipe("thingraph")`."""

from collections.abc import Iterable, Iterator
from itertools import tee

import msgspec

from thingraph.document import Document
from thingraph.extraction.extractor import DEFAULT_THRESHOLD
from thingraph.extraction.loading import load
from thingraph.integrations.extras import needs_extra

with needs_extra("spacy"):
    from spacy.language import Language
    from spacy.tokens import Doc, Span
    from spacy.util import filter_spans

_KEY = "thingraph"


class Component:
    """Sets `doc._.graph`, `doc.spans["thingraph"]` and, unless an earlier component has, `doc.ents`."""

    def __init__(self, model: str | None, threshold: float) -> None:
        self._settings = model, threshold
        self._extractor = load(model, threshold=threshold)

    def __reduce__(self) -> tuple[type[Component], tuple[str | None, float]]:
        # Where `n_process` spawns its workers, each loads the model again.
        return Component, self._settings

    def __call__(self, doc: Doc) -> Doc:
        return _annotated(doc, self._extractor.extract(doc.text))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 0) -> Iterator[Doc]:
        """The extractor makes its own batches."""
        read, annotated = tee(docs)
        return map(_annotated, annotated, self._extractor.extract_many(doc.text for doc in read), strict=True)


@Language.factory(
    _KEY,
    default_config={"model": None, "threshold": DEFAULT_THRESHOLD},
    assigns=["doc.ents", "doc.spans", "doc._.graph"],
)
def make_component(nlp: Language, name: str, model: str | None, threshold: float) -> Component:
    return Component(model, threshold)


def _annotated(doc: Doc, document: Document) -> Doc:
    # As JSON, the graph survives `Doc.to_bytes` and `DocBin`.
    doc.user_data[_KEY] = msgspec.json.encode(document)
    spans: list[Span] = []
    names: list[Span] = []
    for entity in document.entities:
        for mention in entity.mentions:
            span = doc.char_span(mention.start, mention.end, entity.type, entity.id, alignment_mode="expand")
            if span is not None:
                spans.append(span)
                names += [span] * (mention.kind in ("name", "date"))
    doc.spans[_KEY] = sorted(spans)
    if not doc.has_annotation("ENT_IOB"):
        doc.set_ents(filter_spans(names))
    return doc


def _graph(doc: Doc) -> Document | None:
    return msgspec.json.decode(doc.user_data[_KEY], type=Document) if _KEY in doc.user_data else None


Doc.set_extension("graph", getter=_graph, force=True)
