"""Splits CSV and TSV into rows. A broken quote costs one row, not the rest of the file."""

import csv
import re
from collections.abc import Iterable, Iterator
from io import BufferedReader
from itertools import chain, count, islice

from thingraph.errors import InputError
from thingraph.reading.decoding import decode_lines
from thingraph.reading.limits import DOCUMENT_CHARACTERS
from thingraph.reading.records import SAMPLE_ROWS, Columns, Record, is_prose
from thingraph.reading.tables import Row, header_position, table_records

_SEPARATORS = "\t,;|"
# A table of one column is split at a character that it does not hold.
_NO_SEPARATOR = "\x1f"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
_STRAY_QUOTE = "a quote is not closed, or not doubled"

Line = str | InputError


def read_separated(stream: BufferedReader, columns: Columns) -> Iterator[Record]:
    # This setting is the whole process's, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), DOCUMENT_CHARACTERS + 1))
    lines = decode_lines(stream)
    sample = list(islice(lines, SAMPLE_ROWS))
    if sample and (hint := _EXCEL_HINT.fullmatch(str(sample[0]))):
        separator, sample = hint[1], sample[1:]
    else:
        separator = max(_NO_SEPARATOR + _SEPARATORS, key=lambda each: _fit(sample, each, columns))
    return table_records(_rows(chain(sample, lines), separator), columns, has_separators=True)


def _fit(lines: list[Line], separator: str, columns: Columns) -> tuple[bool, float, int]:
    """How well a separator explains the lines: by the header that it reveals, then by rows of one width."""
    rows = [row for _, row in _rows(lines, separator) if isinstance(row, list) and any(map(str.strip, row))]
    if not rows:
        return False, 0, 0
    header, *body = rows[header_position(rows, columns) :]
    is_named = any(map(columns.names_text, header))
    # In prose a space follows each comma, and in a table none does.
    is_split_prose = any(map(is_prose, header)) and f"{separator} ".join(header) in "".join(map(str, lines))
    if len(header) == 1 or (is_split_prose and not is_named):
        return is_named, 0.5 * (separator == _NO_SEPARATOR), 1
    return is_named, (1 + sum(len(row) == len(header) for row in body)) / (1 + len(body)), len(header)


def _rows(lines: Iterable[Line], separator: str) -> Iterator[Row]:
    taken: list[Line] = []
    returned: list[Line] = []
    lines = iter(lines)

    def feed() -> Iterator[str]:
        while (line := returned.pop() if returned else next(lines, None)) is not None:
            taken.append(line)
            yield line if isinstance(line, str) else "\n"

    numbers = count(1)
    while True:
        try:
            for row in _reader(feed(), separator):
                yield next(numbers), next((line for line in taken if isinstance(line, InputError)), row)
                taken.clear()
            return
        except csv.Error:
            # The line on which the quote came to grief may well start a good row.
            if len(taken) > 1:
                returned.append(taken.pop())
            yield from ((next(numbers), _lone_row(line, separator)) for line in taken)
            taken.clear()


def _lone_row(line: Line, separator: str) -> list[str] | InputError:
    if isinstance(line, InputError):
        return line
    try:
        return next(_reader([line], separator))
    except csv.Error as error:
        if "field limit" in str(error):
            return InputError(f"longer than the limit of {DOCUMENT_CHARACTERS:,} characters")
        # Most TSV has no quoting, and its texts may start with a quotation.
        is_unquoted = separator in ("\t", _NO_SEPARATOR)
        return line.rstrip("\r\n").split(separator) if is_unquoted else InputError(_STRAY_QUOTE)


def _reader(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=True)
