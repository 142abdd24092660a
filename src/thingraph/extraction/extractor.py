"""The extractor: texts in, documents out."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple, TypeVar

import numpy as np
from msgspec.structs import replace

from thingraph.document import Document, MarkedPair, Word
from thingraph.errors import InputError
from thingraph.extraction.batch import Batch
from thingraph.extraction.findings import Finder
from thingraph.extraction.graph import build_graph
from thingraph.extraction.links import antecedent_candidates
from thingraph.extraction.mentions import NOMINAL, Mentions
from thingraph.extraction.network import DEPENDENCIES
from thingraph.extraction.pairs import Pairs
from thingraph.extraction.windows import Passage, split_passages, whole_passage
from thingraph.extraction.workers import allowed_cores, map_batches
from thingraph.ontology.predicates import SEMEVAL_LABELS
from thingraph.ontology.types import CATEGORIES
from thingraph.ontology.vocabulary import Vocabulary

DEFAULT_THRESHOLD = 0.6
_BATCH_WORDS = 2000

Result = TypeVar("Result")


class _Part(NamedTuple):
    document: Document
    passage: Passage
    is_last: bool


class _Marked(NamedTuple):
    passage: Passage
    # First and last words of the two spans, in text order.
    spans: list[tuple[int, int]]
    is_reversed: bool


class Extractor:
    """A loaded model. It is safe to share between threads."""

    def __init__(
        self,
        finder: Finder,
        *,
        threshold: float = DEFAULT_THRESHOLD,
        jobs: int | None = None,
        batch_words: int = _BATCH_WORDS,
    ) -> None:
        if not 0 < threshold <= 1:
            raise ValueError(f"threshold must be above 0 and at most 1, not {threshold}")
        if jobs is not None and jobs < 1:
            raise ValueError(f"jobs must be at least 1, not {jobs}")
        self._finder = finder
        self._threshold = threshold
        self._jobs = jobs or allowed_cores()
        self._batch_words = batch_words

    @property
    def vocabulary(self) -> Vocabulary:
        return self._finder.vocabulary

    def extract(self, text: str | Document) -> Document:
        """The text's graph."""
        [document] = self.extract_many([text])
        return document

    def extract_many(self, texts: Iterable[str | Document]) -> Iterator[Document]:
        """Each text's graph, lazily and in order. A string's id is its position; a document keeps its own."""
        for document, findings in self._by_document(
            lambda batch: self._finder.find(batch, self._threshold), texts
        ):
            entities, relations = build_graph(document.text, findings, self.vocabulary, self._threshold)
            yield replace(document, entities=entities, relations=relations)

    def label(self, text: str | Document, *, tree: bool = False) -> Document:
        """The text with a category for every word and, with `tree`, each word's head and dependency."""
        [document] = self.label_many([text], tree=tree)
        return document

    def label_many(self, texts: Iterable[str | Document], *, tree: bool = False) -> Iterator[Document]:
        for document, passages in self._by_document(lambda batch: self._label(batch, tree), texts):
            words: list[Word] = []
            for passage in passages:
                offset = len(words)
                words += [replace(w, head=(w.head or 0) + offset) for w in passage] if tree else passage
            yield replace(document, words=tuple(words))

    def relate_many(self, pairs: Iterable[MarkedPair]) -> Iterator[str]:
        """The SemEval label of each marked pair, lazily and in order."""
        results = map_batches(
            self._relate,
            map(self._locate, pairs),
            size_of=lambda marked: len(marked.passage.spellings),
            batch_size=self._batch_words,
            jobs=self._jobs,
        )
        return (label for _, label in results)

    def _by_document(
        self, read: Callable[[Batch], list[Result]], texts: Iterable[str | Document]
    ) -> Iterator[tuple[Document, list[Result]]]:
        results: list[Result] = []
        for part, result in map_batches(
            lambda parts: read(Batch([part.passage for part in parts])),
            self._parts(texts),
            size_of=lambda part: len(part.passage.spellings) + 1,
            batch_size=self._batch_words,
            jobs=self._jobs,
        ):
            results.append(result)
            if part.is_last:
                yield part.document, results
                results = []

    def _parts(self, texts: Iterable[str | Document]) -> Iterator[_Part]:
        if isinstance(texts, str):
            raise TypeError("expected an iterable of texts, not one string")
        for position, text in enumerate(texts):
            if not isinstance(text, str | Document):
                raise TypeError(f"text {position} is {type(text).__name__}, not str or Document")
            document = Document(str(position), text, (), ()) if isinstance(text, str) else text
            passages = split_passages(document.text, self._finder.speller)
            for passage in passages:
                yield _Part(document, passage, passage is passages[-1])

    def _label(self, batch: Batch, tree: bool) -> list[list[Word]]:
        """Each passage's own words. Heads count from its first own word."""
        if not batch.texts:
            return [[] for _ in batch.passages]
        reading = self._finder.read_words(batch)
        starts, ends = batch.offsets()
        categories = [CATEGORIES[index] for index in reading.categories.argmax(axis=1).tolist()]
        scores = reading.categories.max(axis=1).astype(np.float64).round(3)
        columns = [starts.tolist(), ends.tolist(), batch.texts, categories, scores.tolist()]
        if tree:
            own_starts = batch.passage_edges[:-1] + [passage.context for passage in batch.passages]
            columns.append((reading.heads - own_starts[batch.passage_of_word]).tolist())
            columns.append([DEPENDENCIES[index] for index in reading.dependencies.tolist()])
        words = map(Word, *columns)
        return [list(islice(words, passage.context, len(passage.spellings))) for passage in batch.passages]

    def _locate(self, pair: MarkedPair) -> _Marked:
        passage = whole_passage(pair.text, self._finder.speller)
        spans = [passage.covering(span.start, span.end) for span in (pair.first, pair.second)]
        if any(first > last for first, last in spans):
            raise InputError(f"pair {pair.id}: a marked span holds no word")
        return _Marked(passage, sorted(spans), pair.second < pair.first)

    def _relate(self, marked: list[_Marked]) -> list[str]:
        network = self._finder.network
        batch = Batch([each.passage for each in marked])
        spans = np.array([each.spans for each in marked]) + batch.passage_edges[:-1, None, None]
        first, last = spans.reshape(-1, 2).T
        mentions = Mentions.at(batch, first, last, np.full(len(first), NOMINAL))
        pairs = Pairs(np.arange(0, len(first), 2), np.arange(1, len(first), 2), near=len(marked))
        words, table = self._finder.read_words(batch), mentions.table(batch)
        reading = network.read_mentions(words, table, *antecedent_candidates(batch, mentions))
        best = network.read_pairs(words, reading, table, *pairs.tables(mentions)).marked.argmax(axis=1)
        labels = [SEMEVAL_LABELS[index] for index in best.tolist()]
        turned = str.maketrans("12", "21")
        return [
            label.translate(turned) if each.is_reversed else label
            for label, each in zip(labels, marked, strict=True)
        ]
