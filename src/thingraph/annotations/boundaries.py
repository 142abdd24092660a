"""Fits labels to words, which are the least that a model can mark."""

from bisect import bisect_left, bisect_right

from msgspec.structs import replace

from thingraph.annotations.notes import Notes
from thingraph.annotations.records import Record
from thingraph.document import Mention
from thingraph.extraction.words import split_words


def on_whole_words(record: Record, notes: Notes) -> Record:
    """The record with each mention widened to the words that it touches."""
    document = record.document
    words = split_words(document.text)

    def widened(mention: Mention) -> Mention:
        first, last = bisect_right(words.ends, mention.start), bisect_left(words.starts, mention.end) - 1
        if first > last or (words.starts[first] >= mention.start and words.ends[last] <= mention.end):
            return mention
        start, end = words.starts[first], words.ends[last]
        text = document.text[start:end]
        notes.remark(record.place, "labels inside a word, widened to it", f"{mention.text!r} in {text!r}")
        return replace(mention, start=start, end=end, text=text)

    entities = tuple(replace(each, mentions=tuple(map(widened, each.mentions))) for each in document.entities)
    return replace(record, document=replace(document, entities=entities))
