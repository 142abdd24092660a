"""Splits a text into words and punctuation marks, much as Universal Dependencies does."""

import re
from itertools import accumulate
from typing import NamedTuple

# Combining accents, soft hyphens and joiners belong to the word around them.
_LETTER = r"[\w\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\u00ad\u200c\u200d]"
_CLITIC = r"(?i:s|re|ve|ll|d|m)\b"
_EMOJI_MODIFIER = r"[\ufe0f\u20e3\U0001f3fb-\U0001f3ff]"
_WORD = re.compile(
    rf"""(
        [A-Za-z]++(?=[ ,])                              # most words, so it comes first
      | (?i:https?://|www\.)[^\s<>"]*[\w/]
      | \w[\w.+-]{{0,63}}+@\w[\w.-]*\w
      | (?:[A-Za-z]\.){{2,}}+(?!\w)
      | \d++(?:[.,:/]\d++)++
      | [A-Za-z]{{1,8}}(?=[nN]['’][tT]\b)
      | (?<=\w)['’]{_CLITIC}
      | \w{_LETTER}*+(?:['’](?!{_CLITIC})\w{_LETTER}*+)*+
      | \.{{2,}}+ | -{{2,}}+
      | [^\s\u200b\ufeff]{_EMOJI_MODIFIER}*+(?:\u200d\S{_EMOJI_MODIFIER}*+)*+
    )""",
    re.VERBOSE,
)
# Control characters and a terminal's colour codes.
_UNPRINTED = re.compile(r"[\x00-\x08\x0e-\x1b\x7f](?:(?<=\x1b)\[[0-9;]*+[A-Za-z])?")


class Words(NamedTuple):
    texts: list[str]
    starts: list[int]
    ends: list[int]


def printed(text: str) -> str:
    """The text with as many spaces in place of what is never printed."""
    return _UNPRINTED.sub(lambda match: " " * len(match[0]), text)


def split_words(text: str) -> Words:
    gaps_and_words = _WORD.split(printed(text))
    offsets = list(accumulate(map(len, gaps_and_words)))
    return Words(gaps_and_words[1::2], offsets[:-1:2], offsets[1::2])
