"""Scores each word's category, and its place in the tree."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise

from thingraph.annotations.records import Record
from thingraph.annotations.synonyms import label_categories
from thingraph.document import Document, Span, Word
from thingraph.evaluation.confusion import NOTHING
from thingraph.evaluation.sections import Section
from thingraph.extraction.extractor import Extractor
from thingraph.extraction.words import split_words


def score_words(records: Sequence[Record], extractor: Extractor, section: Section) -> None:
    """A labelled word is compared with the predicted word that it ends in."""
    for record, predicted in zip(
        records, extractor.label_many(r.document.text for r in records), strict=True
    ):
        words = predicted.words or ()
        ends = [word.end for word in words]
        for span, category in _categories(record.document):
            index = bisect_left(ends, span.end)
            section.add(record, category, words[index].category if index < len(words) else NOTHING, span)
    section.figures["accuracy"] = section.confusion.accuracy


def _categories(document: Document) -> Iterator[tuple[Span, str]]:
    """The labelled words or, where only names are labelled, their categories and Other for the rest."""
    if document.words:
        yield from ((Span(word.start, word.end), word.category) for word in document.words if word.category)
        return
    named = {
        offset: label_categories(entity.type)
        for entity in document.entities
        for mention in entity.mentions
        for offset in range(mention.start, mention.end)
    }
    words = split_words(document.text)
    for start, end in zip(words.starts, words.ends, strict=True):
        if len(categories := named.get(start, ["Other"])) == 1:
            yield Span(start, end), categories[0]


def score_tree(records: Sequence[Record], extractor: Extractor, section: Section) -> None:
    """Parses the file's own words and sentences. Punctuation counts, and subtypes of dependencies do not."""
    sentences = [(record, *edges) for record in records for edges in _sentences(record.document.words or ())]
    given = [(record.document.words or ())[first:end] for record, first, end in sentences]
    parses = extractor.parse_many([word.text for word in words] for words in given)
    attached = 0
    for (record, first, _), words, parse in zip(sentences, given, parses, strict=True):
        for word, found in zip(words, parse, strict=True):
            labelled, predicted = (word.dependency or "dep").partition(":")[0], found.dependency or "dep"
            head, found_head = words[(word.head or 0) - first], words[found.head or 0]
            if head is found_head:
                attached += 1
                section.add(record, labelled, predicted, word, head)
            else:
                section.add(record, labelled, NOTHING, word, head)
                section.add(record, NOTHING, predicted, word, found_head)
    total = section.confusion.total
    section.figures |= {"LAS": total.recall, "UAS": 100 * attached / total.labelled}


def _sentences(words: Sequence[Word]) -> Iterator[tuple[int, int]]:
    """A sentence ends where no arc passes over."""
    reaches = list(range(len(words)))
    for index, word in enumerate(words):
        left, right = sorted((index, word.head or 0))
        reaches[left] = max(reaches[left], right)
    edges, farthest = [0], 0
    for index, reach in enumerate(reaches):
        farthest = max(farthest, reach)
        if farthest == index:
            edges.append(index + 1)
    return pairwise(edges)
