"""CSV and its kin.

The header is the row, and the separator the one, under which the most column names are known. That finds
a table below any title. Arrow then reads a file of one full row a line, which is most files; the slower
`csv` module reads the rest, and keeps count of lines through ragged rows and line breaks in cells.
"""

import contextlib
import csv
import io
import itertools
import math
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import charset_normalizer
import numpy as np
import pyarrow as pa
import pyarrow.csv

from truepath.arrays import Integers
from truepath.errors import InputError
from truepath.reading import names
from truepath.reading.table import HEADER_SEARCH_ROWS, NoFixesError, Search, Table, by_header, check_rows

_SEPARATORS = ",;\t| "
_HEAD_BYTES = 200_000
_BLOCK = 1 << 18
_DATA_CELL = re.compile(r'\d:\d\d:\d|(^|[,;\t|"]) ?-?\d+\.\d+([,;\t|"]|$)')
_R_POINT, _R_TIME = rb"c\(([^,()]+), ([^,()]+)\)", rb"(\d{4}-\d\d-\d\d) (?=\d\d:\d\d)"


class _Header(NamedTuple):
    cells: list[str]
    separator: str
    line: int


def read_delimited(name: str, data: memoryview, search: Search) -> Table:
    data = _utf8(name, data)
    tail = bytes(data[-_BLOCK:])
    data = data[: len(data) - len(tail) + len(tail.rstrip(b"\r\n"))]
    line_count = _count_lines(data)
    check_rows(line_count - 1, name)
    head = bytes(data[:_HEAD_BYTES]).splitlines(keepends=True)[:HEADER_SEARCH_ROWS]
    lines = [line.decode(errors="replace").strip("\ufeff\r\n") for line in head]
    header = _find_header(lines, search)
    places = search.wanted(header.cells)
    body = _as_r_meant(data[sum(map(len, head[: header.line])) :], header)
    columns = _regular_rows(body, header, places, line_count - header.line) if places else []
    numbers, overlong = np.arange(header.line + 1, line_count + 1), False
    if columns is None:
        columns, numbers, overlong = _any_rows(name, body, header, places)
    preamble = [_split(line, header.separator) for line in lines[: header.line - 1]]
    named = by_header(header.cells, places, columns)
    return Table(name, header.cells, named, numbers, search.options, preamble=preamble, overlong=overlong)


def _utf8(name: str, data: memoryview) -> memoryview:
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
        raise NoFixesError(f"{name} is not a CSV, Excel, Parquet or GPX file. Save it as CSV in UTF-8.")
    return memoryview(match.output())


def _count_lines(data: memoryview) -> int:
    """The lines in text that does not end with a line break. Any of LF, CR and CRLF is one."""
    octets = np.frombuffer(data, np.uint8)
    count = 1 + (bytes(data[:1]) == b"\n")
    for start in range(0, len(octets), _BLOCK):
        block = octets[start : start + _BLOCK + 1]
        count += int(np.count_nonzero((block[1:] == ord("\n")) | (block[:-1] == ord("\r"))))
    return count


def _reader(lines: Iterable[str], separator: str) -> Any:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _split(line: str, separator: str) -> list[str]:
    return [cell.strip() for cell in next(_reader([line[: csv.field_size_limit()]], separator), [])]


def _find_header(lines: list[str], search: Search) -> _Header:
    for title, layout in names.HEADERLESS.items():
        if any(title in line for line in lines[:5]):
            last_rule = max((n for n, line in enumerate(lines, 1) if line.startswith("***")), default=1)
            return _Header(layout.split(","), ",", last_rule)
    # Rows of numbers are most rows, and hold no header: skipping them saves most of the time.
    worded = [(n, line) for n, line in enumerate(lines, 1) if n == 1 or not _DATA_CELL.search(line)]
    tries = [
        _Header(_split(line, separator), separator, number)
        for number, line in worded
        for separator in _SEPARATORS
        if separator == "," or (separator in line and (separator != " " or not re.search("[,;\t|]", line)))
    ]
    # A title in plain words can hold known names too, so spaces separate only a whole header.
    tries = [t for t in tries if t.separator != " " or _fits(t, lines)]
    header = max(tries, key=lambda t: (search.merit(t.cells), len(t.cells) > 1), default=_Header([], ",", 1))
    rows = [line for line in lines[header.line : header.line + 10] if line]
    if header.separator == " " and rows and _surplus(header, rows[0]) > 1:
        rows = list(map(_times_joined, rows))
    below = [_split(line, header.separator) for line in rows]
    numbered = all(len(row) == len(header.cells) + 1 and row[0].isdigit() and row[-1] for row in below)
    if below and numbered and len({row[0] for row in below}) == len(below):
        return header._replace(cells=["", *header.cells])  # R writes row names with no header above them.
    return header


def _fits(header: _Header, lines: list[str]) -> bool:
    below = "".join(lines[header.line : header.line + 1])
    return bool({_surplus(header, below), _surplus(header, _times_joined(below))} & {0, 1})


def _times_joined(line: str) -> str:
    return re.sub(_R_TIME.decode(), r"\1T", line)


def _as_r_meant(body: memoryview, header: _Header) -> memoryview:
    """R quotes neither an sf point, c(x, y), nor a time, though either may hold the separator."""
    first = bytes(body[:_HEAD_BYTES]).partition(b"\n")[0]
    if header.separator == "," and re.search(b"(?:^|,)" + _R_POINT, first):
        return memoryview(re.sub(_R_POINT, rb"c(\1 \2)", bytes(body)))
    if header.separator == " " and _surplus(header, first.decode(errors="replace")) > 0:
        return memoryview(re.sub(_R_TIME, rb"\1T", bytes(body)))
    return body


def _surplus(header: _Header, line: str) -> int:
    """How many more cells a row has than the header, when spaces separate them."""
    return len(_split(line.strip(), " ")) - len(header.cells)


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
    reader = _reader(io.TextIOWrapper(io.BytesIO(body), "utf-8", newline=""), header.separator)
    start, width = header.line + 1, len(header.cells)
    try:
        for row in reader:
            end = header.line + reader.line_num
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
