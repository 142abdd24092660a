"""The one data model. Offsets count code points in `Document.text`, end exclusive."""

from typing import TYPE_CHECKING, Literal

from msgspec import Struct

if TYPE_CHECKING:
    from networkx import MultiDiGraph
    from pandas import DataFrame

Kind = Literal["name", "nominal", "pronoun", "adjective", "date"]


class Span(Struct, frozen=True, order=True, gc=False):
    start: int
    end: int


class Mention(Struct, frozen=True, gc=False):
    """One place where the text speaks of an entity."""

    start: int
    end: int
    text: str
    kind: Kind
    score: float


class Entity(Struct, frozen=True, omit_defaults=True, gc=False):
    """A node of the graph. `value` is the ISO 8601 form of a date that has an unambiguous one."""

    id: str
    name: str
    type: str
    category: str
    mentions: tuple[Mention, ...]
    value: str | None = None

    def aliases(self) -> list[str]:
        """The other names that the text gives it."""
        names = (" ".join(mention.text.split()) for mention in self.mentions if mention.kind == "name")
        return [name for name in dict.fromkeys(names) if name != self.name]


class Relation(Struct, frozen=True, omit_defaults=True, gc=False):
    """An edge between two entity ids. `past` means that the text says it no longer holds."""

    subject: str
    predicate: str
    object: str
    score: float
    evidence: tuple[Span, ...]
    past: bool = False


class Word(Struct, frozen=True, omit_defaults=True, gc=False):
    """A word or punctuation mark. In a parsed document `head` indexes `Document.words`; a root is its own."""

    start: int
    end: int
    text: str
    category: str
    score: float
    head: int | None = None
    dependency: str | None = None


class Source(Struct, frozen=True, omit_defaults=True, gc=False):
    """Where a text was read. Pages and rows count from 1."""

    file: str
    page: int | None = None
    row: int | None = None


class Document(Struct, frozen=True, omit_defaults=True, gc=False):
    """A text with its graph, or with its words labelled."""

    id: str
    text: str
    entities: tuple[Entity, ...]
    relations: tuple[Relation, ...]
    words: tuple[Word, ...] | None = None
    source: Source | None = None

    def facts(self) -> list[tuple[Entity, Relation, Entity]]:
        """Each relation between its subject and its object."""
        entities = {entity.id: entity for entity in self.entities}
        return [(entities[each.subject], each, entities[each.object]) for each in self.relations]

    def evidence(self, relation: Relation) -> str:
        """The sentences that state a relation, on one line."""
        return " … ".join(" ".join(self.text[span.start : span.end].split()) for span in relation.evidence)

    # These import what they call, since it imports this module.

    def to_networkx(self) -> MultiDiGraph[str]:
        """The graph, with entity ids as nodes and predicates as edge keys."""
        from thingraph.integrations.frames import to_networkx

        return to_networkx(self)

    def to_pandas(self) -> DataFrame:
        """A row for each fact."""
        from thingraph.integrations.frames import to_pandas

        return to_pandas(self)

    def _repr_html_(self) -> str:
        from thingraph.integrations.notebook import notebook_html

        return notebook_html(self)


class MarkedPair(Struct, frozen=True, gc=False):
    """A sentence with two marked spans, and its SemEval label where that is known."""

    id: str
    text: str
    first: Span
    second: Span
    label: str | None = None
