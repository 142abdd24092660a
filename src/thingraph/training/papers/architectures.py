"""Trains either paper's model on a user's labelled files."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import torch

from thingraph.annotations.files import read_labelled
from thingraph.annotations.records import Record
from thingraph.errors import InputError
from thingraph.extraction.loading import load
from thingraph.extraction.workers import allowed_cores
from thingraph.papers.folder import BILSTM, SACNN_DEPRNN
from thingraph.papers.relations import marked_trees
from thingraph.training.papers.silva import lesson as silva
from thingraph.training.papers.silva.sentences import document_sentences
from thingraph.training.papers.tran import lesson as tran
from thingraph.training.papers.tran.pairs import marked_pairs
from thingraph.training.papers.vectors import read_vectors

logger = logging.getLogger(__name__)


def train_architecture(
    architecture: str,
    files: Sequence[Path],
    output: Path,
    *,
    vectors: Path | None = None,
    seed: int = 0,
    epochs: int | None = None,
    jobs: int | None = None,
    skip_faults: bool = False,
) -> None:
    """Writes a model folder at `output`. Without `epochs`, it trains as `reproduce` does."""
    if architecture not in (SACNN_DEPRNN, BILSTM):
        raise ValueError(f"architecture must be {SACNN_DEPRNN} or {BILSTM}, not {architecture!r}")
    if architecture == SACNN_DEPRNN and vectors is None:
        raise InputError(f"{SACNN_DEPRNN} needs --vectors: word2vec or GloVe text, or a spaCy model's folder")
    if architecture == BILSTM and vectors is not None:
        raise InputError(f"{BILSTM} takes no --vectors: it trains GloVe on the labelled text itself")
    if vectors and not vectors.exists():
        raise InputError(f"{vectors}: no such file or folder")
    torch.set_num_threads(jobs or allowed_cores())
    records = (record for file in read_labelled(files, skip_faults=skip_faults) for record in file.records)
    with TemporaryDirectory() as scratch:
        if vectors:
            settings = tran.Settings(epochs=epochs or tran.EPOCHS, seed=seed)
            _train_relations(records, vectors, output, settings, Path(scratch))
        else:
            sentences = [sentence for record in records for sentence in document_sentences(record.document)]
            word_settings = silva.Settings(epochs=epochs or silva.EPOCHS, seed=seed)
            silva.train_bilstm(sentences, output, word_settings, checkpoints=Path(scratch))


def _train_relations(
    records: Iterator[Record], vectors: Path, output: Path, settings: tran.Settings, scratch: Path
) -> None:
    pairs = [pair for record in records for pair in marked_pairs(record)]
    labels = [pair.label or "Other" for pair in pairs]
    if set(labels) <= {"Other"}:
        raise InputError(f"{SACNN_DEPRNN} learns relations within a sentence, and the files label none")
    logger.info("parsing %d marked pairs, and reading word vectors", len(pairs))
    trees = list(marked_trees(pairs, load(jobs=torch.get_num_threads())))
    known = read_vectors(vectors, {word for tree in trees for word in tree.words})
    tran.train_sacnn_deprnn(
        list(zip(trees, labels, strict=True)), known, output, settings, checkpoints=scratch
    )
