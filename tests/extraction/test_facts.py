"""What the shipped model asserts, and what it must not."""

import pytest


def facts(document):
    return {(subject.name, each.predicate, target.name) for subject, each, target in document.facts()}


@pytest.mark.parametrize(
    "text",
    [
        "Nora Eklund read an article about Siemens on the train.",
        "Nora Eklund has never worked for Siemens.",
        "Nora Eklund may join Siemens.",
        "Nora Eklund plans to work for Siemens.",
        "If Nora Eklund worked for Siemens, we would know.",
        "Does Nora Eklund work for Siemens?",
    ],
)
def test_what_is_not_asserted_gets_no_edge(extractor, text):
    document = extractor.extract(text)
    assert [entity.name for entity in document.entities] == ["Nora Eklund", "Siemens"]
    assert not document.relations


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Brightwell was founded by Ana Ruiz and Tom Keller.",
            {("Brightwell", "founder", "Ana Ruiz"), ("Brightwell", "founder", "Tom Keller")},
        ),
        (
            "Ana Ruiz has worked for Nokia, Philips and Airbus.",
            {("Ana Ruiz", "worksFor", name) for name in ("Nokia", "Philips", "Airbus")},
        ),
        ("Ana Ruiz spoke first. She was born in Seville.", {("Ana Ruiz", "birthPlace", "Seville")}),
        (
            "Brightwell Inc. reported a loss. The company is based in Leeds.",
            {("Brightwell Inc.", "location", "Leeds")},
        ),
        (
            "Ana Ruiz, chief executive of Denver-based Brightwell, declined to comment.",
            {
                ("Ana Ruiz", "jobTitle", "chief executive"),
                ("Ana Ruiz", "worksFor", "Brightwell"),
                ("Brightwell", "location", "Denver"),
            },
        ),
        ("marie curie was born in warsaw.", {("marie curie", "birthPlace", "warsaw")}),
        ("MARIE CURIE WAS BORN IN WARSAW.", {("MARIE CURIE", "birthPlace", "WARSAW")}),
        ("Marie Curie Was Born In Warsaw", {("Marie Curie", "birthPlace", "Warsaw")}),
        ("The flood was caused by a storm.", {("storm", "causes", "flood")}),
    ],
)
def test_each_stated_fact_gets_an_edge(extractor, text, expected):
    assert facts(extractor.extract(text)) == expected


def test_a_fact_that_has_ended_is_past(extractor):
    document = extractor.extract("Ana Ruiz worked for Nokia until 2019. She now works for Airbus.")
    assert {target.name: each.past for _, each, target in document.facts()} == {
        "Nokia": True,
        "Airbus": False,
    }


def test_an_event_has_its_place_and_date(extractor):
    document = extractor.extract("The Harbour Jazz Festival was held in Bergen on 3 June 2021.")
    found = {each.predicate: target.value or target.name for _, each, target in document.facts()}
    assert found == {"location": "Bergen", "startDate": "2021-06-03"}


def test_an_adjective_names_its_country(extractor):
    document = extractor.extract("Claude Monet was a French painter.")
    [country] = [target for _, each, target in document.facts() if each.predicate == "nationality"]
    assert (country.name, country.type, country.mentions[0].kind) == ("France", "Country", "adjective")


def test_a_pronoun_is_never_a_node(extractor):
    document = extractor.extract("She was born in Seville.")
    assert [entity.name for entity in document.entities] == ["Seville"]


def test_the_names_of_one_thing_are_one_entity(extractor):
    text = "Dr. Ana Ruiz joined the International Monetary Fund in May. Ruiz said the IMF needs money."
    named = {entity.name: entity.aliases() for entity in extractor.extract(text).entities}
    assert (named["Ana Ruiz"], named["International Monetary Fund"]) == (["Ruiz"], ["IMF"])


def test_people_who_share_a_surname_stay_apart(extractor):
    document = extractor.extract("Ana Ruiz was born in Seville. Pedro Ruiz was born in Lima.")
    assert facts(document) == {("Ana Ruiz", "birthPlace", "Seville"), ("Pedro Ruiz", "birthPlace", "Lima")}


def test_evidence_is_the_sentence_that_states_the_fact(extractor):
    document = extractor.extract("Ana Ruiz flew to Lima. It rained. Ana Ruiz was born in Lima. It was late.")
    assert [document.evidence(each) for each in document.relations] == ["Ana Ruiz was born in Lima."]


def test_a_firm_keeps_its_node_when_its_name_is_shortened(extractor):
    filler = " ".join(f"Shares rose in {city}." for city in ["Oslo", "Lima", "Rome", "Cairo"] * 5)
    text = f"Ana Ruiz spoke. Voltane Systems reported a loss. {filler} Voltane said sales had fallen."
    named = {entity.name: entity.aliases() for entity in extractor.extract(text).entities}
    assert named["Voltane Systems"] == ["Voltane"]


def test_nobody_is_born_in_two_years(extractor):
    document = extractor.extract("Ana Ruiz was born in 1950. Ana Ruiz was born in 1960.")
    assert [each.predicate for each in document.relations] == ["birthDate"]


def test_a_headlines_short_name_joins_the_full_one(extractor):
    document = extractor.extract("Ruiz to lead inquiry\n\nThe minister named Ana Ruiz on Monday.")
    assert [entity.name for entity in document.entities if entity.type == "Person"] == ["Ana Ruiz"]


@pytest.mark.parametrize(
    "text",
    [
        "Nora Eklund said that Peru should lower its tariffs.",
        "Nora Eklund visited Kenya last week. Tom Keller declined to comment.",
        "The Federal Reserve warned that exports to Japan were falling.",
        "Officials in Ankara criticised Greece on Monday.",
    ],
)
def test_a_country_that_is_only_named_nearby_gets_no_edge(extractor, text):
    assert not extractor.extract(text).relations


@pytest.mark.parametrize("honorific", ["Mr.", "Mrs", "Ms.", "Sir"])
def test_an_honorific_is_no_job_title(extractor, honorific):
    assert not extractor.extract(
        f"{honorific} Tedeschi also told the court that the child was ill."
    ).relations
