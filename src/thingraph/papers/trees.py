"""A marked pair in its dependency tree: distances to each entity, and the shortest path between them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from thingraph.document import MarkedPair, Span, Word
from thingraph.errors import InputError

_MARKERS = ("case", "mark")


class Step(NamedTuple):
    """One arc of a path, and the word that it leads to. An upward step goes from a dependent to its head."""

    dependency: str
    is_upward: bool
    word: int


class MarkedTree(NamedTuple):
    words: Sequence[str]
    # A root is its own head.
    heads: Sequence[int]
    dependencies: Sequence[str]
    # The words of e1 and of e2, in either order.
    first: range
    second: range

    @classmethod
    def of(cls, pair: MarkedPair, parsed: Sequence[Word]) -> MarkedTree:
        def covered(span: Span) -> range:
            inside = [at for at, word in enumerate(parsed) if word.start < span.end and word.end > span.start]
            if not inside:
                raise InputError(f"pair {pair.id}: a marked span holds no word")
            return range(inside[0], inside[-1] + 1)

        return cls(
            [word.text for word in parsed],
            _one_tree([word.head or 0 for word in parsed]),
            [word.dependency or "dep" for word in parsed],
            covered(pair.first),
            covered(pair.second),
        )

    @property
    def is_reversed(self) -> bool:
        return self.second.start < self.first.start

    def in_text_order(self) -> MarkedTree:
        return self._replace(first=self.second, second=self.first) if self.is_reversed else self

    def anchor(self, entity: range) -> int:
        """The entity's word that is nearest to the root, and of several such the last."""
        return min(reversed(entity), key=lambda word: len(list(self._lineage(word))))

    def distances(self, entity: range) -> list[int]:
        """The length of the shortest path from each word to the entity."""
        known = {word: distance for distance, word in enumerate(self._lineage(self.anchor(entity)))}
        for word in range(len(self.words)):
            below = []
            while word not in known:
                below.append(word)
                word = self.heads[word]
            known.update((each, known[word] + extra) for extra, each in enumerate(reversed(below), 1))
        return [known[word] for word in range(len(self.words))]

    def path(self, *, prepositions: bool = False) -> list[Step]:
        """The steps from the anchor of e1 to the anchor of e2.

        Universal Dependencies hangs a preposition under its noun, off the path. With `prepositions` it
        stands between the noun and the noun's head, as in Stanford's basic dependencies.
        """
        rising, falling = (list(self._lineage(self.anchor(each))) for each in (self.first, self.second))
        while rising and falling and rising[-1] == falling[-1]:
            del rising[-1], falling[-1]
        markers = {
            self.heads[word]: word
            for word, dependency in enumerate(self.dependencies)
            if prepositions and dependency in _MARKERS and word not in rising + falling
        }

        def arcs(word: int) -> list[tuple[int, str, int]]:
            """From the word up to its head, as dependent, type and head."""
            head, dependency = self.heads[word], self.dependencies[word]
            if word in markers:
                return [(word, "pobj", markers[word]), (markers[word], dependency, head)]
            return [(word, dependency, head)]

        up, down = ([arc for word in words for arc in arcs(word)] for words in (rising, falling))
        return [Step(dependency, True, head) for _, dependency, head in up] + [
            Step(dependency, False, word) for word, dependency, _ in reversed(down)
        ]

    def _lineage(self, word: int) -> Iterator[int]:
        yield word
        while self.heads[word] != word:
            word = self.heads[word]
            yield word


def _one_tree(heads: list[int]) -> list[int]:
    """Hangs every later root, and one word of every cycle, under the first root.

    The parser chooses each word's head alone, and a marked text may hold several sentences.
    """
    root = next((word for word, head in enumerate(heads) if word == head), 0)
    heads[root] = root
    attached = {root}
    for word in range(len(heads)):
        climbed = set()
        while word not in attached:
            if word in climbed:
                heads[word] = root
            climbed.add(word)
            word = heads[word]
        attached |= climbed
    return heads
