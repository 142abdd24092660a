"""The sets that tag names in CoNLL columns: CrossNER, Few-NERD, MultiCoNER 2 and WNUT 17."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from thingraph.annotations.columns import read_columns
from thingraph.extraction.mentions import NAME
from thingraph.ontology.countries import COUNTRY_OF_ADJECTIVE
from thingraph.reading.decoding import read_text
from thingraph.training.corpora.conventions import is_group_word, without_honorific
from thingraph.training.examples import Coverage, Draft, Example


def _by_tag(tags_by_type: Mapping[str, str]) -> dict[str, str]:
    return {tag: type_name for type_name, tags in tags_by_type.items() for tag in tags.split()}


# A tag that is not listed marks something that may be no name at all, such as a genre or a food.
_CROSSNER = _by_tag(
    {
        "Person": "person writer musicalartist politician researcher scientist",
        "Organization": "organisation",
        "PoliticalParty": "politicalparty",
        "MusicGroup": "band",
        "EducationalOrganization": "university",
        "Place": "location",
        "Country": "country",
        "Book|Play": "book",
        "CreativeWork": "poem",
        "MusicAlbum": "album",
        "MusicRecording": "song",
        "Periodical|NewsMediaOrganization": "magazine",
        "Event": "event election",
        "ConferenceEvent": "conference",
        "Product": "product programlang",
        "Intangible": "award",
    }
)
_WNUT = _by_tag(
    {
        "Person": "person",
        "Corporation": "corporation",
        "Organization": "group",
        "Place": "location",
        "CreativeWork": "creative-work",
        "Product": "product",
    }
)
_MULTICONER = _by_tag(
    {
        "Person": "Artist Athlete Cleric OtherPER Politician Scientist SportsManager",
        "Organization": "ORG",
        "Corporation": "AerospaceManufacturer CarManufacturer PrivateCorp PublicCorp",
        "MusicGroup": "MusicalGRP",
        "SportsOrganization": "SportsGRP",
        "AdministrativeArea": "HumanSettlement",
        "Place": "OtherLOC Station",
        "Place|Organization": "Facility",
        "CreativeWork": "ArtWork WrittenWork",
        "MusicAlbum|MusicComposition|MusicRecording": "MusicalWork",
        "Movie|TVSeries|VideoGame": "VisualWork",
        "Product|VideoGame": "Software",
    }
)
_FEWNERD = _by_tag(
    {
        "Person": "person-actor person-artist/author person-athlete person-director person-other "
        "person-politician person-scholar person-soldier other-god",
        "Organization": "organization-other",
        "Organization|Intangible": "organization-religion",
        "Corporation": "organization-company",
        "EducationalOrganization": "organization-education",
        "GovernmentOrganization": "organization-government/governmentagency",
        "NewsMediaOrganization|Periodical": "organization-media/newspaper",
        "PoliticalParty": "organization-politicalparty",
        "MusicGroup": "organization-showorganization",
        "SportsOrganization|SportsEvent": "organization-sportsleague",
        "SportsTeam": "organization-sportsteam",
        "AdministrativeArea|Continent": "location-GPE",
        "BodyOfWater": "location-bodiesofwater",
        "Mountain": "location-mountain",
        "Landform|AdministrativeArea": "location-island",
        "Park": "location-park",
        "Place": "location-other location-road/railway/highway/transit building-other building-theater",
        "Airport": "building-airport",
        "StadiumOrArena": "building-sportsfacility",
        "Hospital": "building-hospital",
        "Hotel": "building-hotel",
        "Restaurant": "building-restaurant",
        "Place|Organization": "building-library",
        "CreativeWork": "art-other art-writtenart art-broadcastprogram",
        "Movie": "art-film",
        "MusicAlbum|MusicComposition|MusicRecording": "art-music",
        "Painting": "art-painting",
        "Legislation": "other-law",
        "Event": "event-attack/battle/war/militaryconflict event-disaster event-election event-other "
        "event-protest",
        "SportsEvent": "event-sportsevent",
        "Product": "product-other product-software product-weapon product-food",
        "Vehicle": "product-airplane product-car product-ship product-train",
        "VideoGame|Product": "product-game",
        "Intangible": "other-award",
        "Language": "other-language",
        "Thing": "other-astronomything other-biologything other-livingthing",
    }
)

_NAMED_LIKE_GROUPS = ("Language", "Person", "SportsTeam")
_ALL_NAMES = Coverage(exact=(NAME,), complete=(NAME,), exact_types=("Intangible",))
_SOME_NAMES = Coverage(exact=(NAME,), exact_types=("Event", "Intangible", "Product"))


def _examples(
    path: Path, types: Mapping[str, str], coverage: Coverage, *, is_cased: bool
) -> Iterator[Example]:
    for text, names in read_columns(read_text(path)):
        draft = Draft(text)
        for span, tag in names:
            name, type_name = draft.text_of(span), types.get(tag.replace("_", "-"), "")
            if is_group_word(name) and type_name not in _NAMED_LIKE_GROUPS:
                continue
            # Cased sets also tag common nouns, such as "rifle" or "general election".
            if not type_name or (is_cased and name.islower() and not any(map(str.isdigit, name))):
                draft.unsure.append(span)
            elif name.lower() in COUNTRY_OF_ADJECTIVE and type_name not in _NAMED_LIKE_GROUPS:
                draft.mention(span, span, "adjective", "Country")
            else:
                draft.mention(
                    span, without_honorific(draft, span) if type_name == "Person" else span, "name", type_name
                )
        yield draft.example(coverage)


def crossner(path: Path) -> Iterator[Example]:
    return _examples(path, _CROSSNER, _ALL_NAMES, is_cased=False)


def wnut(path: Path) -> Iterator[Example]:
    return _examples(path, _WNUT, _ALL_NAMES, is_cased=False)


def multiconer(path: Path) -> Iterator[Example]:
    return _examples(path, _MULTICONER, _SOME_NAMES, is_cased=False)


def fewnerd(path: Path) -> Iterator[Example]:
    """Each file labels only its own types."""
    return _examples(path, _FEWNERD, _SOME_NAMES, is_cased=True)
