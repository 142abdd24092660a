"""Turns words into the encoder's pieces, and keeps the letter case that an uncased encoder loses."""

import unicodedata
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from tokenizers import Tokenizer

LOWER, CAPITALISED, UPPER, MIXED, NUMERIC, SYMBOL = range(6)
CASE_COUNT = 6

_MOST_PIECES = 12
_MOST_CHARACTERS = 64
_REMEMBERED_WORDS = 50_000
_PLAIN_MARKS = str.maketrans("‘’‚“”„‐‑", "'''\"\"\"--")


class Spelling(NamedTuple):
    pieces: tuple[int, ...]
    case: int


def plain(text: str) -> str:
    """The text without typographic variants: ligatures, curly quotes, decomposed accents, soft hyphens."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFKC", text).translate(_PLAIN_MARKS).replace("\u00ad", "")


def _case(word: str) -> int:
    if word[:1].isdigit():
        return NUMERIC
    if word.islower():
        return LOWER
    if word.isupper() and len(word) > 1:
        return UPPER
    if word[:1].isupper():
        return CAPITALISED
    return MIXED if word[:1].isalpha() else SYMBOL


class Speller:
    def __init__(self, tokenizer_file: Path) -> None:
        self.tokenizer = Tokenizer.from_file(tokenizer_file)
        self.tokenizer.padding = self.tokenizer.truncation = None
        self._encode = self.tokenizer.compile().encode
        self.opening, self.closing = self._encode("").ids
        self._unknown = tuple(self._encode(" ?", add_special_tokens=False).ids)
        self._remembered = lru_cache(_REMEMBERED_WORDS)(self._spell)

    def spell(self, words: list[str]) -> list[Spelling]:
        return [self._remembered(word[:_MOST_CHARACTERS]) for word in words]

    def _spell(self, word: str) -> Spelling:
        # The tokenizer refuses lone surrogates, and its normalizer can drop a whole word.
        word = plain(word).encode(errors="replace").decode()
        pieces = self._encode(" " + word, add_special_tokens=False).ids
        return Spelling(tuple(pieces[:_MOST_PIECES]) or self._unknown, _case(word))
