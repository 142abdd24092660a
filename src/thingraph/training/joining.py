"""Joins short passages into one text, so that a model learns that sharing a page relates nothing."""

from collections.abc import Iterable

from msgspec.structs import replace

from thingraph.document import Document, Entity, Relation
from thingraph.training.examples import Example


def joined(first: Example, others: Iterable[Example]) -> Example:
    """For examples of one set that labels only mentions and facts. One that repeats a name is left out."""
    text, taken = "", set[str]()
    entities: list[Entity] = []
    relations: list[Relation] = []
    for document in (example.document for example in (first, *others)):
        mentions = (mention for entity in document.entities for mention in entity.mentions)
        words = {word for each in mentions if each.kind == "name" for word in each.text.lower().split()}
        if not taken.isdisjoint(words):
            continue
        taken |= words
        shift = len(text)
        for entity in document.entities:
            moved = (
                replace(each, start=each.start + shift, end=each.end + shift) for each in entity.mentions
            )
            entities.append(replace(entity, id=f"{shift} {entity.id}", mentions=tuple(moved)))
        relations += [
            replace(each, subject=f"{shift} {each.subject}", object=f"{shift} {each.object}")
            for each in document.relations
        ]
        text += document.text + "\n\n"
    return replace(first, document=Document("", text, tuple(entities), tuple(relations)))
