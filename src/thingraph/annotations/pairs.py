"""The JSON formats that mark one pair a sentence: OpenNRE, FewRel, TACRED and CORE."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from msgspec import Struct

from thingraph.annotations.notes import Notes
from thingraph.annotations.records import (
    UNTYPED,
    Given,
    GivenEntity,
    GivenMention,
    Label,
    Record,
    checked,
    shaped,
)
from thingraph.annotations.semeval import pair_relations
from thingraph.annotations.tokens import NAME_DIFFERS, join_tokens, spells


class _End(Struct):
    # Tokens where the sentence has them, else characters. End exclusive.
    pos: tuple[int, int]
    type: str | None = None
    name: str | None = None


class _Pair(NamedTuple):
    sentence: str | list[str]
    ends: tuple[_End, _End]
    label: str


class _Sentence(Struct, kw_only=True):
    relation: Label
    token: list[str] | None = None
    tokens: list[str] | None = None
    context: list[str] | None = None
    text: str = ""
    id: str | int | None = None

    def paired(self, subject: _End, target: _End) -> _Pair:
        return _Pair(self.token or self.tokens or self.context or self.text, (subject, target), self.relation)


class _OpenNre(_Sentence):
    h: _End
    t: _End

    def pair(self) -> _Pair:
        return self.paired(self.h, self.t)


class _FewRel(_Sentence):
    # A name, its Wikidata id, and the tokens of each place where it stands.
    h: tuple[str, Any, list[list[int]]]
    t: tuple[str, Any, list[list[int]]]

    def pair(self) -> _Pair:
        places = ([*end[2], []][0] or [-1] for end in (self.h, self.t))
        return self.paired(*(_End((tokens[0], tokens[-1] + 1)) for tokens in places))


class _Tacred(_Sentence):
    subj_start: int
    subj_end: int
    obj_start: int
    obj_end: int
    subj_type: str | None = None
    obj_type: str | None = None

    def pair(self) -> _Pair:
        subject = _End((self.subj_start, self.subj_end + 1), self.subj_type)
        return self.paired(subject, _End((self.obj_start, self.obj_end + 1), self.obj_type))


class _Core(_Sentence):
    e1_start: int
    e1_end: int
    e2_start: int
    e2_end: int
    invert_relation: int = 0

    def pair(self) -> _Pair:
        ends = [_End((self.e1_start, self.e1_end + 1)), _End((self.e2_start, self.e2_end + 1))]
        return self.paired(*(ends[::-1] if self.invert_relation else ends))


def _reader(shape: Any) -> Callable[[Sequence[tuple[str, object]], Notes], Iterator[Record]]:
    def read(items: Sequence[tuple[str, object]], notes: Notes) -> Iterator[Record]:
        for number, (place, item) in enumerate(items, 1):
            for sentence in shaped(item, shape, place, notes):
                if given := _given(sentence.pair(), place, notes):
                    yield Record(checked(given, sentence.id or number, place, notes), place, is_pair=True)

    return read


read_opennre, read_fewrel, read_tacred, read_core = map(_reader, (_OpenNre, _FewRel, _Tacred, _Core))


def _given(pair: _Pair, place: str, notes: Notes) -> Given | None:
    text, tokens = (pair.sentence, None) if isinstance(pair.sentence, str) else join_tokens(pair.sentence)
    given = Given(text, [], pair_relations(pair.label))
    for entity_id, end in zip(("e1", "e2"), pair.ends, strict=True):
        start, stop = end.pos
        if tokens is not None:
            if not 0 <= start < stop <= len(tokens):
                notes.fault(place, f"a marked span is empty or outside the sentence's {len(tokens)} tokens")
                return None
            start, stop = tokens[start].start, tokens[stop - 1].end
        if end.name and not spells(end.name, text[start:stop]):
            notes.remark(place, NAME_DIFFERS, f"{end.name!r} and {text[start:stop]!r}")
        given.entities.append(GivenEntity(entity_id, end.type or UNTYPED, [GivenMention(start, stop)]))
    return given
