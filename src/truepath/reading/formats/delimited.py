"""CSV and its kin.

The header is the row, and the separator the one, under which the most column names are known. That finds
a table below any title. Arrow then reads a file of one full row a line, which is most files; the slower
`csv` module reads the rest, and keeps count of lines through ragged rows and line breaks in cells.
"""

import contextlib
import csv
import functools
import io
import itertools
import math
import re
from collections.abc import Iterator
from typing import NamedTuple

import charset_normalizer
import numpy as np
import pyarrow as pa
import pyarrow.csv

from truepath.arrays import Integers
from truepath.errors import InputError
from truepath.reading.columns import names
from truepath.reading.table import (
    GEOMETRY,
    HEADER_SEARCH_ROWS,
    NoFixesError,
    Search,
    Table,
    by_header,
    check_rows,
)

_SEPARATORS = ",;\t| "
_HEAD_BYTES = 200_000
_BLOCK = 1 << 18
_DATA_CELL = re.compile(r'\d:\d\d:\d|(^|[,;\t|"]) ?-?\d+\.\d+([,;\t|"]|$)')
# Where spaces separate cells: quoted text, a date with its time of day, or a word.
_SPACED_CELL = re.compile(r'"((?:[^"]|"")*)"|(\d{4}-\d\d-\d\d \d\d:\d\d\S*|\S+)')


class _Header(NamedTuple):
    cells: list[str]
    separator: str
    line: int


def read_delimited(name: str, data: memoryview, search: Search) -> Table:
    """The table in UTF-8 text."""
    tail = bytes(data[-_BLOCK:])
    data = data[: len(data) - len(tail) + len(tail.rstrip(b"\r\n"))]
    line_count = _count_lines(data)
    check_rows(line_count - 1, name)
    head = bytes(data[:_HEAD_BYTES]).splitlines(keepends=True)[:HEADER_SEARCH_ROWS]
    lines = [line.decode(errors="replace").strip("\ufeff\r\n") for line in head]
    header = _find_header(lines, search)
    sample = functools.cache(lambda: [_split(line, header.separator) for line in lines[header.line :]])
    places = search.wanted(header.cells, lambda place: (row[place : place + 1] for row in sample()))
    body = data[sum(map(len, head[: header.line])) :]
    columns = _regular_rows(body, header, places, line_count - header.line) if places else []
    numbers, overlong = np.arange(header.line + 1, line_count + 1), False
    if columns is None:
        columns, numbers, overlong = _any_rows(name, body, header, places)
    preamble = [_split(line, header.separator) for line in lines[: header.line - 1]]
    named = by_header(header.cells, places, columns)
    return Table(name, header.cells, named, numbers, search.options, preamble=preamble, overlong=overlong)


def as_utf8(name: str, data: memoryview) -> memoryview:
    # Arrow checks UTF-8 in place, at a tenth of the cost of decoding it.
    with contextlib.suppress(pa.ArrowInvalid):
        ends = pa.py_buffer(np.array([0, len(data)], np.int64))
        pa.LargeStringArray.from_buffers(1, ends, pa.py_buffer(data)).validate(full=True)
        return data
    # A table is no prose, so no threshold on how natural its text looks.
    match = charset_normalizer.from_bytes(
        bytes(data), cp_isolation=["utf_16", "cp1252"], threshold=math.inf
    ).best()
    if match is None:
        raise NoFixesError(f"{name} is not a CSV, Excel, Parquet, GPX or GIS file. Save it as CSV in UTF-8.")
    return memoryview(match.output())


def _count_lines(data: memoryview) -> int:
    """The lines in text that does not end with a line break. Only old Macs end them with a bare CR."""
    octets, end = np.frombuffer(data, np.uint8), ord("\n" if b"\n" in bytes(data[:_HEAD_BYTES]) else "\r")
    blocks = (octets[start : start + _BLOCK] for start in range(0, len(octets), _BLOCK))
    return 1 + int(sum(np.count_nonzero(block == end) for block in blocks))


def _split(line: str, separator: str) -> list[str]:
    line = line[: csv.field_size_limit()]
    if separator == " ":
        return [(quoted.replace('""', '"') or bare).strip() for quoted, bare in _SPACED_CELL.findall(line)]
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]


