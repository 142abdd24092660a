"""UD English EWT and GUM: trees, the mentions that a tree implies, and GUM's coreference."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from thingraph.annotations.conllu import Treebank, TreeWord, read_conllu
from thingraph.annotations.treebank_records import referring_phrases
from thingraph.document import Kind, Span
from thingraph.extraction.dates import MONTHS, WEEKDAYS
from thingraph.extraction.mentions import ADJECTIVE, NAME, NOMINAL, PRONOUN
from thingraph.ontology.countries import COUNTRY_OF_ADJECTIVE
from thingraph.reading.decoding import read_text
from thingraph.training.corpora.conventions import PRONOUNS, UNRELATED_NOUNS, is_group_word
from thingraph.training.examples import Coverage, Draft, Example

_EXCERPT_WORDS = 300
_CONTENT_PARTS = frozenset("NOUN PROPN VERB NUM ADJ X SYM".split())
_NAME_PARTS = ("compound", "flat")
_NAME_JOINERS = frozenset("of the for and & - 's ’s . de".split())
_GUM_TYPES = {
    "person": "Person|Organization",
    "organization": "Organization",
    "place": "Place|Organization",
    "event": "Event",
    "object": "Product|CreativeWork|Thing|Place",
    "abstract": "Intangible|CreativeWork|Product|Thing|Event",
    "animal": "Thing|Person",
    "plant": "Thing",
    "substance": "Thing|Product",
}
_WEEKDAY_OR_ADDRESS = re.compile(rf"(?i)@|^https?:|^www\.|^(?:{'|'.join(WEEKDAYS)}|fri|thurs?|tues?)s?\.?$")


def ewt(path: Path) -> Iterator[Example]:
    return _examples(path, linked=())


def gum(path: Path) -> Iterator[Example]:
    return _examples(path, linked=(NAME, NOMINAL, PRONOUN))


def _examples(path: Path, *, linked: tuple[int, ...]) -> Iterator[Example]:
    exact = (NOMINAL, PRONOUN, ADJECTIVE)
    coverage = Coverage(exact=exact, complete=(NAME, *exact), linked=linked, recall=UNRELATED_NOUNS)
    for treebank in read_conllu(read_text(path), excerpt_words=_EXCERPT_WORDS):
        yield _draft(treebank).example(coverage)


def _draft(treebank: Treebank) -> Draft:
    draft, words = Draft(treebank.text), treebank.words
    phrases = referring_phrases(words)
    for index, word in enumerate(words):
        span = Span(word.start, word.end)
        may_be_in_name = _may_be_in_name(words, index)
        is_function_word = word.part_of_speech not in _CONTENT_PARTS and not may_be_in_name
        draft.word(span, "Other" if is_function_word else "", word.head, word.dependency.partition(":")[0])
        kind = _kind(word)
        if kind is None or (kind == "nominal" and may_be_in_name):
            if may_be_in_name or (word.part_of_speech in ("PROPN", "X") and not _is_never_a_name(word)):
                draft.unsure.append(span)
        elif not _is_part_of_head(words, index):
            first, last = _extent(words, index)
            key, gum_type = phrases[index][:2] if index in phrases else (span, "")
            draft.mention(key, Span(words[first].start, words[last].end), kind, _GUM_TYPES.get(gum_type, ""))
    return draft


def _is_never_a_name(word: TreeWord) -> bool:
    """Treebanks count weekdays and addresses among proper nouns."""
    return bool(_WEEKDAY_OR_ADDRESS.search(word.text)) or word.dependency == "nmod:desc"


def _kind(word: TreeWord) -> Kind | None:
    text = word.text.lower()
    if word.part_of_speech == "PROPN":
        if word.dependency == "nmod:desc":
            return "nominal"
        is_doubtful = text in MONTHS or text in COUNTRY_OF_ADJECTIVE or is_group_word(word.text)
        return None if is_doubtful or _is_never_a_name(word) else "name"
    if word.part_of_speech == "PRON":
        return "pronoun" if text in PRONOUNS else None
    if word.part_of_speech == "ADJ" and text in COUNTRY_OF_ADJECTIVE and word.dependency != "compound":
        return "adjective"
    return "nominal" if word.part_of_speech == "NOUN" else None


def _may_be_in_name(words: Sequence[TreeWord], index: int) -> bool:
    """Treebanks give "United" in "United Nations", and a title's words, ordinary parts of speech."""
    word, neighbours = words[index], words[max(index - 1, 0) : index + 3]
    if word.text.lower() in _NAME_JOINERS or word.part_of_speech == "NUM":
        return neighbours[0].text[0].isupper() and any(other.text[0].isupper() for other in neighbours[1:])
    nearby = (*words[max(index - 2, 0) : index], *words[index + 1 : index + 3])
    if _is_never_a_name(word) or not any(other.text[0].isupper() for other in nearby):
        return False
    opens_sentence = index == 0 or words[index - 1].text in '.!?"'
    follows = index + 1 < len(words) and words[index + 1].part_of_speech == "PROPN"
    return word.text[0].isupper() and word.text != "I" and (not opens_sentence or follows)


def _is_part_of_head(words: Sequence[TreeWord], index: int) -> bool:
    word, head = words[index], words[words[index].head]
    between = words[min(index, word.head) : max(index, word.head) + 1]
    return word.dependency in _NAME_PARTS and all(
        _kind(other) == _kind(head) == _kind(word) for other in between
    )


def _extent(words: Sequence[TreeWord], head: int) -> tuple[int, int]:
    """A head word with the compounds and flat names beside it."""
    first = last = head
    while first > 0 and first <= words[first - 1].head <= head and _is_part_of_head(words, first - 1):
        first -= 1
    while (
        last + 1 < len(words) and first <= words[last + 1].head <= last and _is_part_of_head(words, last + 1)
    ):
        last += 1
    return first, last
