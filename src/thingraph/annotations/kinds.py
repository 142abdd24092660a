"""The kind of a mention, for the files that do not give it."""

from thingraph.annotations.synonyms import label_categories
from thingraph.document import Kind
from thingraph.extraction.dates import iso_date
from thingraph.ontology.countries import COUNTRY_OF_ADJECTIVE

PRONOUNS = frozenset({
    "he", "him", "his", "she", "her", "hers", "it", "its", "i", "me", "my", "we", "us", "our", "they", "them",
    "their",
})  # fmt: skip


def kind_by_spelling(text: str, label: str, *, has_capitals: bool) -> Kind:
    """`has_capitals` is whether any mention of its entity has some.

    A term such as "aspirin" counts as a name, as it is to be a node wherever it stands.
    """
    lowered, label = text.lower(), label.lower()
    if label == "date" or (label in ("time", "thing") and iso_date(text)):
        return "date"
    if lowered in PRONOUNS and not (text.isupper() and text != "I"):
        return "pronoun"
    if lowered in COUNTRY_OF_ADJECTIVE and (label == "thing" or label_categories(label) == ["Place"]):
        return "adjective"
    return "nominal" if label == "occupation" or (has_capitals and text.islower()) else "name"
