"""Aligns predicted mentions with labelled ones, and scores the references to named things."""

from collections import defaultdict

from thingraph.document import Document, Entity, Mention
from thingraph.evaluation.confusion import NOTHING
from thingraph.evaluation.names import Compared
from thingraph.evaluation.sections import Section


class Alignment:
    """Two mentions are one where they end together, or share half of the characters that they cover."""

    def __init__(self, labelled: Document) -> None:
        self._at: defaultdict[int, list[tuple[Entity, Mention]]] = defaultdict(list)
        for entity in labelled.entities:
            for mention in entity.mentions:
                for offset in range(mention.start, mention.end):
                    self._at[offset].append((entity, mention))

    def counterpart(self, mention: Mention) -> tuple[Entity, Mention] | None:
        def shared(other: Mention) -> float:
            covered = max(mention.end, other.end) - min(mention.start, other.start)
            return (min(mention.end, other.end) - max(mention.start, other.start)) / covered

        touching = [each for offset in range(mention.start, mention.end) for each in self._at.get(offset, ())]
        fitting = [each for each in touching if shared(each[1]) >= 0.5 or each[1].end == mention.end]
        return max(fitting, key=lambda each: shared(each[1]), default=None)

    def owners(self, mentions: tuple[Mention, ...]) -> list[str]:
        """The id of a labelled entity for each mention that has one."""
        return [found[0].id for mention in mentions if (found := self.counterpart(mention))]


def _references(entity: Entity) -> list[Mention]:
    """Every mention of a named entity but its first name."""
    first = next((mention for mention in entity.mentions if mention.kind == "name"), None)
    return [mention for mention in entity.mentions if mention is not first] if first else []


def score_coreference(compared: Compared, section: Section) -> None:
    """A reference is right where the labels join it to another name of its predicted entity."""
    entities = (entity for record, _ in compared for entity in record.document.entities)
    kinds = {mention.kind for entity in entities for mention in _references(entity)}
    for record, predicted in compared:
        alignment = Alignment(record.document)
        missed = {each: None for entity in record.document.entities for each in _references(entity)}
        for entity in predicted.entities:
            names = [each for each in entity.mentions if each.kind == "name"]
            owners = {name: alignment.owners((name,)) for name in names}
            for mention in _references(entity):
                found = alignment.counterpart(mention)
                if found and any(found[0].id in ids for name, ids in owners.items() if name is not mention):
                    if missed.pop(found[1], False) is None:
                        section.add(record, found[1].kind, found[1].kind)
                elif mention.kind in kinds:
                    section.add(record, NOTHING, mention.kind, mention, names[0])
        for entity in record.document.entities:
            names = [each for each in entity.mentions if each.kind == "name"]
            for mention in filter(missed.__contains__, entity.mentions):
                section.add(record, mention.kind, NOTHING, mention, *names[:1])
