import pytest

from thingraph import Document, Entity, Mention, Relation, Span
from thingraph.store import Store

CATEGORIES = {"City": "Place", "Country": "Place", "Corporation": "Organization", "Date": "Intangible"}


def _document(document_id, *lines):
    """Each line is an entity, or (entity, predicate, entity) with an optional "past".

    An entity is "Type:Name", with other names after a "|". A name in lower case is a common noun.
    """
    text, entities, relations = "", {}, []

    def entity(spec):
        nonlocal text
        type_, names = spec.split(":", 1)
        mentions = []
        for name in names.split("|"):
            kind = "date" if type_ == "Date" else "nominal" if name.islower() else "name"
            mentions.append(Mention(len(text), len(text) + len(name), name, kind, 0.9))
            text += name + " "
        name, category = mentions[0].text, CATEGORIES.get(type_, type_)
        value = name if type_ == "Date" else None
        return entities.setdefault(
            spec, Entity(f"e{len(entities) + 1}", name, type_, category, tuple(mentions), value)
        ).id

    for line in lines:
        start = len(text)
        if isinstance(line, str):
            entity(line)
            continue
        subject = entity(line[0])
        text += line[1] + " "
        target = entity(line[2])
        relations.append(
            Relation(subject, line[1], target, 0.75, (Span(start, len(text) - 1),), "past" in line)
        )
    return Document(document_id, text, tuple(entities.values()), tuple(relations))


@pytest.fixture(scope="session")
def document():
    return _document


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path / "store", write=True) as store:
        yield store
