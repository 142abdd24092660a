"""Writes documents for people to read in a terminal."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from thingraph.document import Document, Entity, Word
from thingraph.writing.characters import terminal_text
from thingraph.writing.columns import aligned


def write_table(documents: Iterable[Document]) -> Iterator[bytes]:
    for position, document in enumerate(documents):
        body = _graph_lines(document) if document.words is None else _word_lines(document.words)
        lines = chain([""] if position else [], [f"== {terminal_text(document.id)} =="], body)
        yield "".join(f"{line}\n" for line in lines).encode()


def _graph_lines(document: Document) -> Iterator[str]:
    """The facts, with each quotation once beneath those that it states, and then the other entities."""
    by_evidence: defaultdict[str, list[tuple[str, ...]]] = defaultdict(list)
    for subject, relation, target in document.facts():
        predicate = relation.predicate + " (past)" * relation.past
        row = _typed(subject), predicate, _typed(target), f"{relation.score:.2f}"
        by_evidence[document.evidence(relation)].append(row)
    if by_evidence:
        lines = aligned(chain([("SUBJECT", "PREDICATE", "OBJECT", "SCORE")], *by_evidence.values()))
        yield next(lines)
        for evidence, rows in by_evidence.items():
            yield from islice(lines, len(rows))
            if evidence:
                yield f"  > {terminal_text(evidence)}"
    else:
        yield "No facts found."

    related = {end for relation in document.relations for end in (relation.subject, relation.object)}
    by_type: defaultdict[str, list[str]] = defaultdict(list)
    for entity in document.entities:
        if entity.id not in related:
            by_type[entity.type].append(entity.name)
    if by_type:
        yield ""
        rows = [(name, "; ".join(by_type[name])) for name in sorted(by_type)]
        yield from aligned([("TYPE", "ALSO MENTIONED"), *rows])


def _typed(entity: Entity) -> str:
    return f"{entity.value or entity.name} ({entity.type})"


def _word_lines(words: tuple[Word, ...]) -> Iterator[str]:
    rows = [(word.text, word.category, f"{word.score:.2f}") for word in words]
    return aligned([("WORD", "CATEGORY", "SCORE"), *rows])
