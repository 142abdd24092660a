"""What the spelling of two names says about whether they name one thing."""

import re

from thingraph.extraction.pieces import plain

Name = tuple[str, ...]

_WORD = re.compile(r"\w+[+#]*")
_LEGAL_FORMS = frozenset("ag co corp corporation gmbh inc incorporated limited llc llp ltd nv plc sa".split())
_TRADES = frozenset(
    "airlines airways bank brands capital communications company devices electronics energy enterprises "
    "foods group holdings industries international labs logistics motors partners pharmaceuticals "
    "software solutions systems technologies technology".split()
)
_NO_INITIAL = frozenset("and de for in of on s the".split())
_HONORIFIC = re.compile(r"(?i)\b(?:(mr|sir|lord)|mrs|ms|miss|lady|dame)\.?\s+\Z")
_HONORIFIC_CHARACTERS = 12


def name_words(text: str) -> Name:
    """The name in lower case, without punctuation, a leading "the" or a company's legal form."""
    words = _WORD.findall(plain(text).lower().replace(".", ""))
    if len(words) > 1 and words[0] == "the":
        del words[0]
    if len(words) > 1 and words[-1] in _LEGAL_FORMS:
        del words[-1]
    return tuple(words) or (text,)


def initials(name: Name) -> str:
    return "".join([word[0] for word in name if word not in _NO_INITIAL])


def short_forms(text: str, name: Name, category: str) -> list[Name]:
    """What a later sentence may call the bearer of a name of several words."""
    if category == "Person":
        return [name[:1], name[-1:], name_words(text.split()[-1])]
    is_firm = category == "Organization" and name[-1] in _TRADES
    return [(initials(name),), *[name[:-1]] * is_firm]


def is_honorific(text: str) -> bool:
    return bool(_HONORIFIC.fullmatch(f"{text} "))


def is_addressed_as_man(text: str, start: int) -> bool | None:
    """By the honorific before the name, if there is one."""
    honorific = _HONORIFIC.search(text, max(0, start - _HONORIFIC_CHARACTERS), start)
    return None if honorific is None else bool(honorific[1])


def one_within_other(first: Name, second: Name) -> bool:
    return set(first) <= set(second) or set(second) <= set(first)


def numbers_differ(first: Name, second: Name) -> bool:
    """As in "2010 World Cup" and "2014 World Cup"."""
    numbers = [{word for word in name if word.isdigit()} for name in (first, second)]
    return all(numbers) and numbers[0] != numbers[1]


def are_namesakes(first: Name, second: Name) -> bool:
    """Two people who share a part of their full names: "Ann Reed" and "Tom Reed", or "Ann Cole"."""
    if one_within_other(first, second) or not set(first) & set(second):
        return False
    given, other_given = sorted((first[0], second[0]), key=len)
    return not (other_given.startswith(given) and (first[-1] in second or second[-1] in first))
