"""Draws training batches. A batch depends only on its seed and step, so a run resumes exactly."""

from collections.abc import Callable, Container, Sequence
from itertools import accumulate
from random import Random
from typing import NamedTuple

from torch.utils.data import Dataset

from thingraph.arrays import Flags, Ints
from thingraph.extraction.batch import Batch
from thingraph.extraction.links import antecedent_candidates
from thingraph.extraction.pieces import Speller, Spelling
from thingraph.extraction.windows import WINDOW_PIECES, whole_passage
from thingraph.ontology.vocabulary import Vocabulary
from thingraph.training import targets
from thingraph.training.examples import Example
from thingraph.training.fact_targets import FactTargets, fact_targets
from thingraph.training.guesses import with_guesses
from thingraph.training.joining import joined
from thingraph.training.network.joint import PackedPieces, pack
from thingraph.training.swapping import NameSwapper

_CASINGS: dict[Callable[[str], str], float] = {
    str: 0.85,
    str.lower: 0.11,
    str.upper: 0.02,
    str.capitalize: 0.02,
}
_SHORT_WINDOW_SHARE = 0.25
_SHORTEST_WINDOW_PIECES = 16
_SWAPPED_EXAMPLE_SHARE = 0.6
_JOINED_SHARE, _JOINED_COUNTS = 0.2, range(2, 8)


class Drawable(NamedTuple):
    example: Example
    weight: float
    swaps_names: bool
    guesses: Ints | None = None
    joins: bool = False


class TrainingBatch(NamedTuple):
    """The data loader turns every array here into a tensor."""

    pieces: PackedPieces
    # The teacher reads the text in its own pieces, and in its true letter case. Empty without a teacher.
    teacher_pieces: tuple[PackedPieces, ...]
    mentions: Ints
    candidates: Ints
    link_features: Ints
    pairs: Ints
    near: Ints
    tags: Flags
    words: targets.WordTargets
    types: Flags
    links: Flags
    facts: FactTargets


class Batches(Dataset[TrainingBatch]):
    def __init__(
        self,
        drawables: Sequence[Drawable],
        *,
        speller: Speller,
        teacher_speller: Speller | None,
        vocabulary: Vocabulary,
        batch_words: int,
        seed: str,
        title_heads: Container[str] | None = None,
    ) -> None:
        self._title_heads = title_heads
        self._drawables = drawables
        self._cumulative_weights = list(accumulate(drawable.weight for drawable in drawables))
        self._joinable = [drawable for drawable in drawables if drawable.joins]
        self._swapper = NameSwapper(drawable.example for drawable in drawables)
        self._speller, self._teacher_speller = speller, teacher_speller
        self._vocabulary, self.batch_words, self._seed = vocabulary, batch_words, seed

    def __getitem__(self, step: int) -> TrainingBatch:
        random = Random(f"{self._seed} {step}")
        examples, passages, spellings = [], [], list[Spelling]()
        while len(spellings) < self.batch_words:
            examples.append(self._draw(random))
            is_short = random.random() < _SHORT_WINDOW_SHARE
            window_pieces = (
                random.randint(_SHORTEST_WINDOW_PIECES, WINDOW_PIECES) if is_short else WINDOW_PIECES
            )
            passages.append(
                whole_passage(examples[-1].document.text, self._speller, window_pieces=window_pieces)
            )
            [casing] = random.choices(list(_CASINGS), list(_CASINGS.values()))
            spellings += self._speller.spell(list(map(casing, passages[-1].words.texts)))

        batch, vocabulary, teacher = Batch(passages), self._vocabulary, self._teacher_speller
        placed = targets.place_mentions(examples, batch, vocabulary)
        candidates, link_features = antecedent_candidates(batch, placed.mentions)
        pairs, facts = fact_targets(examples, placed, vocabulary)
        return TrainingBatch(
            pack(batch.pieces(self._speller, spellings)),
            (pack(batch.pieces(teacher, teacher.spell(batch.texts))),) if teacher else (),
            placed.mentions.table(batch),
            candidates,
            link_features,
            *pairs.tables(placed.mentions),
            targets.tag_targets(examples, batch, placed, self._title_heads),
            targets.word_targets(examples, batch, placed, vocabulary),
            targets.type_targets(placed),
            targets.link_targets(examples, placed, candidates),
            facts,
        )

    def _draw(self, random: Random) -> Example:
        [drawable] = random.choices(self._drawables, cum_weights=self._cumulative_weights)
        example = self._varied(drawable, random)
        if drawable.joins and random.random() < _JOINED_SHARE:
            others = random.choices(self._joinable, k=random.choice(_JOINED_COUNTS))
            return joined(example, (self._varied(other, random) for other in others))
        return example

    def _varied(self, drawable: Drawable, random: Random) -> Example:
        example = drawable.example
        if drawable.guesses is not None:
            example = with_guesses(example, drawable.guesses, self._vocabulary)
        if drawable.swaps_names and random.random() < _SWAPPED_EXAMPLE_SHARE:
            example = self._swapper.swap(example, random)
        return example
