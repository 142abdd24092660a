"""Word categories from WordNet's senses: in SemCor, in MASC and in WordNet's own examples."""

import re
import tarfile
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from thingraph.annotations.tokens import join_tokens
from thingraph.document import Span
from thingraph.reading.decoding import read_text
from thingraph.training.examples import Coverage, Draft, Example

# By the number of WordNet's lexicographer file. Every other file of verbs is Action.
_CATEGORY_OF_FILE = {
    number: category
    for category, numbers in {
        "": (3,),
        "Action": (4,),
        "Other": (5, 8, 17, 20, 27, 42),
        "Product": (6, 13),
        "Intangible": (7, 9, 10, 12, 14, 16, 21, 23, 24, 25, 26, 28),
        "Event": (11, 19, 22),
        "Place": (15,),
        "Person": (18,),
    }.items()
    for number in numbers
}
# A synset under one of these takes its category instead.
_CATEGORY_UNDER_SENSE = {
    "person%1:03:00::": "Person",
    "people%1:14:00::": "Person",
    "social_group%1:14:00::": "Organization",
    "location%1:03:00::": "Place",
    "building%1:06:00::": "Place",
    "building_complex%1:06:00::": "Place",
    "housing%1:06:00::": "Place",
    "establishment%1:06:00::": "Place",
    "area%1:06:00::": "Place",
    "facility%1:06:00::": "Place",
    "way%1:06:00::": "Place",
    "workplace%1:06:00::": "Place",
    "geological_formation%1:17:00::": "Place",
    "body_of_water%1:17:00::": "Place",
    "land%1:17:00::": "Place",
    "art%1:06:00::": "CreativeWork",
    "representation%1:06:00::": "CreativeWork",
    "work%1:06:00::": "CreativeWork",
    "writing%1:10:00::": "CreativeWork",
    "music%1:10:00::": "CreativeWork",
    "show%1:10:00::": "CreativeWork",
    "print_media%1:10:00::": "CreativeWork",
    "story%1:10:03::": "CreativeWork",
    "social_event%1:11:00::": "Event",
}
_SEMCOR_NAMES = {"person": "Person", "group": "Organization", "location": "Place"}
_SEMCOR_TAGGED = ("NN", "VB")
_MASC_GAPS = {
    "NO_BREAK": "",
    "SPACE_BREAK": " ",
    "SENTENCE_BREAK": " ",
    "LINE_BREAK": " ",
    "PARAGRAPH_BREAK": "\n\n",
}
_EXCERPT_WORDS = 120


class _Synset(NamedTuple):
    file: int
    lemmas: list[str]
    hypernyms: list[str]
    gloss: str


class WordNet:
    def __init__(self, folder: Path) -> None:
        self.synsets: dict[str, _Synset] = {}
        for part, name in (("1", "noun"), ("2", "verb")):
            for line in read_text(folder / f"data.{name}.gz").splitlines():
                if line[0].isdigit():
                    pointers, _, gloss = line.partition(" | ")
                    fields = pointers.split()
                    hypernyms = [part + offset for offset in re.findall(r" @i? (\d{8})", pointers)]
                    lemmas = fields[4 : 4 + 2 * int(fields[3], 16) : 2]
                    self.synsets[part + fields[0]] = _Synset(int(fields[1]), lemmas, hypernyms, gloss)
        rows = map(str.split, read_text(folder / "index.sense.gz").splitlines())
        self._synset_of_sense = {key: key.partition("%")[2][0] + offset for key, offset, *_ in rows}
        self._anchors = {
            self._synset_of_sense[key]: category for key, category in _CATEGORY_UNDER_SENSE.items()
        }

    def category(self, synset: str) -> str:
        level = [synset] if synset[0] == "1" else []
        while level:
            if anchors := [self._anchors[each] for each in level if each in self._anchors]:
                return anchors[0]
            level = [hypernym for each in level for hypernym in self.synsets[each].hypernyms]
        return _CATEGORY_OF_FILE.get(self.synsets[synset].file, "Action")

    def category_of_senses(self, keys: Iterable[str]) -> str:
        """Adjectives and adverbs are Other. Where the senses disagree, any of their categories is right."""
        synsets = [self._synset_of_sense[key] for key in keys if key in self._synset_of_sense]
        categories = {self.category(synset) if synset in self.synsets else "Other" for synset in synsets}
        return "" if "" in categories else "|".join(sorted(categories))


