"""Turns the inputs that a user names into documents without a graph."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from thingraph.document import Document
from thingraph.reading.decoding import read_text


def read_documents(inputs: Iterable[str]) -> Iterator[Document]:
    for path in map(Path, inputs):
        if path.suffix == ".jsonl":
            for record in map(json.loads, filter(None, read_text(path).split("\n"))):
                yield Document(record["id"], record["text"], (), ())
        else:
            yield Document(str(path), read_text(path), (), ())
