"""Writes a query's results, or what is known of a thing, for people and for programs."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, groupby
from typing import IO, Any

import msgspec
from pyoxigraph import Literal, NamedNode, QueryBoolean, QueryResultsFormat, QueryTriples, RdfFormat

from thingraph.store.sparql import Results
from thingraph.store.things import Fact, Thing
from thingraph.writing.characters import spreadsheet_text, terminal_text
from thingraph.writing.columns import aligned
from thingraph.writing.namespaces import PREFIXES
from thingraph.writing.rdf import term

Value = str | int | float | bool | None

_NATIVE: dict[NamedNode, Callable[[str], Value]] = {
    term("xsd", "integer"): int,
    term("xsd", "decimal"): float,
    term("xsd", "double"): float,
    term("xsd", "boolean"): "true".__eq__,
}
_GRAPH_SYNTAXES = {"json": RdfFormat.JSON_LD, "xml": RdfFormat.RDF_XML}
_ROW_SYNTAXES = {"xml": QueryResultsFormat.XML}
_DOCUMENTS_SHOWN = 5


def tabulate(results: Results, *, short: bool = False) -> tuple[list[str], Iterator[list[Value]]]:
    """Column names and rows of plain values. With `short`, a known namespace becomes its prefix."""
    if isinstance(results, QueryBoolean):
        return ["answer"], iter([[bool(results)]])
    rows = ([_value(cell, short) for cell in row] for row in results)
    if isinstance(results, QueryTriples):
        return ["subject", "predicate", "object"], rows
    return [variable.value for variable in results.variables], rows


def write_results(results: Results, form: str, output: IO[bytes]) -> str:
    """Returns the media type. A form that cannot hold this kind of result gives way to one that can."""
    if form == "table":
        output.writelines(line.encode() for line in _table(*tabulate(results, short=True)))
        return "text/plain"
    if form == "csv":
        output.writelines(line.encode() for line in _csv(*tabulate(results)))
        return "text/csv"
    syntax: RdfFormat | QueryResultsFormat
    if isinstance(results, QueryTriples):
        results.serialize(output, syntax := _GRAPH_SYNTAXES.get(form, RdfFormat.TURTLE))
    else:
        results.serialize(output, syntax := _ROW_SYNTAXES.get(form, QueryResultsFormat.JSON))
    output.write(b"\n")
    return syntax.media_type


def write_things(things: Sequence[Thing], form: str) -> bytes:
    if form == "json":
        return msgspec.json.encode(things) + b"\n"
    if form == "csv":
        facts = dict.fromkeys(fact for thing in things for fact in thing.facts)
        return "".join(_csv(Fact.__struct_fields__, map(msgspec.structs.astuple, facts))).encode()
    return "\n".join("".join(f"{line}\n" for line in _profile(thing)) for thing in things).encode()


def _value(cell: Any, short: bool) -> Value:
    if isinstance(cell, Literal):
        try:
            return _NATIVE.get(cell.datatype, str)(cell.value)
        except ValueError:
            return cell.value
    if isinstance(cell, NamedNode):
        for prefix, iri in PREFIXES.items() if short else ():
            if cell.value.startswith(iri):
                return f"{prefix}:{cell.value.removeprefix(iri)}"
        return cell.value
    return None if cell is None else str(cell)


def _text(value: Value) -> str:
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def _table(columns: Sequence[str], rows: Iterable[Sequence[Value]]) -> Iterator[str]:
    return (f"{line}\n" for line in aligned([*map(_text, row)] for row in chain([columns], rows)))


def _csv(columns: Sequence[str], rows: Iterable[Sequence[Value]]) -> Iterator[str]:
    for row in chain([columns], rows):
        line = io.StringIO()
        csv.writer(line).writerow(
            spreadsheet_text(cell) if isinstance(cell, str) else _text(cell) for cell in row
        )
        yield line.getvalue()


def _profile(thing: Thing) -> Iterator[str]:
    yield terminal_text(f"== {thing.name} ({', '.join(thing.types)}) ==")
    if thing.aliases:
        yield terminal_text(f"Also called: {'; '.join(thing.aliases)}")
    more = len(thing.documents) - _DOCUMENTS_SHOWN
    shown = "; ".join(thing.documents[:_DOCUMENTS_SHOWN])
    yield terminal_text(f"Mentioned in: {shown}" + f" and {more:,} more" * (more > 0))
    for (subject, predicate, target, past), facts in groupby(
        thing.facts, key=lambda fact: (fact.subject, fact.predicate, fact.object, fact.past)
    ):
        yield "  ".join(map(terminal_text, (subject, predicate + " (past)" * past, target)))
        for fact in sorted(facts, key=lambda fact: -fact.score):
            yield "  > " + terminal_text(f"{fact.evidence} [{fact.document}, {fact.score:.2f}]")