@cache
def _wordnet(data: Path) -> WordNet:
    return WordNet(data / "wordnet")


def _example(text: str, spans: Iterable[Span], categories: Iterable[str]) -> Example:
    draft = Draft(text)
    for span, category in zip(spans, categories, strict=True):
        if category:
            draft.word(span, category)
    return draft.example(Coverage())


def semcor(path: Path) -> Iterator[Example]:
    wordnet = _wordnet(path.parents[1])
    for paragraph in ElementTree.fromstring(read_text(path)).iter("p"):
        tokens, categories = [], []
        for element in (element for sentence in paragraph for element in sentence):
            parts = (element.text or "").split("_")
            tokens += parts
            categories += [_semcor_category(element, wordnet)] * len(parts)
            if len(parts) > 1 and "pn" not in element.attrib:
                # The sense of "give up" or "point of view" is not that of each of its words.
                categories[-len(parts) :] = [""] * len(parts)
        yield _example(*join_tokens(tokens), categories)


def _semcor_category(element: ElementTree.Element, wordnet: WordNet) -> str:
    if "pn" in element.attrib:
        return _SEMCOR_NAMES.get(element.attrib["pn"], "")
    if "lexsn" in element.attrib:
        senses = element.attrib["lexsn"].split(";")
        return wordnet.category_of_senses(f"{element.get('lemma')}%{sense}" for sense in senses)
    is_open = element.get("pos", "").startswith((*_SEMCOR_TAGGED, "CD")) and element.get("cmd") != "ignore"
    return "" if is_open else "Other"


def masc(path: Path) -> Iterator[Example]:
    """Its untagged words are unknown, not Other."""
    wordnet = _wordnet(path.parents[1])
    rows = map(str.split, read_text(path.with_name("manual_map.txt.gz")).splitlines())
    category_of_sense = {sense: wordnet.category_of_senses(keys.split(",")) for sense, keys in rows}
    with tarfile.open(path) as archive:
        for member in archive:
            if member.name.endswith(".xml") and (file := archive.extractfile(member)):
                for words in _masc_excerpts(ElementTree.parse(file).getroot()):
                    parts = [
                        part for word in words for part in (_MASC_GAPS[word["break_level"]], word["text"])
                    ]
                    edges = list(accumulate(map(len, parts)))
                    categories = [category_of_sense.get(word.get("sense", ""), "") for word in words]
                    yield _example(
                        "".join(parts), map(Span, edges[::2], edges[1::2], strict=True), categories
                    )


def _masc_excerpts(document: ElementTree.Element) -> Iterator[list[dict[str, str]]]:
    words: list[dict[str, str]] = []
    for word in document:
        is_break = word.attrib["break_level"] in ("SENTENCE_BREAK", "PARAGRAPH_BREAK")
        if len(words) > (_EXCERPT_WORDS if is_break else 3 * _EXCERPT_WORDS):
            yield words
            words = []
        words.append(word.attrib)
    yield words


def wordnet_examples(path: Path) -> Iterator[Example]:
    """The example sentences of glosses, which reach many senses that the corpora lack."""
    wordnet = _wordnet(path.parent)
    for key, synset in wordnet.synsets.items():
        for sentence in re.findall(r'"([^"]+)"', synset.gloss):
            for word in re.finditer(r"\w+", sentence):
                stems = (word[0], *(word[0].removesuffix(ending) for ending in ("s", "es", "d", "ed", "ing")))
                if not set(stems).isdisjoint(synset.lemmas):
                    yield _example(sentence, [Span(*word.span())], [wordnet.category(key)])
                    break
