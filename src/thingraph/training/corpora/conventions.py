"""What the mappings of several data sets share."""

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
