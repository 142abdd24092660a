"""Every class and property of Schema.org 30.0 (CC BY-SA 3.0), for the terms that users add."""

from collections.abc import Container
from functools import cache
from pathlib import Path

from thingraph.ontology.types import ROOTS


@cache
def schema_terms() -> dict[str, list[str]]:
    """Each term, with its parents if it is a class."""
    lines = Path(__file__).with_suffix(".tsv").read_text(encoding="utf-8").splitlines()
    return {term: parents for term, *parents in map(str.split, lines)}


def folded(term: str) -> str:
    """The same for "sports_team", "Sports Team" and "SportsTeam"."""
    return "".join(filter(str.isalnum, term)).casefold() or term


@cache
def _classes() -> dict[str, str]:
    return {folded(term): term for term in schema_terms() if not term[0].islower()}


def schema_class(label: str) -> str | None:
    """The class that a label spells, in any letter case."""
    return _classes().get(folded(label))


def nearest_class(name: str, among: Container[str]) -> str:
    """The nearest of a Schema.org class and its ancestors that is among the given ones, else Thing."""
    queue = [name]
    for current in queue:
        if current in among and current != "Thing":
            return current
        queue += schema_terms()[current]
    # Dates, numbers and other data types have no place under Thing.
    return "Thing" if "Thing" in queue else "Intangible"


def schema_category(name: str) -> str:
    return ROOTS[nearest_class(name, ROOTS)]
