"""Lines and tokens, which most labelled formats are made of."""

import re
from collections.abc import Iterable, Iterator

from thingraph.document import Span
from thingraph.ontology.schema import folded

# Public sets often give a fuller name than the text does, so this is no fault.
NAME_DIFFERS = "names that disagree with the tokens at their position, which are taken"

_BRACKETS = {
    "-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}", "``": '"', "''": '"',
}  # fmt: skip
_CLINGS_LEFT = re.compile(r"[-.,;:!?%)\]”]|(?i:['’](?:s|re|ve|ll|d|m)|n['’]t)")
_CLINGS_RIGHT = frozenset("([$-“")


def numbered_lines(content: str) -> Iterator[tuple[int, str]]:
    """`str.splitlines` would also end a line at characters that a token may hold."""
    return enumerate(re.split(r"\r\n?|\n", content), 1)


def join_tokens(tokens: Iterable[str]) -> tuple[str, list[Span]]:
    """The text as a person would have typed it, and where each token is in it."""
    parts: list[str] = []
    spans: list[Span] = []
    length, needs_space, in_quotation = 0, False, False
    for token in tokens:
        word = _BRACKETS.get(token, token).strip()
        is_quote = word == '"'
        if word and needs_space and not (in_quotation if is_quote else _CLINGS_LEFT.fullmatch(word)):
            parts.append(" ")
            length += 1
        parts.append(word)
        spans.append(Span(length, length + len(word)))
        length += len(word)
        in_quotation ^= is_quote
        if word:
            needs_space = not (in_quotation if is_quote else word in _CLINGS_RIGHT)
    return "".join(parts), spans


def spells(name: str, words: str) -> bool:
    """Whether they differ at most in case, spaces and punctuation, as tokenised names do."""
    return folded(join_tokens(name.split())[0]) == folded(words)
