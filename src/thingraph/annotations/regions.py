"""Between entities and the regions of annotation tools, which draw every arrow between two mentions."""

from collections.abc import Callable
from itertools import product
from typing import NamedTuple

from thingraph.annotations.kinds import kind_by_spelling
from thingraph.annotations.notes import Notes
from thingraph.annotations.records import Given, GivenEntity, GivenRelation
from thingraph.document import Document, Entity, Kind, Mention, Relation

SAME = "sameAs"
_SAME_LABELS = ("sameas", "coref", "coreference", "equiv", "alias")
_PAST = "_past"


class Region(NamedTuple):
    id: str
    mention: Mention
    type: str
    # Given only where the spelling would suggest another.
    kind: Kind | None


class Arrow(NamedTuple):
    source: str
    label: str
    target: str


def nearest_mentions(subject: Entity, relation: Relation, target: Entity) -> tuple[Mention, Mention]:
    """The two mentions that most likely state a fact: within its evidence, and close together."""

    def within_evidence(entity: Entity) -> list[Mention]:
        spans = relation.evidence
        inside = [each for each in entity.mentions if any(s.start <= each.start < s.end for s in spans)]
        return inside or list(entity.mentions)

    pairs = product(within_evidence(subject), within_evidence(target))
    return min(pairs, key=lambda pair: abs(pair[0].start - pair[1].start))


def drawn(document: Document) -> tuple[list[Region], list[Arrow]]:
    """A region for each mention, and an arrow for each fact and from each later mention to the one before."""
    regions: dict[tuple[str, int], Region] = {}
    arrows = []
    for entity in document.entities:
        has_capitals = not all(mention.text.islower() for mention in entity.mentions)
        for position, mention in enumerate(entity.mentions):
            number = len(regions) + 1
            is_plain = mention.kind == kind_by_spelling(mention.text, entity.type, has_capitals=has_capitals)
            kind = None if is_plain else mention.kind
            regions[entity.id, id(mention)] = Region(f"T{number}", mention, entity.type, kind)
            if position:
                arrows.append(Arrow(f"T{number}", SAME, f"T{number - 1}"))
    for subject, relation, target in document.facts():
        first, second = nearest_mentions(subject, relation, target)
        label = relation.predicate + _PAST * relation.past
        arrows.append(Arrow(regions[subject.id, id(first)].id, label, regions[target.id, id(second)].id))
    return list(regions.values()), arrows


def gathered(text: str, regions: list[GivenEntity], arrows: list[Arrow], place: str, notes: Notes) -> Given:
    """The inverse of `drawn`. An entity has the type of its first region."""
    parents = {str(region.id): str(region.id) for region in regions}

    def root(region_id: str) -> str:
        while parents.get(region_id, region_id) != region_id:
            parents[region_id] = parents[parents[region_id]]
            region_id = parents[region_id]
        return region_id

    facts = []
    for arrow in arrows:
        if arrow.label.lower() in _SAME_LABELS and arrow.source in parents and arrow.target in parents:
            parents[root(arrow.source)] = root(arrow.target)
        else:
            facts.append(arrow)
    entities = _merged(regions, root, place, notes)
    ids = {key: str(entity.id) for key, entity in entities.items()}
    relations = [
        GivenRelation(subject, label.removesuffix(_PAST), target, past=label.endswith(_PAST))
        for subject, label, target in dict.fromkeys(
            (ids.get(root(source), source), label, ids.get(root(target), target))
            for source, label, target in facts
        )
    ]
    return Given(text, list(entities.values()), relations)


def _merged(
    regions: list[GivenEntity], root: Callable[[str], str], place: str, notes: Notes
) -> dict[str, GivenEntity]:
    entities: dict[str, GivenEntity] = {}
    for region in regions:
        entity = entities.setdefault(
            root(str(region.id)), GivenEntity(f"e{len(entities) + 1}", region.type, [])
        )
        entity.mentions += region.mentions
        if region.type != entity.type:
            detail = f"{region.id} is {region.type}, not {entity.type}"
            notes.remark(place, "mentions of one thing with two types, which gets the first", detail)
    return entities
