"""What the labels of well-known data sets are in the default vocabulary."""

from functools import cache
from typing import NamedTuple

from thingraph.ontology.schema import folded, schema_category, schema_class

# From CoNLL-2003, OntoNotes, CrossNER, WNUT 17, MultiCoNER 2 and Few-NERD. "A|B" is either type.
_TYPE_LABELS = {
    "AdministrativeArea": "GPE HumanSettlement",
    "AdministrativeArea|Continent": "location-GPE",
    "Airport": "building-airport",
    "BodyOfWater": "location-bodiesofwater",
    "Book|Play": "book",
    "ConferenceEvent": "conference",
    "Corporation": "corporation AerospaceManufacturer CarManufacturer PrivateCorp PublicCorp "
    "organization-company",
    "Country": "country",
    "CreativeWork": "WORK_OF_ART poem creative-work ArtWork WrittenWork art-other art-writtenart "
    "art-broadcastprogram",
    "EducationalOrganization": "university organization-education",
    "Event": "event election event-attack/battle/war/militaryconflict event-disaster event-election "
    "event-other event-protest",
    "GovernmentOrganization": "organization-government/governmentagency",
    "Hospital": "building-hospital",
    "Hotel": "building-hotel",
    "Intangible": "award other-award",
    "Landform|AdministrativeArea": "location-island",
    "Language": "other-language",
    "Legislation": "LAW other-law",
    "Mountain": "location-mountain",
    "Movie": "art-film",
    "Movie|TVSeries|VideoGame": "VisualWork",
    "MusicAlbum": "album",
    "MusicAlbum|MusicComposition|MusicRecording": "MusicalWork art-music",
    "MusicGroup": "band MusicalGRP organization-showorganization",
    "MusicRecording": "song",
    "NewsMediaOrganization|Periodical": "organization-media/newspaper",
    "Organization": "ORG organisation group organization-other",
    "Organization|Intangible": "organization-religion",
    "Painting": "art-painting",
    "Park": "location-park",
    "Periodical|NewsMediaOrganization": "magazine",
    "Person": "PER person writer musicalartist politician researcher scientist Artist Athlete Cleric "
    "OtherPER Politician Scientist SportsManager person-actor person-artist/author person-athlete "
    "person-director person-other person-politician person-scholar person-soldier other-god",
    "Place": "LOC FAC location OtherLOC Station location-other location-road/railway/highway/transit "
    "building-other building-theater",
    "Place|Organization": "Facility building-library",
    "PoliticalParty": "politicalparty organization-politicalparty",
    "Product": "product programlang product-other product-software product-weapon product-food",
    "Product|VideoGame": "Software",
    "Restaurant": "building-restaurant",
    "SportsEvent": "event-sportsevent",
    "SportsOrganization": "SportsGRP",
    "SportsOrganization|SportsEvent": "organization-sportsleague",
    "SportsTeam": "organization-sportsteam",
    "StadiumOrArena": "building-sportsfacility",
    "Thing": "other-astronomything other-biologything other-livingthing",
    "Vehicle": "product-airplane product-car product-ship product-train",
    "VideoGame|Product": "product-game",
}
_TYPES = {folded(label): types for types, labels in _TYPE_LABELS.items() for label in labels.split()}

# From Wikidata, KnowledgeNet and TACRED. With "-" a label points the other way, and with "~" it covers only
# some facts of the predicate.
_PREDICATE_LABELS = {
    "homeLocation": "P551 PLACE_OF_RESIDENCE per:cities_of_residence per:countries_of_residence "
    "per:stateorprovinces_of_residence",
    "birthPlace": "P19 PLACE_OF_BIRTH ~PLACE_OF_RESIDENCE per:city_of_birth per:country_of_birth "
    "per:stateorprovince_of_birth",
    "deathPlace": "P20 ~PLACE_OF_RESIDENCE per:city_of_death per:country_of_death "
    "per:stateorprovince_of_death",
    "birthDate": "P569 DATE_OF_BIRTH per:date_of_birth",
    "deathDate": "P570 DATE_OF_DEATH per:date_of_death",
    "nationality": "P27 NATIONALITY ~PLACE_OF_RESIDENCE per:origin",
    "spouse": "P26 SPOUSE per:spouse",
    "sibling": "P3373 per:siblings",
    "parent": "P22 P25 -P40 CHILD_OF per:parents -per:children",
    "alumniOf": "P69 EDUCATED_AT per:schools_attended",
    "worksFor": "P108 EMPLOYEE_OR_MEMBER_OF per:employee_of -org:top_members/employees",
    "memberOf": "P463 P102 P54 EMPLOYEE_OR_MEMBER_OF per:employee_of",
    "jobTitle": "per:title",
    "founder": "P112 FOUNDED_BY org:founded_by",
    "foundingDate": "P571 DATE_FOUNDED org:founded",
    "parentOrganization": "P749 -P355 SUBSIDIARY_OF org:parents -org:subsidiaries",
    "containedInPlace": "P131 P17 -P150",
    "location": "P159 P276 P131 P17 HEADQUARTERS org:city_of_headquarters org:country_of_headquarters "
    "org:stateorprovince_of_headquarters",
    "author": "P50",
    "director": "P57",
    "actor": "P161",
    "byArtist": "P175",
    "composer": "P86",
    "producer": "P162",
    "productionCompany": "P272",
    "publisher": "P123",
    "datePublished": "P577",
    "manufacturer": "P176",
    "award": "P166",
}


class Synonym(NamedTuple):
    predicate: str
    is_reversed: bool = False
    is_partial: bool = False


def type_synonyms(label: str) -> str | None:
    return _TYPES.get(folded(label))


@cache
def label_categories(label: str) -> list[str]:
    """The categories that a type label allows, or none where it is not known."""
    types = (type_synonyms(label) or schema_class(label) or "").split("|")
    return list(dict.fromkeys(map(schema_category, filter(None, types))))


@cache
def predicate_synonyms(label: str) -> list[Synonym]:
    return [
        Synonym(predicate, listed[0] == "-", listed[0] == "~")
        for predicate, labels in _PREDICATE_LABELS.items()
        for listed in labels.split()
        if listed.lstrip("-~") == label
    ]


def is_catch_all(label: str) -> bool:
    return folded(label) in ("misc", "miscellaneous")
