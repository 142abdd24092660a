"""Ordinary prose in which a model proposed facts, and those of them that the text states.

Wikipedia's labels teach a model to infer: whoever is named beside a country is its citizen. These
model-labelled verdicts on news, mail and speech unteach that. The file holds no text. A line is the checksum
of a training example, then each stated fact as its subject's offset, its predicate and its object's offset.
"""

import zlib
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from thingraph.document import Document, Relation
from thingraph.extraction.loading import load
from thingraph.training.corpora.conventions import SCHEMA_PREDICATES
from thingraph.training.corpora.treebanks import ewt, gum
from thingraph.training.corpora.word_senses import masc
from thingraph.training.examples import Coverage, Example, as_guessed

_READERS = {"gum": gum, "masc": masc, "ud-ewt": ewt}
_PROPOSING_THRESHOLD = 0.3
_FILE = Path(__file__).with_suffix(".tsv")
# A true fact goes unlisted where it was not proposed, or spans sentences.
_COVERAGE = Coverage(recall={name: 0.95 for name in SCHEMA_PREDICATES if name != "jobTitle"})


def judged(path: Path) -> Iterator[Example]:
    """The file's examples that were judged, with the entities that the packaged model finds in them."""
    texts = dict.fromkeys(example.document.text for example in _READERS[path.parent.name](path))
    extractor = load(threshold=_PROPOSING_THRESHOLD)
    rows = (line.split("\t") for line in _FILE.read_text(encoding="utf-8").splitlines())
    stated = {int(checksum): facts for checksum, *facts in rows}
    for document in extractor.extract_many(text for text in texts if zlib.crc32(text.encode()) in stated):
        yield Example(_with_facts(document, stated[zlib.crc32(document.text.encode())]), _COVERAGE)


def _with_facts(document: Document, facts: list[str]) -> Document:
    owners = {
        offset: entity.id
        for entity in document.entities
        for mention in entity.mentions
        for offset in range(mention.start, mention.end)
    }
    relations = tuple(
        Relation(owners[int(subject)], predicate, owners[int(target)], 1.0, ())
        for subject, predicate, target in map(str.split, facts)
        if int(subject) in owners and int(target) in owners
    )
    return replace(document, entities=as_guessed(document.entities), relations=relations)
