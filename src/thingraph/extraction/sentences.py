"""Finds where sentences start. A hard wrap starts none; a heading or a list item does."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

from thingraph.extraction.words import Words, printed

_STOP = re.compile(r"""[.!?…]["'”’)\]]{0,4}(?!\S)""")
_LINE = re.compile(r"([^\r\n\f\u2028\u2029]*)(?:\r\n|[\r\n\f\u2028\u2029]|\Z)")
_BULLET = re.compile(r"\s*(?:[-*•▪◦#|]+|\d{1,2}[.)])\s")

# These stand before a name, so no sentence ends on them.
_TITLES = frozenset(
    "adm capt cmdr col cpl dr e.g. fr gen gov hon i.e. lt maj messrs mr mrs ms mt prof rep rev "
    "sen sgt v vs".split()
)
_ABBREVIATIONS = frozenset(
    "al approx assn ave blvd bros ca cf co corp dept est etc fig ft inc jr ltd no nos op ph pp "
    "pty sr st univ vol jan feb mar apr jun jul aug sep sept oct nov dec ala ariz calif colo conn "
    "fla ga kan ky md mich minn mo neb nev okla pa tenn tex va vt wis wyo".split()
)
# After an abbreviation, only one of these shows that its full stop also ended the sentence.
_OPENERS = frozenset(
    "A After Although An As At Before But During For From He Her His However I If In It Its Many "
    "Most On Our She Since Some That The Their There These They This We What When While With You".split()
)
_UNFINISHED = frozenset("a an and as at by for from in is of on or that the to was with".split())

_FULL_LINE = 0.8
_NARROWEST_WRAP_WITHOUT_STOPS = 50


def sentence_starts(text: str, words: Words) -> list[int]:
    """The index of each sentence's first word."""
    text = printed(text)
    stops = [match.end() for match in _STOP.finditer(text) if _ends_sentence(match, words)]
    breaks = [offset for block in _blocks(text) for offset in _line_breaks(block, stops)]
    starts = {bisect_left(words.starts, offset) for offset in (0, *stops, *breaks)}
    return sorted(starts - {len(words.texts)})


def _ends_sentence(stop: re.Match[str], words: Words) -> bool:
    index = bisect_left(words.ends, stop.start() + 1)
    mark, before = words.texts[index], words.texts[index - 1] if index else ""
    following = bisect_left(words.starts, stop.end(), index)
    after, next_after = [*words.texts[following : following + 2], "", ""][:2]
    if mark[0] in "!?…" or mark.startswith(".."):
        return not after[:1].islower() or (before.islower() and len(stop[0]) == 1 and mark in "!?")
    stem = (before if mark == "." else mark).lower()
    if stem in _TITLES:
        return False
    if mark != "." or stem in _ABBREVIATIONS or (len(stem) == 1 and stem.isalpha()):
        return after in _OPENERS and next_after != "."
    return True


def _blocks(text: str) -> Iterator[list[re.Match[str]]]:
    """Runs of lines that are not blank."""
    block: list[re.Match[str]] = []
    for line in _LINE.finditer(text):
        if line[1].strip():
            block.append(line)
        elif block:
            yield block
            block = []


def _line_breaks(block: list[re.Match[str]], stops: list[int]) -> Iterator[int]:
    yield block[0].start()
    if len(block) == 1:
        return
    width = max(len(line[1].rstrip()) for line in block)
    is_prose = bisect_left(stops, block[0].start() + 1) < bisect_left(stops, block[-1].end() + 1)
    for line, following in pairwise(block):
        last_word, next_word = line[1].rsplit(None, 1)[-1], following[1].split(None, 1)[0]
        is_full = len(line[1].rstrip()) + 1 + len(next_word) > _FULL_LINE * width
        runs_on = next_word[0].islower()
        if is_prose:
            is_wrap = is_full or runs_on
        else:
            is_wrap = is_full and runs_on and width >= _NARROWEST_WRAP_WITHOUT_STOPS
        if _BULLET.match(following[1]) or not (is_wrap or last_word in _UNFINISHED):
            yield following.start()
