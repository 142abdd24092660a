"""One task's scores, with the mistakes behind them."""

from bisect import bisect_right
from functools import lru_cache
from typing import NamedTuple

from thingraph.annotations.records import Record
from thingraph.document import Mention, Span, Word
from thingraph.evaluation.confusion import Confusion
from thingraph.evaluation.metrics import Counts
from thingraph.extraction.sentences import sentence_starts
from thingraph.extraction.words import split_words

Located = Span | Mention | Word


class Mistake(NamedTuple):
    place: str
    labelled: str
    predicted: str
    text: str
    # A mention or word, or a subject and then its object.
    spans: tuple[Span, ...]

    @property
    def subject(self) -> str:
        return " → ".join(self.text[span.start : span.end] for span in self.spans)

    @property
    def sentence(self) -> str:
        """The sentence of each span, with the span in brackets."""
        edges = _sentence_edges(self.text)
        marks = sorted((offset, mark) for s in self.spans for offset, mark in ((s.start, "["), (s.end, "]")))
        sentences = []
        for index in sorted({bisect_right(edges, offset - (mark == "]")) for offset, mark in marks}):
            start, end = edges[index - 1], edges[index]
            sentence = self.text[start:end]
            for offset, mark in reversed(marks):
                if start <= offset - (mark == "]") < end:
                    sentence = sentence[: offset - start] + mark + sentence[offset - start :]
            sentences.append(" ".join(sentence.split()))
        return " … ".join(sentences)


@lru_cache(1)
def _sentence_edges(text: str) -> list[int]:
    words = split_words(text)
    return [0, *(words.starts[index] for index in sentence_starts(text, words)[1:]), len(text)]


class Section:
    def __init__(self, *background: str) -> None:
        self.confusion = Confusion(background=background)
        self.mistakes: list[Mistake] = []
        # Labelled classes that the model has no term for.
        self.lacking: set[str] = set()
        # Scores of the task's own, such as SemEval's official one.
        self.figures: dict[str, float] = {}

    def add(self, record: Record, labelled: str, predicted: str, *where: Located) -> None:
        self.confusion.add(labelled, predicted)
        if labelled != predicted:
            spans = tuple(Span(each.start, each.end) for each in where)
            self.mistakes.append(Mistake(record.place, labelled, predicted, record.document.text, spans))

    def scores(self) -> dict[str, Counts]:
        """By class, then pooled as "all" and, where the model lacks some classes, as "all known"."""
        classes = self.confusion.by_class()
        known = Counts.total(counts for name, counts in classes.items() if name not in self.lacking)
        return classes | {"all": self.confusion.total} | ({"all known": known} if self.lacking else {})

    @property
    def f1(self) -> float:
        return self.confusion.total.f1
