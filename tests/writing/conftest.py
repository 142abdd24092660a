import pytest

from thingraph import Document, Entity, Mention, Relation, Source, Span

_TEXT = "😀 Marie Curie was born in Warsaw in 1867.\nCurie left the Sorbonne. She admired Chopin."


def _span(words):
    return Span(_TEXT.rindex(words), _TEXT.rindex(words) + len(words))


def _mention(words, kind="name"):
    return Mention(_span(words).start, _span(words).end, words, kind, 0.9)


@pytest.fixture(scope="session")
def curie():
    birth, leaving = _span("Marie Curie was born in Warsaw in 1867."), _span("Curie left the Sorbonne.")
    marie = (_mention("Marie Curie"), _mention("Curie"), _mention("She", "pronoun"))
    entities = (
        Entity("e1", "Marie Curie", "Person", "Person", marie),
        Entity("e2", "Warsaw", "City", "Place", (_mention("Warsaw"),)),
        Entity("e3", "1867", "Date", "Intangible", (_mention("1867", "date"),), "1867"),
        Entity("e4", "Sorbonne", "CollegeOrUniversity", "Organization", (_mention("Sorbonne"),)),
        Entity("e5", "Chopin", "Person", "Person", (_mention("Chopin"),)),
    )
    relations = (
        Relation("e1", "birthPlace", "e2", 0.98, (birth,)),
        Relation("e1", "birthDate", "e3", 0.9, (birth,)),
        Relation("e1", "worksFor", "e4", 0.7, (leaving,), past=True),
    )
    return Document("curie", _TEXT, entities, relations, source=Source("lives.pdf", page=2))


@pytest.fixture(scope="session")
def made_of():
    """Makes a document that holds the given words wherever a user's words can stand."""

    def make(words):
        mentions = (Mention(0, len(words), words, "name", 1.0),)
        entities = (
            Entity(f"a{words}", words, f"T{words}", "Person", mentions),
            Entity(f"b{words}", words, "City", "Place", ()),
        )
        relation = Relation(f"a{words}", f"p{words}", f"b{words}", 0.5, (Span(0, len(words)),))
        return Document(words, words, entities, (relation,), source=Source(words))

    return make
