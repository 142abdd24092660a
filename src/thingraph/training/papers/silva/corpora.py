"""The data of the paper's three tests. Its own corpora cannot be had, so these stand in for them."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from thingraph.annotations.files import read_labelled
from thingraph.document import Document, Span
from thingraph.training.corpora import word_senses
from thingraph.training.examples import Example
from thingraph.training.papers.epochs import held_out
from thingraph.training.papers.silva.sentences import (
    MISCELLANEOUS,
    OTHER,
    UNLABELLED,
    Sentence,
    document_sentences,
    labelled_sentences,
)

_FOUR_CLASSES = ("Action", "Organization", "Person", OTHER)
_NAMED_CLASSES = ("Organization", "Person", "Place")
_FIRST_TEST_SENTENCES = 1000


class Split(NamedTuple):
    """80% and 20%."""

    training: list[Sentence]
    test: list[Sentence]


def _sense_sentences(examples: Iterable[Example]) -> Iterator[Sentence]:
    documents = (example.document for example in examples if example.document.words)
    return (sentence for document in documents for sentence in document_sentences(document))


def _semcor(data: Path, part: str) -> list[Sentence]:
    return list(_sense_sentences(word_senses.semcor(data / "semcor" / f"{part}.xml.gz")))


def four_classes(data: Path) -> Split:
    """SemCor's first sentences, with its five other categories read as Other."""
    sentences = [
        sentence._replace(
            labels=[label if label in (*_FOUR_CLASSES, UNLABELLED) else OTHER for label in sentence.labels]
        )
        for sentence in _semcor(data, "brown1")[:_FIRST_TEST_SENTENCES]
    ]
    return Split(*held_out(sentences, one_in=5))


def nine_classes(data: Path) -> Split:
    masc = _sense_sentences(word_senses.masc(data / "masc" / "masc.tar.gz"))
    sentences = [*_semcor(data, "brown1"), *_semcor(data, "brown2"), *masc]
    # MASC repeats its boilerplate, which must not stand on both sides of the split.
    return Split(*held_out(list({sentence.text: sentence for sentence in sentences}.values()), one_in=5))


def five_classes(data: Path) -> Split:
    """WikiNEuRal's `val` file, and enough of its `test` file to make a fifth of the whole."""
    training, test = (list(_tagged(data / "wikineural" / f"{part}.tsv.gz")) for part in ("val", "test"))
    return Split(training, held_out(test, one_in=4)[1])


def _tagged(path: Path) -> Iterator[Sentence]:
    [file] = read_labelled(path)
    return (sentence for record in file.records for sentence in document_sentences(record.document))


def name_labels(document: Document) -> list[str]:
    """An extracted document in the five classes. WikiNER counts adjectives such as "French" as Misc."""
    spans = []
    for entity in document.entities:
        named = entity.category if entity.category in _NAMED_CLASSES else MISCELLANEOUS
        labels = {"name": named, "adjective": MISCELLANEOUS}
        spans += [
            (Span(each.start, each.end), labels[each.kind]) for each in entity.mentions if each.kind in labels
        ]
    sentences = labelled_sentences(document.text, spans, elsewhere=OTHER)
    return [label for sentence in sentences for label in sentence.labels]
