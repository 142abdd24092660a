"""Reads records with named fields: JSON Lines, JSON and Parquet."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from io import BufferedReader
from itertools import accumulate, chain, islice

from thingraph.errors import InputError
from thingraph.reading.decoding import decode_lines, to_text
from thingraph.reading.limits import FILE_BYTES, NESTING_LEVELS, check_nesting
from thingraph.reading.records import SAMPLE_ROWS, Columns, Record, column_key
from thingraph.reading.streams import random_access, read_whole
from thingraph.reading.tables import cell_text

_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]++|\\.)*+"?|([\[\]{}])')
_LIST_OF_OBJECTS = re.compile(rb"\s*\[\s*\{")
_DEPTH_STEPS = {"[": 1, "{": 1, "]": -1, "}": -1, "": 0}
_KINDS = {bool: "true or false", int: "a number", float: "a number", list: "a list", dict: "an object"}
# Not strict: a tab or a line break typed inside a string has only one meaning.
_JSON = json.JSONDecoder(strict=False)
_key = lru_cache(1024)(column_key)


def read_json_lines(stream: BufferedReader, columns: Columns) -> Iterator[Record]:
    if _LIST_OF_OBJECTS.match(stream.peek()):
        return read_json(stream, columns)
    return object_records(_parsed_lines(decode_lines(stream)), columns)


def read_json(stream: BufferedReader, columns: Columns) -> Iterator[Record]:
    text = to_text(read_whole(stream, FILE_BYTES))
    value = _parse(text)
    if isinstance(value, InputError):
        if isinstance(_parse(text.lstrip().partition("\n")[0]), dict | list):
            return object_records(_parsed_lines(text.split("\n")), columns)
        raise value
    if isinstance(value, dict):
        value = _unwrapped(value, columns)
    return object_records(enumerate(value if isinstance(value, list) else [value], 1), columns)


def read_parquet(stream: BufferedReader, columns: Columns) -> Iterator[Record]:
    from arro3.io import read_parquet as read_batches

    def rows() -> Iterator[dict[str, object]]:
        for batch in read_batches(random_access(stream), batch_size=SAMPLE_ROWS):
            # Pictures and embeddings are costly to convert, and are never the text.
            names = [name for name in batch.column_names if not _is_bulk(str(batch.field(name).type))]
            cells = zip(*(batch.column(name).to_pylist() for name in names), strict=True)
            yield from (dict(zip(names, row, strict=True)) for row in cells)

    return object_records(enumerate(rows(), 1), columns)


def _is_bulk(arrow_type: str) -> bool:
    return not re.search(r"<(Dictionary\(\w+, )?(\w*Utf8|U?Int|Float|Null|Decimal)", arrow_type)


def _unwrapped(value: dict[str, object], columns: Columns) -> object:
    """The records that an object holds, as in {"data": [...]}, or the object where it is one itself."""
    if any(columns.names_text(name) and isinstance(field, str) for name, field in value.items()):
        return value
    lists = {
        name: field
        for name, field in value.items()
        if isinstance(field, list) and field and (isinstance(field[0], dict) or columns.names_text(name))
    }
    if len(lists) > 1:
        raise InputError(f"the records could be in any of {', '.join(map(repr, lists))}; keep one list")
    return next(iter(lists.values()), value)


def _parsed_lines(lines: Iterable[str | InputError]) -> Iterator[tuple[int, object]]:
    for number, line in enumerate(lines, 1):
        if isinstance(line, InputError):
            yield number, line
        elif line.strip():
            yield number, _parse(line.rstrip())


def _parse(text: str) -> object:
    try:
        if text.count("[") + text.count("{") > NESTING_LEVELS["JSON"]:
            steps = (_DEPTH_STEPS[match[1] or ""] for match in _STRING_OR_BRACKET.finditer(text))
            for depth in accumulate(steps):
                check_nesting(depth, "JSON")
        return _JSON.decode(text)
    except InputError as error:
        return error
    except json.JSONDecodeError as error:
        line = f"line {error.lineno}, " if "\n" in text else ""
        return InputError(f"not valid JSON: {error.msg.removesuffix(' at')} at {line}column {error.colno}")
    except ValueError:
        return InputError("not valid JSON: a number has thousands of digits")


def object_records(values: Iterable[tuple[int, object]], columns: Columns) -> Iterator[Record]:
    values = iter(values)
    first = list(islice(values, 1))
    # A stream that follows the usual form is not kept waiting for a sample.
    if not any(isinstance(value, dict) and (columns.text or "text") in value for _, value in first):
        first += islice(values, SAMPLE_ROWS)
    text_name, id_name = _field_names([value for _, value in first if isinstance(value, dict)], columns)
    for number, value in chain(first, values):
        if isinstance(value, InputError | str):
            yield Record(value, row=number)
        elif not isinstance(value, dict):
            yield Record(InputError(f"{_kind(value)}, not an object with a text"), row=number)
        else:
            text = _field(value, text_name, InputError(f"has no field {text_name!r}"))
            if not isinstance(text, InputError | str) and cell_text(text):
                text = InputError(f"{text_name!r} is {_kind(text)}, not a string")
            id = cell_text(_field(value, id_name, None))
            yield Record(text if isinstance(text, InputError) else cell_text(text), id, row=number)


def _field_names(sample: list[dict[str, object]], columns: Columns) -> tuple[str, str]:
    names = list({_key(name): name for value in sample for name in value}.values())
    if not names:
        return columns.text or "text", columns.id or "id"
    strings = [
        {_key(name): each for name, each in value.items() if isinstance(each, str)} for value in sample
    ]
    keys = list(map(_key, names))
    text, id = columns.find(names, [[row.get(key, "") for key in keys] for row in strings])
    exact = columns.text or "text"
    return exact if _key(exact) == _key(names[text]) else names[text], "id" if id is None else names[id]


def _field(value: dict[str, object], wanted: str, default: object) -> object:
    if wanted in value:
        return value[wanted]
    return next((field for name, field in value.items() if _key(name) == _key(wanted)), default)


def _kind(value: object) -> str:
    return _KINDS.get(type(value), "null" if value is None else "a number")
