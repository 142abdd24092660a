"""The predicates of the default model, with their domains and ranges."""

from msgspec import Struct

NOUN = "Noun"


class Predicate(Struct, frozen=True, omit_defaults=True):
    """An end is a category, Date, Occupation, or Noun: a common noun that refers to nothing named."""

    name: str
    subjects: tuple[str, ...]
    objects: tuple[str, ...]
    symmetric: bool = False
    # Stated within one sentence, or not at all.
    local: bool = False
    can_end: bool = False
    # The most objects that one subject can have, where there is such a number.
    most: int | None = None
    # Of the predicates in one group, at most one joins the same two things.
    group: str | None = None
    # The Schema.org classes that an end must have, where its category is too wide.
    subject_types: tuple[str, ...] = ()
    object_types: tuple[str, ...] = ()


# SemEval-2010 Task 8's relations. The subject is the first role.
SEMEVAL_PREDICATES = {
    "Cause-Effect": "causes",
    "Component-Whole": "componentOf",
    "Content-Container": "storedIn",
    "Entity-Destination": "movesTo",
    "Entity-Origin": "comesFrom",
    "Instrument-Agency": "usedBy",
    "Member-Collection": "belongsTo",
    "Message-Topic": "hasTopic",
    "Product-Producer": "producedBy",
}
SEMEVAL_LABELS = (
    "Other",
    *(relation + roles for roles in ("(e1,e2)", "(e2,e1)") for relation in SEMEVAL_PREDICATES),
)

_PERSON, _ORGANIZATION, _PLACE, _DATE = ("Person",), ("Organization",), ("Place",), ("Date",)
_WORK = ("CreativeWork",)
_AGENT = _PERSON + _ORGANIZATION
_SCREENED = ("Movie", "TVSeries", "VideoGame")

PREDICATES = (
    Predicate("birthPlace", _PERSON, _PLACE),
    Predicate("deathPlace", _PERSON, _PLACE),
    Predicate("birthDate", _PERSON, _DATE, most=1),
    Predicate("deathDate", _PERSON, _DATE, most=1),
    Predicate("nationality", _PERSON, _PLACE, object_types=("Country",)),
    Predicate("homeLocation", _PERSON, _PLACE, local=True, can_end=True),
    Predicate("spouse", _PERSON, _PERSON, symmetric=True, can_end=True, group="kin"),
    Predicate("sibling", _PERSON, _PERSON, symmetric=True, group="kin"),
    Predicate("parent", _PERSON, _PERSON, most=2, group="kin"),
    Predicate("alumniOf", _PERSON, _ORGANIZATION),
    Predicate("worksFor", _PERSON, _ORGANIZATION, can_end=True),
    Predicate("memberOf", _PERSON, _ORGANIZATION, can_end=True),
    Predicate("jobTitle", _PERSON, ("Occupation",), can_end=True),
    Predicate("founder", _ORGANIZATION, _AGENT),
    Predicate("foundingDate", _ORGANIZATION, _DATE, most=1),
    Predicate("parentOrganization", _ORGANIZATION, _ORGANIZATION, can_end=True),
    Predicate("location", ("Organization", "Event"), _PLACE, local=True, can_end=True),
    Predicate("author", _WORK, _AGENT),
    Predicate("director", _WORK, _PERSON, subject_types=_SCREENED),
    Predicate("actor", _WORK, _PERSON, subject_types=_SCREENED),
    Predicate(
        "byArtist",
        _WORK,
        _AGENT,
        subject_types=("MusicRecording", "MusicAlbum"),
        object_types=("MusicGroup",),
    ),
    Predicate("composer", _WORK, _AGENT, subject_types=("MusicComposition",)),
    Predicate("producer", _WORK, _AGENT),
    Predicate("productionCompany", _WORK, _ORGANIZATION, subject_types=("Movie", "TVSeries")),
    Predicate("publisher", _WORK, _AGENT),
    Predicate("datePublished", _WORK, _DATE),
    Predicate("startDate", ("Event",), _DATE, local=True, most=1),
    Predicate("manufacturer", ("Product",), _ORGANIZATION),
    Predicate("containedInPlace", _PLACE, _PLACE, local=True),
    Predicate("award", (*_AGENT, "CreativeWork", "Product"), ("Intangible",)),
    *(Predicate(name, (NOUN,), (NOUN,), local=True) for name in SEMEVAL_PREDICATES.values()),
)


def opposite_label(label: str) -> str:
    """A marked pair's label with e1 and e2 exchanged."""
    relation, bracket, roles = label.rpartition("(")
    return relation + bracket + roles.translate(str.maketrans("12", "21")) if bracket else label
