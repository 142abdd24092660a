"""What the mappings of several data sets share."""

import re
from collections.abc import Hashable

from thingraph.document import Kind, Span
from thingraph.extraction.dates import iso_date
from thingraph.ontology.countries import COUNTRY_OF_ADJECTIVE
from thingraph.ontology.predicates import PREDICATES, SEMEVAL_PREDICATES
from thingraph.training.examples import Draft

PRONOUNS = frozenset("he him his she her hers it its i me my we us our they them their".split())
SCHEMA_PREDICATES = {each.name: each for each in PREDICATES if each.name not in SEMEVAL_PREDICATES.values()}

# Ordinary prose seldom states a SemEval relation, so an unlabelled pair of its nouns is a weak negative.
UNRELATED_NOUNS = dict.fromkeys(SEMEVAL_PREDICATES.values(), 0.2)

# Sets tag these as places or organizations, though they name neither.
_GROUP_WORD = re.compile(
    r"(?:\w+[ -])?(?:(?:Europe|Afric|Asi|Americ|Californi|Rom|Bavari|Scandinavi|Kore|Anglic|Luther|Christi"
    r"|Presbyteri|Tex|Ottom|Norm)an|Arab|Muslim|Islamic|Islamist|Sunni|Shiite|Shia|Jew|Jewish|Catholic"
    r"|Protestant|Methodist|Baptist|Orthodox|Hindu|Sikh|Buddhist|Kurd|Kurdish|Celtic|Saxon|Hispanic)s?"
)
_HONORIFIC = re.compile(r"(?:Mr|Mrs|Ms|Dr|Prof)\.? (?=\w)")


def is_group_word(text: str) -> bool:
    """As "Catholic", "West African" or "Germans"."""
    is_demonym = text.endswith("s") and text[:-1].lower() in COUNTRY_OF_ADJECTIVE
    is_modified = " " in text and not text.startswith(("North", "South", "East", "West", "Central", "Roman"))
    is_group = _GROUP_WORD.fullmatch(text) and not is_modified and text.lower() not in COUNTRY_OF_ADJECTIVE
    return is_demonym or bool(is_group)


def without_honorific(draft: Draft, span: Span) -> Span:
    honorific = _HONORIFIC.match(draft.text, span.start, span.end)
    return Span(honorific.end(), span.end) if honorific else span


def kind_by_spelling(text: str) -> Kind:
    if text.lower() in PRONOUNS and text != "US":
        return "pronoun"
    if text.lower() in COUNTRY_OF_ADJECTIVE:
        return "adjective"
    if iso_date(text):
        return "date"
    return "nominal" if text.islower() else "name"


def add_end(draft: Draft, key: Hashable, span: Span, roles: tuple[str, ...]) -> None:
    """Adds one end of a fact from a set that gives no types. `roles` is the predicate's domain or range."""
    kind = "date" if roles == ("Date",) else kind_by_spelling(draft.text_of(span))
    draft.mention(key, span, kind, "|".join(roles))


def add_fact(draft: Draft, subject: Span, predicate: str, target: Span) -> None:
    ends = SCHEMA_PREDICATES[predicate.partition("|")[0]]
    add_end(draft, subject, subject, ends.subjects)
    add_end(draft, target, target, ends.objects)
    draft.fact(subject, predicate, target)