def _find_header(lines: list[str], search: Search) -> _Header:
    # Rows of numbers are most rows, and hold no header: skipping them saves most of the time.
    worded = [(n, line) for n, line in enumerate(lines, 1) if n == 1 or not _DATA_CELL.search(line)]
    tries = [
        _Header(_split(line, separator), separator, number)
        for number, line in worded
        for separator in _SEPARATORS
        if separator == "," or (separator in line and (separator != " " or not re.search("[,;\t|]", line)))
    ]

    def fits(header: _Header) -> bool:
        below = "".join(lines[header.line : header.line + 1])
        return len(_split(below, header.separator)) - len(header.cells) in (0, 1)

    # A title in plain words can hold known names too, so spaces separate only a whole header.
    tries = [t for t in tries if t.separator != " " or fits(t)]
    merits = [(search.merit(t.cells), len(t.cells) > 1) for t in tries]
    most = max(merits, default=None)
    best = [t for t, merit in zip(tries, merits, strict=True) if merit == most] or [_Header([], ",", 1)]
    header = max((t for t in best if t.line == best[0].line), key=fits)
    below = [_split(line, header.separator) for line in lines[header.line : header.line + 10] if line]
    return header._replace(cells=_over_every_cell(header.cells, below))


def _over_every_cell(header: list[str], rows: list[list[str]]) -> list[str]:
    """R writes no header over its row names, and one over the two or three cells of a point, c(x, y)."""
    if not rows or len(rows[0]) <= len(header):
        return header
    opens = next((place for place, cell in enumerate(rows[0]) if cell.startswith("c(")), len(header))
    if opens < len(header) and "geometry" in names.roles(header[opens]):
        axes = [*GEOMETRY, "geometry_z"][: len(rows[0]) - len(header) + 1]
        return [*header[:opens], *axes, *header[opens + 1 :]]
    numbered = all(len(row) == len(header) + 1 and row[0].isdigit() and row[-1] for row in rows)
    return ["", *header] if numbered and len({row[0] for row in rows}) == len(rows) else header


def _regular_rows(body: memoryview, header: _Header, places: list[int], count: int) -> list[pa.Array] | None:
    """The wanted columns, if each line is one full row."""
    if header.separator == " " or f'{header.separator} "'.encode() in bytes(body[:_HEAD_BYTES]):
        return None
    wanted = list(map(str, places))
    try:
        table = pyarrow.csv.open_csv(
            pa.BufferReader(body),
            pyarrow.csv.ReadOptions(column_names=list(map(str, range(len(header.cells))))),
            pyarrow.csv.ParseOptions(delimiter=header.separator),
            pyarrow.csv.ConvertOptions(
                include_columns=wanted,
                column_types=dict.fromkeys(wanted, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
            ),
        ).read_all()
    except pa.ArrowInvalid:
        return None
    if len(table) != count or (all(c.null_count for c in table.columns) and _has_empty_rows(table)):
        return None
    return [column.combine_chunks() for column in table.columns]


def _has_empty_rows(table: pa.Table) -> bool:
    return bool(np.logical_and.reduce([column.is_null().to_numpy() for column in table.columns]).any())


def _any_rows(
    name: str, body: memoryview, header: _Header, places: list[int]
) -> tuple[list[pa.Array], Integers, bool]:
    """The wanted columns, each row's line, and whether any row is longer than the header."""
    chunks: list[list[pa.Array]] = [[] for _ in places]
    numbers: list[int] = []
    overlong, width = False, len(header.cells)
    records = _records(name, body, header)
    while batch := list(itertools.islice(records, 500)):
        numbers += [number for number, _ in batch]
        overlong = overlong or any(any(row[width:]) for _, row in batch)
        for chunk, place in zip(chunks, places, strict=True):
            chunk.append(pa.array([row[place] or None for _, row in batch], pa.string()))
    columns = [pa.chunked_array(chunk, pa.string()).combine_chunks() for chunk in chunks]
    return columns, np.array(numbers, np.int64), overlong


def _records(name: str, body: memoryview, header: _Header) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not empty, padded to the header's width, with the line on which it starts."""
    text = io.TextIOWrapper(io.BytesIO(body), "utf-8", newline="")
    reader = csv.reader(text, delimiter=header.separator, skipinitialspace=True)
    spaced = header.separator == " "
    start, width = header.line + 1, len(header.cells)
    try:
        for row in (_split(line, " ") for line in text) if spaced else reader:
            end = start if spaced else header.line + reader.line_num
            if end > start and any(_holds_rows(cell, header) for cell in row):
                raise csv.Error
            if "".join(row).strip():
                yield start, row + [""] * (width - len(row))
            start = end + 1
    except csv.Error:
        raise InputError(
            f"{name}, line {start}: a quotation mark opens a cell and none closes it, or the cell is huge. "
            "Mend or delete that line."
        ) from None


def _holds_rows(cell: str, header: _Header) -> bool:
    """Whether a cell has swallowed the rows below it."""
    return len(cell.splitlines()) > 1 and cell.count(header.separator) >= max(len(header.cells) - 1, 1)
