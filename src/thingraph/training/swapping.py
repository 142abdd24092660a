"""Swaps an example's names for others of the same type, so that a model learns phrasing and not names."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from itertools import accumulate
from random import Random

from msgspec.structs import replace

from thingraph.document import Entity, Mention, Span
from thingraph.extraction.mentions import NAME
from thingraph.training.examples import Example

_SWAPPED_SHARE = 0.6
_LONGEST_ACRONYM = 5
# These pools would put a battle in a festival's sentence, or a road in a town's.
_TOO_WIDE = (
    "",
    "Place",
    "Event",
    "Intangible",
    "Thing",
    "CreativeWork",
    "Organization",
    "AdministrativeArea",
)
_SEX_OF_PRONOUN = dict.fromkeys(("he", "him", "his"), "man") | dict.fromkeys(("she", "her", "hers"), "woman")


def _pool(entity: Entity) -> str:
    """People keep their sex where a pronoun shows it, and a bare first name or surname stays bare."""
    if entity.type != "Person":
        return entity.type
    sexes = [_SEX_OF_PRONOUN.get(mention.text.lower(), "") for mention in entity.mentions]
    return f"Person {max(sexes)} {' ' in _fullest(entity)}"


def _fullest(entity: Entity) -> str:
    return max((mention.text for mention in entity.mentions if mention.kind == "name"), key=len, default="")


class NameSwapper:
    def __init__(self, examples: Iterable[Example]) -> None:
        pools: defaultdict[str, dict[str, None]] = defaultdict(dict)
        for example in examples:
            if NAME in example.coverage.exact:
                for entity in example.document.entities:
                    if (name := _fullest(entity))[:1].isupper() and "\n" not in name:
                        pools[_pool(entity)][name] = None
        self._pools = {
            pool: list(names) for pool, names in pools.items() if pool not in _TOO_WIDE and "|" not in pool
        }

    def swap(self, example: Example, random: Random) -> Example:
        document = example.document
        edits = sorted(
            (mention.start, mention.end, text)
            for entity in document.entities
            if random.random() < _SWAPPED_SHARE
            for mention, text in self._renamed(entity, random)
        )
        ends = [end for _, end, _ in edits]
        shifts = [0, *accumulate(len(text) - (end - start) for start, end, text in edits)]
        kept_starts = [0, *ends]
        pieces = [
            document.text[kept:start] + text
            for kept, (start, _, text) in zip(kept_starts, edits, strict=False)
        ]
        swapped = "".join(pieces) + document.text[kept_starts[-1] :]

        def moved(offset: int) -> int:
            return offset + shifts[bisect_right(ends, offset)]

        def moved_mention(mention: Mention) -> Mention:
            start, end = moved(mention.start), moved(mention.end)
            return replace(mention, start=start, end=end, text=swapped[start:end])

        entities = tuple(
            replace(each, mentions=tuple(map(moved_mention, each.mentions))) for each in document.entities
        )
        unsure = tuple(Span(moved(span.start), moved(span.end)) for span in example.unsure)
        return replace(example, document=replace(document, text=swapped, entities=entities), unsure=unsure)

    def _renamed(self, entity: Entity, random: Random) -> list[tuple[Mention, str]]:
        """New texts for the entity's names, or none where one of them is an alias that cannot follow."""
        old, pool = _fullest(entity), self._pools.get(_pool(entity))
        if not old or not pool or any(mention.kind == "adjective" for mention in entity.mentions):
            return []
        new = random.choice(pool)
        new = (
            new.upper()
            if old.isupper() and len(old) > _LONGEST_ACRONYM
            else new.lower()
            if old.islower()
            else new
        )
        forms = (
            {old.split()[0]: new.split()[0], old.split()[-1]: new.split()[-1]}
            if entity.type == "Person"
            else {}
        )
        forms[old] = new
        names = [mention for mention in entity.mentions if mention.kind == "name"]
        return (
            [(name, forms[name.text]) for name in names] if all(name.text in forms for name in names) else []
        )
