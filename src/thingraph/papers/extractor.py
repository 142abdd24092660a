"""What the papers' models share: each stands in for an extractor, and does one of its jobs."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from thingraph.document import Document, MarkedPair
from thingraph.errors import ModelError
from thingraph.extraction.extractor import Extractor
from thingraph.extraction.runtime import open_session
from thingraph.extraction.workers import allowed_cores
from thingraph.ontology.vocabulary import Vocabulary
from thingraph.papers.folder import NETWORK_FILE, PaperConfig

Progress = Callable[[int], object] | None


class PaperExtractor(Extractor):
    """Refuses every job. A subclass overrides the one that it does."""

    def __init__(self, folder: Path, config: PaperConfig, jobs: int | None) -> None:
        self._folder, self._architecture, self.labels = folder, config.architecture, config.labels
        self._session = open_session(folder / NETWORK_FILE)
        self._jobs = jobs or allowed_cores()

    @property
    def vocabulary(self) -> Vocabulary:
        raise self._refusal("extract a graph")

    def extract_many(
        self, texts: Iterable[str | Document], *, progress: Progress = None
    ) -> Iterator[Document]:
        raise self._refusal("extract a graph")

    def label_many(
        self, texts: Iterable[str | Document], *, tree: bool = False, progress: Progress = None
    ) -> Iterator[Document]:
        raise self._refusal("label words")

    def relate_many(self, pairs: Iterable[MarkedPair]) -> Iterator[str]:
        raise self._refusal("relate marked pairs")

    def _refusal(self, job: str) -> ModelError:
        [ability] = self.abilities
        return ModelError(
            f"{self._folder}: a {self._architecture} model cannot {job}; it serves `thingraph {ability}` only"
        )
