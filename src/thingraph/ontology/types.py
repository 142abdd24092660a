"""Silva's nine categories, and the Schema.org classes under them that the default model tells apart."""

CATEGORIES = (
    "Action", "CreativeWork", "Event", "Intangible", "Organization", "Person", "Place", "Product", "Other",
)  # fmt: skip

_SUBTYPES = {
    "CreativeWork": "Book Legislation Movie MusicAlbum MusicComposition MusicRecording Painting Periodical "
    "Play TVSeries VideoGame",
    "Event": "ConferenceEvent Festival SportsEvent",
    "Intangible": "Date Language Occupation",
    "Organization": "Corporation EducationalOrganization GovernmentOrganization Hospital Hotel MusicGroup "
    "NGO NewsMediaOrganization PoliticalParty ResearchOrganization Restaurant SportsOrganization",
    "EducationalOrganization": "CollegeOrUniversity School",
    "SportsOrganization": "SportsTeam",
    "Place": "AdministrativeArea CivicStructure Landform",
    "AdministrativeArea": "City Country State",
    "CivicStructure": "Airport Museum Park StadiumOrArena",
    "Landform": "BodyOfWater Continent Mountain",
    "Product": "Vehicle",
}

# Thing is what fits no other category, so here it is a root beside them and not above them.
ROOTS = {"Thing" if category == "Other" else category: category for category in CATEGORIES}

# Each type with its parent.
TYPES: dict[str, str | None] = dict.fromkeys(ROOTS) | {
    child: parent for parent, children in _SUBTYPES.items() for child in children.split()
}

# The Intangibles that predicates tell from the rest of their category.
VALUE_TYPES = ("Date", "Occupation")
