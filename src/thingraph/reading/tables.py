"""Reads rows of cells as people lay them out: under a title, with gaps, with or without a header."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from io import BufferedReader
from itertools import chain, islice

from thingraph.errors import InputError
from thingraph.reading.limits import FILE_BYTES
from thingraph.reading.records import SAMPLE_ROWS, Columns, NoTextColumn, Record, is_prose
from thingraph.reading.streams import read_archive

Row = tuple[int, list[str] | InputError]


def cell_text(value: object) -> str:
    """A cell as its table shows it. Spreadsheets keep 7 as 7.0, and data frames keep a gap as NaN."""
    if value is None or value != value:
        return ""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def table_records(rows: Iterable[Row], columns: Columns, *, has_separators: bool = False) -> Iterator[Record]:
    filled = ((n, row) for n, row in rows if isinstance(row, InputError) or any(map(str.strip, row)))
    first = list(islice(filled, SAMPLE_ROWS))
    sample = [(number, row) for number, row in first if isinstance(row, list)]
    if not sample:
        yield from (Record(row, row=number) for number, row in first if isinstance(row, InputError))
        return
    position = header_position([row for _, row in sample], columns)
    header_number, header = sample[position]
    # A sentence where a column's name should be is a row of data.
    has_header = any(map(columns.names_text, header)) or not any(map(is_prose, header))
    names = [name.strip() if has_header else "" for name in header]
    names = [name or f"column {number}" for number, name in enumerate(names, 1)]
    text_position, id_position = columns.find(names, [row for _, row in sample[position + has_header :]])
    for number, row in chain(first, filled):
        if isinstance(row, InputError):
            yield Record(row, row=number)
        elif number < header_number or (has_header and row == header):
            continue
        elif has_separators and (_width(row) > len(header) or len(row) <= text_position):
            hint = "; is a text missing its quotes?" if len(row) > len(header) else ""
            yield Record(
                InputError(f"the header has {len(header)} cells and this row {len(row)}{hint}"), row=number
            )
        else:
            id = "" if id_position is None or id_position >= len(row) else row[id_position].strip()
            yield Record(row[text_position], id, row=number)


def header_position(rows: Sequence[list[str]], columns: Columns) -> int:
    """The row that plainly names the columns, or else the first as wide as the table. A title is narrower."""
    [(usual, _)] = Counter(map(_width, reversed(rows))).most_common(1)
    wide = [position for position, row in enumerate(rows) if _width(row) >= usual]
    data = [position for position in wide if any(map(is_prose, rows[position]))]
    # A title may look like a row of data, but three such rows are the table itself.
    for position, row in enumerate(rows[: data[2] if data[2:] else None]):
        if columns.is_surely_header(row) and position not in data:
            return position
    # Texts that lack their quotes make the rows wider than their header.
    if wide[0] in data and wide[0] and any(map(columns.names_text, rows[wide[0] - 1])):
        return wide[0] - (not any(map(columns.names_text, rows[wide[0]])))
    return wide[0]


def _width(row: list[str]) -> int:
    return next((width for width in range(len(row), 0, -1) if row[width - 1].strip()), 0)


def read_excel(stream: BufferedReader, columns: Columns) -> Iterator[Record]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum

    workbook = CalamineWorkbook.from_filelike(read_archive(stream, FILE_BYTES))
    names = [sheet.name for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    for page, name in enumerate(names, 1):
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        cells = enumerate(sheet.iter_rows() if sheet.height else (), 1)
        # One stray cell at the foot of a sheet makes a million empty rows.
        rows = ((number, [*map(cell_text, row)]) for number, row in cells if row.count("") < len(row))
        try:
            for record in table_records(rows, columns):
                yield record._replace(page=page if len(names) > 1 else None)
        except NoTextColumn as error:
            if len(names) == 1:
                raise
            yield Record(None, warning=f"sheet {name!r} is left out: {error}")
        except InputError as error:
            yield Record(InputError(f"sheet {name!r}: {error}"))
