"""The extractor: texts in, documents out."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from thingraph.document import Document, MarkedPair, Word
from thingraph.extraction.batch import Batch
from thingraph.extraction.findings import Finder
from thingraph.extraction.graph import build_graph
from thingraph.extraction.language import is_foreign
from thingraph.extraction.marked_pairs import relate
from thingraph.extraction.marked_windows import locate
from thingraph.extraction.windows import Passage, sentence_passage, split_passages
from thingraph.extraction.word_labels import label_words
from thingraph.extraction.workers import allowed_cores, map_batches
from thingraph.ontology.vocabulary import Vocabulary

logger = logging.getLogger(__name__)

DEFAULT_THRESHOLD = 0.5
_BATCH_WORDS = 2000
# Only windows of one length share a call, so single sentences need a larger batch to fill one.
_PAIR_BATCH_FACTOR = 4

Progress = Callable[[int], object] | None


class _Part(NamedTuple):
    document: Document
    passage: Passage
    is_last: bool


class Extractor:
    """A loaded model. It is safe to share between threads."""

    abilities = frozenset({"extract", "label", "relate"})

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

    def extract_many(
        self, texts: Iterable[str | Document], *, progress: Progress = None
    ) -> Iterator[Document]:
        """Each text's graph, lazily and in order. A string's id is its position; a document keeps its own.

        `progress` is called with the number of words in each part that has been read.
        """
        find = partial(self._finder.find, threshold=self._threshold)
        for document, findings in self._by_document(find, self._parts(texts, skips_foreign=True), progress):
            entities, relations = build_graph(document.text, findings, self.vocabulary, self._threshold)
            yield replace(document, entities=entities, relations=relations)

    def label(self, text: str | Document, *, tree: bool = False) -> Document:
        """The text with a category for every word and, with `tree`, each word's head and dependency."""
        [document] = self.label_many([text], tree=tree)
        return document

    def label_many(
        self, texts: Iterable[str | Document], *, tree: bool = False, progress: Progress = None
    ) -> Iterator[Document]:
        label = partial(label_words, self._finder, tree=tree)
        for document, passages in self._by_document(label, self._parts(texts, skips_foreign=False), progress):
            words: list[Word] = []
            for passage in passages:
                offset = len(words)
                words += [replace(w, head=(w.head or 0) + offset) for w in passage] if tree else passage
            yield replace(document, words=tuple(words))

    def parse_many(self, sentences: Iterable[Sequence[str]]) -> Iterator[list[Word]]:
        """The tree of each sentence that is given as words. Offsets suppose one space between them."""
        results = self._map(
            lambda passages: label_words(self._finder, Batch(passages), tree=True),
            (sentence_passage(words, self._finder.speller) for words in sentences),
            lambda passage: passage,
        )
        return (words for _, words in results)

    def relate_many(self, pairs: Iterable[MarkedPair]) -> Iterator[str]:
        """The SemEval label of each marked pair, lazily and in order."""
        located = (locate(self._finder.speller, pair) for pair in pairs)
        results = self._map(
            partial(relate, self._finder), located, lambda marked: marked.passage, _PAIR_BATCH_FACTOR
        )
        return (label for _, label in results)

    def _map[Item, Result](
        self,
        work: Callable[[list[Item]], list[Result]],
        items: Iterable[Item],
        passage_of: Callable[[Item], Passage],
        batch_factor: int = 1,
    ) -> Iterator[tuple[Item, Result]]:
        return map_batches(
            work,
            items,
            size_of=lambda item: len(passage_of(item).spellings) + 1,
            batch_size=self._batch_words * batch_factor,
            jobs=self._jobs,
        )

    def _by_document[Result](
        self, read: Callable[[Batch], list[Result]], parts: Iterable[_Part], progress: Progress
    ) -> Iterator[tuple[Document, list[Result]]]:
        results: list[Result] = []
        for part, result in self._map(
            lambda batch: read(Batch([part.passage for part in batch])), parts, lambda part: part.passage
        ):
            results.append(result)
            if progress:
                progress(len(part.passage.spellings) - part.passage.context)
            if part.is_last:
                yield part.document, results
                results = []

    def _parts(self, texts: Iterable[str | Document], *, skips_foreign: bool) -> Iterator[_Part]:
        for document in as_documents(texts):
            text = document.text
            if is_foreign(text):
                outcome = "it is given no facts" if skips_foreign else "its labels mean little"
                logger.warning("%s: not English, so %s", document.id, outcome)
                text = "" if skips_foreign else text
            passages = split_passages(text, self._finder.speller)
            for passage in passages:
                yield _Part(document, passage, passage is passages[-1])


def as_documents(texts: Iterable[str | Document]) -> Iterator[Document]:
    if isinstance(texts, str):
        raise TypeError("expected an iterable of texts, not one string")
    for position, text in enumerate(texts):
        if not isinstance(text, str | Document):
            raise TypeError(f"text {position} is {type(text).__name__}, not str or Document")
        yield Document(str(position), text, (), ()) if isinstance(text, str) else text
