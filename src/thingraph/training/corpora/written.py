"""The model-labelled passages that ship with this package. `docs/passages.md` gives their format."""

import re
from collections.abc import Iterator
from pathlib import Path

from thingraph.document import Kind, Span
from thingraph.extraction.mentions import ADJECTIVE, DATE, NAME, NOMINAL, PRONOUN, TITLE
from thingraph.ontology.predicates import PREDICATES
from thingraph.ontology.types import TYPES
from thingraph.training.corpora.conventions import PRONOUNS
from thingraph.training.examples import Coverage, Draft, Example

FOLDER = Path(__file__).parents[1] / "passages"

_MARK = re.compile(r"([\[{<])([^\[\]{}<>|]+)\|([a-z][a-z0-9]*)(?: (\w+))?[\]}>]")
_KINDS: dict[str, Kind] = {"[": "name", "{": "nominal", "<": "adjective"}
_OTHER_PRONOUNS = frozenset("himself herself itself myself mine ours theirs you your who whose".split())
_COVERAGE = Coverage(
    exact=(NAME, DATE, ADJECTIVE, TITLE, PRONOUN),
    complete=(NAME, DATE, ADJECTIVE, TITLE),
    exact_types=tuple(TYPES),
    linked=(NAME, NOMINAL, PRONOUN),
    recall={predicate.name: 1.0 for predicate in PREDICATES},
    has_past=True,
)


def passages(path: Path) -> Iterator[Example]:
    for line in filter(None, path.read_text(encoding="utf-8").split("\n")):
        marked, _, facts = line.replace("\\n", "\n").partition(" ## ")
        draft = Draft(_MARK.sub(r"\2", marked))
        types = {key: type_name for _, _, key, type_name in _MARK.findall(marked) if type_name}
        removed = 0
        for mark in _MARK.finditer(marked):
            bracket, text, key, own_type = mark.groups()
            span = Span(mark.start() - removed, mark.start() - removed + len(text))
            removed += len(mark[0]) - len(text)
            if text.lower() in _OTHER_PRONOUNS and not own_type:
                continue
            kind = _KINDS[bracket]
            if types.get(key) == "Date":
                kind = "date"
            elif (
                text.lower() in PRONOUNS
                and text != "US"
                and not (own_type and text.istitle() and text != "I")
            ):
                kind = "pronoun"
            draft.mention(key, span, kind, types.get(key, "Country" if kind == "adjective" else ""))
        for subject, predicate, target, *past in filter(None, map(str.split, facts.split(";"))):
            draft.fact(subject, predicate, target, past=bool(past))
        yield draft.example(_COVERAGE)
