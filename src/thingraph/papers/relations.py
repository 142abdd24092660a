"""Runs a model of Tran et al. on marked pairs, with trees from the default model's parser."""

from collections.abc import Iterable, Iterator
from itertools import tee
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from thingraph.arrays import Floats, Ints
from thingraph.document import MarkedPair
from thingraph.extraction.extractor import Extractor
from thingraph.extraction.model_folder import checked_config
from thingraph.extraction.workers import map_batches
from thingraph.ontology.predicates import opposite_label
from thingraph.papers.extractor import PaperExtractor
from thingraph.papers.folder import PAPER_FILES, PaperConfig, read_words
from thingraph.papers.lexicon import Lexicon
from thingraph.papers.pair_inputs import PairBatch, PairEncoder, Variant, collate
from thingraph.papers.trees import MarkedTree

_BATCH_WORDS = 1000


class RelationConfig(PaperConfig, frozen=True, kw_only=True):
    variant: Variant
    dependencies: tuple[str, ...]


class Explanation(NamedTuple):
    label: str
    score: float
    # The attention weight of each segment, by its name.
    attention: dict[str, float]
    # From e1 to e2. An arrow points from a head to its dependent: "smoke <-nsubj- rose -obl-> fire".
    path: str


def marked_trees(pairs: Iterable[MarkedPair], parser: Extractor) -> Iterator[MarkedTree]:
    pairs, again = tee(pairs)
    for document, pair in zip(
        parser.label_many((pair.text for pair in again), tree=True), pairs, strict=True
    ):
        yield MarkedTree.of(pair, document.words or ())


def label_in_text_order(label: str, tree: MarkedTree) -> str:
    """Exchanges the roles where e2 comes first in the text. Doing it twice gives the label back."""
    return opposite_label(label) if tree.is_reversed else label


def graph_inputs(batch: PairBatch) -> dict[str, Ints]:
    segments = {f"segment{number}": rows for number, rows in enumerate(batch.segments, 1)}
    return segments | {"paths": batch.paths, "steps": batch.steps}


class RelationClassifier(PaperExtractor):
    abilities = frozenset({"relate"})

    def __init__(self, folder: Path, parser: Extractor, *, jobs: int | None = None) -> None:
        config = checked_config(folder, RelationConfig, PAPER_FILES)
        super().__init__(folder, config, jobs)
        # Format 1 has no such field, and its models learnt paths without prepositions.
        variant = (
            replace(config.variant, prepositions=False) if config.format_version == 1 else config.variant
        )
        self._parser, self._variant = parser, variant
        lexicon = Lexicon(read_words(folder), folds_case=True)
        self._encoder = PairEncoder(variant, lexicon, config.dependencies)
        self._input_names = [each.name for each in self._session.get_inputs()]

    def relate_many(self, pairs: Iterable[MarkedPair]) -> Iterator[str]:
        return (explanation.label for explanation in self.explain_many(pairs))

    def explain_many(self, pairs: Iterable[MarkedPair]) -> Iterator[Explanation]:
        """Each pair's label, with the attention weights and the path behind it, lazily and in order."""
        return self.explain_trees(marked_trees(pairs, self._parser))

    def explain_trees(self, trees: Iterable[MarkedTree]) -> Iterator[Explanation]:
        """The same for trees from another parser, which should be the one that the model was trained with."""
        results = map_batches(
            lambda batch: [self._explain(tree) for tree in batch],
            trees,
            size_of=lambda tree: len(tree.words),
            batch_size=_BATCH_WORDS,
            jobs=self._jobs,
        )
        return (explanation for _, explanation in results)

    def _explain(self, tree: MarkedTree) -> Explanation:
        # One sentence a call, so that no result depends on its neighbours.
        inputs = graph_inputs(collate([self._encoder.encode(tree)]))
        outputs: list[Floats] = self._session.run(None, {name: inputs[name] for name in self._input_names})
        probabilities, attention = np.split(outputs[0][0], [len(self.labels)])
        path = [tree.words[tree.anchor(tree.first)]]
        for step in tree.path(prepositions=self._variant.prepositions):
            path += [
                f"<-{step.dependency}-" if step.is_upward else f"-{step.dependency}->",
                tree.words[step.word],
            ]
        return Explanation(
            label_in_text_order(self.labels[probabilities.argmax()], tree),
            float(probabilities.max()),
            dict(zip(self._variant.segments, attention.tolist(), strict=True)),
            " ".join(path),
        )
