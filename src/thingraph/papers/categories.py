"""Runs a model of Silva et al., which gives every word a category."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from thingraph.document import Document, Word
from thingraph.extraction.extractor import as_documents
from thingraph.extraction.model_folder import checked_config
from thingraph.extraction.sentences import sentence_starts
from thingraph.extraction.words import split_words
from thingraph.extraction.workers import map_batches
from thingraph.papers.extractor import PaperExtractor, Progress
from thingraph.papers.folder import PAPER_FILES, PaperConfig, read_words
from thingraph.papers.lexicon import Lexicon

_BATCH_CHARACTERS = 20_000


class WordLabeller(PaperExtractor):
    abilities = frozenset({"label"})

    def __init__(self, folder: Path, *, jobs: int | None = None) -> None:
        super().__init__(folder, checked_config(folder, PaperConfig, PAPER_FILES), jobs)
        self._lexicon = Lexicon(read_words(folder), folds_case=False)

    def label_many(
        self, texts: Iterable[str | Document], *, tree: bool = False, progress: Progress = None
    ) -> Iterator[Document]:
        if tree:
            raise self._refusal("parse")
        results = map_batches(
            lambda documents: [self._label(document.text) for document in documents],
            as_documents(texts),
            size_of=lambda document: len(document.text) + 1,
            batch_size=_BATCH_CHARACTERS,
            jobs=self._jobs,
        )
        for document, words in results:
            if progress:
                progress(len(words))
            yield replace(document, words=words)

    def _label(self, text: str) -> tuple[Word, ...]:
        """A sentence of any length is read whole, and alone."""
        words = split_words(text)
        if not words.texts:
            return ()
        rows = np.array([self._lexicon.rows(words.texts)])
        probabilities = np.concatenate(
            [
                self._session.run(None, {"words": rows[:, start:end], "lengths": np.array([end - start])})[0][
                    0
                ]
                for start, end in pairwise([*sentence_starts(text, words), len(words.texts)])
            ]
        )
        categories = [self.labels[index] for index in probabilities.argmax(axis=1).tolist()]
        scores = probabilities.max(axis=1).astype(np.float64).round(3).tolist()
        return tuple(map(Word, words.starts, words.ends, words.texts, categories, scores, strict=True))
