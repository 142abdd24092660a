"""Turns a model folder into an extractor."""

import os
from pathlib import Path

from thingraph.errors import ModelError
from thingraph.extraction.extractor import DEFAULT_THRESHOLD, Extractor
from thingraph.extraction.findings import Finder
from thingraph.extraction.model_folder import DEFAULT_MODEL, TOKENIZER_FILE, paper_architecture, read_config
from thingraph.extraction.pieces import Speller
from thingraph.extraction.runtime import Int8Network
from thingraph.ontology.vocabulary import Vocabulary


def load(
    path: str | os.PathLike[str] | None = None,
    *,
    threshold: float = DEFAULT_THRESHOLD,
    jobs: int | None = None,
) -> Extractor:
    """Loads a model folder, by default the one in this package.

    Facts that score under `threshold` are left out. `jobs` is the number of cores to use, by default all.
    A paper's model does only its paper's job, which `Extractor.abilities` names.
    """
    folder = DEFAULT_MODEL if path is None else Path(path)
    if architecture := paper_architecture(folder):
        return _load_paper(folder, architecture, jobs)
    config = read_config(folder)
    speller = Speller(folder / TOKENIZER_FILE)
    finder = Finder(
        Int8Network(folder, config.architecture), speller, Vocabulary(config.types, config.predicates)
    )
    return Extractor(finder, threshold=threshold, jobs=jobs)


def _load_paper(folder: Path, architecture: str, jobs: int | None) -> Extractor:
    # Imported here to keep them out of the default model's start-up time.
    from thingraph.papers.categories import WordLabeller
    from thingraph.papers.folder import BILSTM, SACNN_DEPRNN
    from thingraph.papers.relations import RelationClassifier

    if architecture == SACNN_DEPRNN:
        return RelationClassifier(folder, load(jobs=jobs), jobs=jobs)
    if architecture == BILSTM:
        return WordLabeller(folder, jobs=jobs)
    raise ModelError(f"{folder}: this thingraph knows no architecture named {architecture!r}")
