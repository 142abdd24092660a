"""Finds the row of a word in a table of word vectors."""

from collections.abc import Iterable, Sequence

# The papers do not say how they read an unseen word. Here it is one of these, by its shape.
UNKNOWN_WORDS = ("<unknown>", "<Unknown>", "<UNKNOWN>", "<unkn0wn>")


def unknown_word(word: str) -> str:
    lower, capitalised, upper, numeric = UNKNOWN_WORDS
    if any(map(str.isdigit, word)):
        return numeric
    return upper if word.isupper() else capitalised if word[:1].isupper() else lower


class Lexicon:
    """With `folds_case`, a word that has no row takes that of its lower case."""

    def __init__(self, words: Sequence[str], *, folds_case: bool) -> None:
        self.words = words
        self._rows = {word: row for row, word in enumerate(words)}
        self._folds_case = folds_case

    def rows(self, words: Iterable[str]) -> list[int]:
        return [self._rows[word] if word in self._rows else self._nearest_row(word) for word in words]

    def _nearest_row(self, word: str) -> int:
        folded = word.lower() if self._folds_case else word
        return self._rows[folded if folded in self._rows else unknown_word(word)]
