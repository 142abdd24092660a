"""A CoNLL-U file as records: its trees, and the names or coreference that its last column notes."""

import math
import re
from collections.abc import Iterator, Sequence

from thingraph.annotations.columns import tagged_names
from thingraph.annotations.conllu import TreeWord, read_conllu
from thingraph.annotations.kinds import PRONOUNS
from thingraph.annotations.notes import Notes
from thingraph.annotations.records import (
    UNTYPED,
    Given,
    GivenEntity,
    GivenMention,
    GivenWord,
    Record,
    checked,
)
from thingraph.document import Kind

_NAME_TAG = re.compile(r"(?:^|\|)(?:ner|ne|name)=([^|]+)", re.IGNORECASE)
_BRACKETS = re.compile(r"Entity=([^|]*)")
_BRACKET = re.compile(r"\((\w+)-(\w*)[^()]*(\))?|(\w+)\)")
_NAME_JOINERS = ("of", "the", "for", "and", "&", "-", "'s", "’s", "de")


def read_treebank(content: str, origin: str, notes: Notes) -> Iterator[Record]:
    for number, (text, words, line) in enumerate(read_conllu(content, origin, excerpt_words=math.inf), 1):
        given = Given(text, [*_names(words), *_referents(words)])
        if all(word.dependency != "_" for word in words):
            given.words = [GivenWord(w.start, w.end, head=w.head, dependency=w.dependency) for w in words]
        place = f"{origin}, line {line}"
        yield Record(checked(given, number, place, notes), place)


def _names(words: Sequence[TreeWord]) -> Iterator[GivenEntity]:
    tags = (found[1] if (found := _NAME_TAG.search(word.notes)) else "O" for word in words)
    for first, end, label in tagged_names(tags):
        yield GivenEntity(f"n{first}", label, [GivenMention(words[first].start, words[end - 1].end)])


def referring_phrases(words: Sequence[TreeWord]) -> dict[int, tuple[str, str, range]]:
    """For each word that heads a mention in CorefUD's brackets: its entity, its type and its phrase.

    An apposed or predicated noun describes a thing, and does not refer to it.
    """
    predicated = {word.head for word in words if word.dependency == "cop"}
    phrases: dict[int, tuple[str, str, range]] = {}
    opened: dict[str, list[tuple[int, str]]] = {}
    for index, word in enumerate(words):
        brackets = _BRACKETS.search(word.notes)
        for opening, label, closes_at_once, closing in _BRACKET.findall(brackets[1] if brackets else ""):
            if opening:
                opened.setdefault(opening, []).append((index, label))
            if (closes_at_once or closing) and opened.get(opening or closing):
                first, label = opened[opening or closing].pop()
                inside = range(first, index + 1)
                head = next((i for i in inside if words[i].head not in inside or words[i].head == i), index)
                describes = head in predicated or words[head].dependency in ("appos", "xcomp")
                if words[head].part_of_speech != "NOUN" or not describes:
                    phrases.setdefault(head, (opening or closing, label, inside))
    return phrases


def _referents(words: Sequence[TreeWord]) -> list[GivenEntity]:
    """CorefUD marks whole phrases. Ours are only the name, noun or personal pronoun at the head of one."""
    entities: dict[str, GivenEntity] = {}
    kinds: dict[str, Kind] = {"PROPN": "name", "NOUN": "nominal"}
    taken: set[int] = set()
    # A longer phrase comes first, so that a name takes in the names within it.
    for head, (key, label, phrase) in sorted(
        referring_phrases(words).items(), key=lambda each: -len(each[1][2])
    ):
        word = words[head]
        kind = kinds.get(word.part_of_speech, "pronoun" if word.text.lower() in PRONOUNS else None)
        extent = _name_extent(words, head, phrase) if kind == "name" else range(head, head + 1)
        if kind and taken.isdisjoint(extent):
            taken.update(extent)
            mention = GivenMention(words[extent[0]].start, words[extent[-1]].end, kind=kind)
            entities.setdefault(key, GivenEntity(key, label or UNTYPED, [])).mentions.append(mention)
    return sorted(entities.values(), key=lambda entity: min(mention.start for mention in entity.mentions))


def _name_extent(words: Sequence[TreeWord], head: int, phrase: range) -> range:
    """The capitalised words around the head, and small words between them, but no title or article."""

    def reach(step: int) -> int:
        edge, index = head, head + step
        while index in phrase:
            word = words[index]
            if word.text[0].isupper() and word.dependency not in ("nmod:desc", "det", "case", "appos"):
                edge = index
            elif word.text not in _NAME_JOINERS:
                break
            index += step
        return edge

    return range(reach(-1), reach(1) + 1)
