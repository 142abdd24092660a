"""The written passages follow docs/passages.md."""

import re

import pytest

from thingraph.ontology.predicates import NOUN, PREDICATES
from thingraph.ontology.types import TYPES
from thingraph.ontology.vocabulary import ROLES, Vocabulary
from thingraph.training.corpora import written

VOCABULARY = Vocabulary(TYPES, PREDICATES)


def faults(line, document):
    if re.search(r"\|[a-z][a-z0-9]*( \w+)?[\]}>]|##", document.text):
        yield "a broken mark"
    roles = {}
    for entity in document.entities:
        if entity.type in TYPES:
            roles[entity.id] = ROLES[VOCABULARY.roles[VOCABULARY.type_index[entity.type]]]
        elif entity.type or any(mention.kind == "name" for mention in entity.mentions):
            yield f"{entity.mentions[0].text!r} has the unknown type {entity.type!r}"
    keys = set(re.findall(r"\|([a-z][a-z0-9]*)", line))
    for subject, _, target, *rest in filter(None, map(str.split, line.partition(" ## ")[2].split(";"))):
        if not {subject, target} <= keys or rest not in ([], ["past"]):
            yield f"a malformed fact of {subject}"
    for relation in document.relations:
        predicate = PREDICATES[VOCABULARY.predicate_index[relation.predicate]]
        subject, target = (roles.get(end, NOUN) for end in (relation.subject, relation.object))
        if subject not in predicate.subjects or target not in predicate.objects:
            yield f"{predicate.name} cannot join {subject} and {target}"


@pytest.mark.parametrize("path", sorted(written.FOLDER.glob("*.txt")), ids=lambda path: path.stem)
def test_every_passage_is_well_formed(path):
    lines = list(filter(None, path.read_text(encoding="utf-8").split("\n")))
    found = [
        f"line {number}: {fault}"
        for number, (line, example) in enumerate(zip(lines, written.passages(path), strict=True), 1)
        for fault in faults(line, example.document)
    ]
    assert not found, "\n".join(found)
