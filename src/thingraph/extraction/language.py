"""Tells a text that is clearly not English, from its script and its commonest words.

A lack of English is never enough: lists of names and tables of numbers have none either.
"""

import re
import unicodedata
from collections import Counter
from functools import cache
from importlib.resources import files

_FEWEST_WORDS = 50
_GLANCE_CHARACTERS = 1000
_GLANCE_WORDS = 8
# English prose has about 35% of its commonest words, and so has any other language of its own.
_MOST_ENGLISH_SHARE = 0.05
_LEAST_FOREIGN_SHARE = 0.08
_FEWEST_FOREIGN_WORDS = 4
_LEAST_SCRIPT_SHARE = 0.6
_LATIN_WORD = re.compile(r"[a-zA-Z\u00c0-\u024f\u1e00-\u1eff]+")
# Chinese, Japanese, Thai and their neighbours have no spaces. A word is about two or five signs.
_OTHER_WORD = re.compile(
    r"[\u3040-\u30ff\u3400-\u9fff]{1,2}|[\u0e00-\u109f\u1780-\u17ff]{1,5}|[\u0370-\u1dff\uac00-\ud7af]{2,}"
)


def is_foreign(text: str) -> bool:
    """Whether the text has over 50 words and is clearly in another language. A mixed text is not."""
    if len(text) <= _FEWEST_WORDS * 2:
        return False
    english, others = _common_words()
    # Most texts are settled here, whatever their length.
    if len(english.intersection(text[:_GLANCE_CHARACTERS].split())) >= _GLANCE_WORDS:
        return False
    text = unicodedata.normalize("NFC", text)
    counts = Counter(_LATIN_WORD.findall(text if not text.isupper() else text.lower()))
    in_other_script = 0 if text.isascii() else len(_OTHER_WORD.findall(text))
    total = counts.total() + in_other_script
    if max(len(text.split(None, _FEWEST_WORDS)), in_other_script) <= _FEWEST_WORDS:
        return False
    if sum(counts[word] + counts[word.title()] for word in english) >= _MOST_ENGLISH_SHARE * total:
        return False
    if in_other_script >= _LEAST_SCRIPT_SHARE * total:
        return True
    # Capitalised words are not counted: "La", "Den" and "Del" are parts of names.
    found = ([counts[word] for word in words if word in counts] for words in others)
    return any(
        len(each) >= _FEWEST_FOREIGN_WORDS and sum(each) >= _LEAST_FOREIGN_SHARE * total for each in found
    )


@cache
def _common_words() -> tuple[frozenset[str], list[frozenset[str]]]:
    """English's words that no other language here has, and each other language's."""
    rows = files("thingraph.extraction").joinpath("common_words.tsv").read_text("utf-8").splitlines()
    english, *others = (frozenset(row.partition("\t")[2].split()) for row in rows)
    return english.difference(*others), [words - english for words in others]
