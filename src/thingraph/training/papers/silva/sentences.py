"""Sentences with a label for each word, split as `thingraph label` splits them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from thingraph.annotations.records import UNTYPED
from thingraph.annotations.synonyms import label_categories
from thingraph.document import Document, Span
from thingraph.extraction.sentences import sentence_starts
from thingraph.extraction.words import split_words

OTHER = "Other"
# The fifth class of the paper's third test, for names of every other kind.
MISCELLANEOUS = "Misc"
# Such a word is read as context, and neither taught nor scored.
UNLABELLED = ""


class Sentence(NamedTuple):
    text: str
    words: list[str]
    labels: list[str]


def labelled_sentences(text: str, spans: Iterable[tuple[Span, str]], *, elsewhere: str) -> Iterator[Sentence]:
    """A word takes the label of the last span that touches it. A sentence with no label is left out."""
    words = split_words(text)
    labels = [elsewhere] * len(words.texts)
    for span, label in spans:
        for index in range(bisect_right(words.ends, span.start), bisect_left(words.starts, span.end)):
            labels[index] = label
    for start, end in pairwise([*sentence_starts(text, words), len(labels)]):
        if any(labels[start:end]):
            yield Sentence(
                text[words.starts[start] : words.ends[end - 1]], words.texts[start:end], labels[start:end]
            )


def document_sentences(document: Document) -> Iterator[Sentence]:
    """From its words' categories where it has them, else from its entities, with Other between them."""
    # "Place|Organization" is a word whose senses disagree.
    words = [word for word in document.words or () if word.category and "|" not in word.category]
    if words or (document.words and not document.entities):
        spans = [(Span(word.start, word.end), word.category) for word in words]
        return labelled_sentences(document.text, spans, elsewhere=UNLABELLED)
    mentions = [
        (Span(mention.start, mention.end), class_of_type(entity.type))
        for entity in document.entities
        for mention in entity.mentions
    ]
    return labelled_sentences(document.text, mentions, elsewhere=OTHER)


def class_of_type(label: str) -> str:
    """A known tag or type becomes its category. One of the user's own is a class under its own name."""
    if label.lower() in ("misc", "miscellaneous"):
        return MISCELLANEOUS
    return UNLABELLED if label == UNTYPED else [*label_categories(label), label][0]
