import json

import pytest

from thingraph.annotations.files import read_labelled


@pytest.fixture
def read(tmp_path):
    """Reads text, or a list as JSON Lines, as the documents of a labelled file."""

    def read(content, name="labelled.txt", **options):
        if isinstance(content, list):
            content = "".join(json.dumps(item) + "\n" for item in content)
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        [file] = read_labelled(tmp_path / name, **options)
        return [record.document for record in file.records]

    return read


@pytest.fixture(scope="session")
def names():
    return lambda document: [(each.name, each.type) for each in document.entities]


@pytest.fixture(scope="session")
def facts():
    return lambda document: [(one.name, fact.predicate, other.name) for one, fact, other in document.facts()]
