"""The rule that says when entities of different documents are one thing."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from urllib.parse import quote

from pyoxigraph import NamedNode

from thingraph.document import Entity
from thingraph.extraction.names import name_words
from thingraph.ontology.countries import COUNTRY_OF_NAME
from thingraph.ontology.types import VALUE_TYPES

_THING = "urn:thingraph:thing:"
_BETWEEN_INITIALS = re.compile(r"(?<=\b[a-z]) (?=[a-z]\b)")

# What stands beside a surname without telling its bearers apart.
_NOT_A_GIVEN_NAME = """
    mr mrs ms miss mx messrs mme madame monsieur herr frau sir dame lord lady aunt uncle dr doctor prof
    professor president vice prime minister chancellor secretary senator sen governor gov mayor councillor
    rep judge justice general gen colonel col major captain capt lieutenant lt sergeant sgt admiral officer
    detective inspector chief coach nurse rev reverend father brother sister bishop rabbi imam sheikh st
    saint jr sr da de del della den der di dos du el ibn la le ten ter van von
"""
# Every country, town or firm has its own "Supreme Court" or "Board of Directors".
_GENERIC = """
    academy act administration affairs agency agriculture air airport and annual appeal appeals army
    assembly association authority avenue bank board bridge bureau cabinet castle cathedral center central
    centre chamber church city civil club college commerce commission committee commons company conference
    congress constitution council county court defence defense department directors district east eastern
    education empire energy engineering executive federal finance fire for force foreign foundation general
    government group guard hall health high hospital house hr human institute interior international island
    it justice king labor labour lake league legal library main marketing meeting ministry museum national
    navy north northern of office old park parliament party police public queen representatives republic
    resources river road sales school senate service society south southern square state station street
    supreme team town trade transport treasury union university war west western
"""
_NO_NAME_WORDS = frozenset(_NOT_A_GIVEN_NAME.split())
_GENERIC_WORDS = frozenset(_GENERIC.split())


@lru_cache(maxsize=1 << 15)
def name_key(name: str) -> str:
    """What the spellings of one name share."""
    return _BETWEEN_INITIALS.sub("", " ".join(name_words(name)))


def things_of(entities: Sequence[Entity]) -> dict[str, NamedNode]:
    """By entity id, the shared node of each of one document's entities that has one."""
    things = {
        entity.id: thing
        for entity in entities
        if _is_named(entity) and (thing := _thing(entity.category, entity.name))
    }
    # Namesakes that the document itself keeps apart cannot both be the shared thing.
    bearers = Counter(things.values())
    return {key: thing for key, thing in things.items() if bearers[thing] == 1}


def country_name(thing: NamedNode) -> str | None:
    return _COUNTRY_OF_THING.get(thing)


def _is_named(entity: Entity) -> bool:
    kinds = {mention.kind for mention in entity.mentions}
    is_country = "adjective" in kinds and entity.type == "Country"
    return entity.type not in VALUE_TYPES and ("name" in kinds or is_country)


@lru_cache(maxsize=1 << 15)
def _thing(category: str, name: str) -> NamedNode | None:
    words = name_key(COUNTRY_OF_NAME.get(name.lower(), name) if category == "Place" else name).split()
    if category == "Person" and not _is_full_name(name):
        return None
    if _GENERIC_WORDS.issuperset(words):
        return None
    return NamedNode(f"{_THING}{quote(category, safe='')}/{quote('_'.join(words), safe='')}")


def _is_full_name(name: str) -> bool:
    """A surname with a given name or two initials. "O'Brien" and "Day-Lewis" are one word each."""
    *given, surname = [name_key(word) for word in name.replace(".", ". ").split()] or [""]
    if surname in ("jr", "sr"):
        *given, surname = given or [""]
    letters = "".join(word for word in given if word not in _NO_NAME_WORDS and word != "the")
    return len(letters) > 1 and len(surname) > 1


_COUNTRY_OF_THING = {_thing("Place", name): name for name in set(COUNTRY_OF_NAME.values())}
