from pathlib import Path

import pytest

from thingraph import Document
from thingraph.reading.inputs import read


@pytest.fixture
def results(tmp_path, monkeypatch):
    """Saves a file and reads it: its documents and its faults, in order."""
    monkeypatch.chdir(tmp_path)

    def save_and_read(name, content, **options):
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        found = []
        for document in read(name, on_fault=found.append, **options):
            found.append(document)
        return found

    return save_and_read


@pytest.fixture
def texts(results):
    """The same, with each document as its text and each fault as "! message"."""
    return lambda *file, **options: [
        each.text if isinstance(each, Document) else f"! {each}" for each in results(*file, **options)
    ]
