"""Tables as Parquet, and as CSV whose numbers and times read back exactly and whose text stays text."""

import csv
import io
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import repeat
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
lazy from pyarrow.parquet import ParquetWriter

from truepath.outputs.files import atomic_write
from truepath.spreadsheets import protect

_UNITS = ("s", "ms", "us", "ns")
# Spelling out numbers is most of the work, so blocks of rows are shared among a few threads. A block's text
# fits in the processor's cache.
_BLOCK, _THREADS = 4096, min(os.cpu_count() or 1, 4)


class Parts:
    """The parts of a long table, made anew each time that they are walked through."""

    def __init__(self, start: Callable[[], Iterator[pd.DataFrame]]) -> None:
        self.start = start

    def __iter__(self) -> Iterator[pd.DataFrame]:
        return self.start()


def write_csv(table: pd.DataFrame, path: str | os.PathLike[str]) -> None:
    """Write `table` atomically, without its index. Times are ISO 8601 in UTC, and missing values blank."""
    write_csv_parts([table], path)


def write_csv_parts(parts: Iterable[pd.DataFrame], path: str | os.PathLike[str]) -> None:
    """Write a table that comes in parts. They are walked twice, first to see how many decimals times need."""
    unit = max((_finest_unit(part) for part in parts), key=_UNITS.index)
    with atomic_write(path) as scratch, scratch.open("wb") as file, ThreadPoolExecutor(_THREADS) as threads:
        for number, part in enumerate(parts):
            names = protect(pa.array([str(name) for name in part.columns], pa.string())).to_pylist()
            if number == 0:
                header = io.StringIO()
                csv.writer(header, lineterminator="\n").writerow(names)
                file.write(header.getvalue().encode())
            columns = [_cells(column, unit) for _, column in part.items()]
            # Arrow quotes all text or none.
            texts = (
                cells for cells, kind in zip(columns, part.dtypes, strict=True) if kind.kind not in "Mbiuf"
            )
            quoting = "needed" if any(map(_needs_quotes, texts)) else "none"
            options = pyarrow.csv.WriteOptions(include_header=False, quoting_style=quoting, batch_size=_BLOCK)
            blocks = pa.table(columns, names=names).to_batches(_BLOCK)
            file.writelines(threads.map(_lines, blocks, repeat(options)))


def _lines(block: pa.RecordBatch, options: pyarrow.csv.WriteOptions) -> pa.Buffer:
    text = pa.BufferOutputStream()
    pyarrow.csv.write_csv(block, text, options)
    return text.getvalue()


def _cells(column: pd.Series, unit: str) -> pa.Array:
    if column.dtype.kind == "M":
        return _iso_times(column, unit)
    if column.dtype.kind in "biuf":
        return pa.array(column, from_pandas=True)
    return protect(pa.array(column.astype("str"), from_pandas=True))


def _finest_unit(table: pd.DataFrame) -> str:
    times = [_naive(column).dropna().to_numpy() for _, column in table.items() if column.dtype.kind == "M"]
    return next(unit for unit in _UNITS if all((each.astype(f"M8[{unit}]") == each).all() for each in times))


def _iso_times(column: pd.Series, unit: str) -> pa.Array:
    text = pa.array(_naive(column)).cast(pa.timestamp(unit)).cast(pa.string())
    return pc.binary_join_element_wise(pc.replace_substring(text, " ", "T"), "Z", "")


def _naive(column: pd.Series) -> pd.Series:
    """Times in UTC. Those with no zone are taken to be so already."""
    return column if column.dt.tz is None else column.dt.tz_convert(None)


def _needs_quotes(cells: pa.Array) -> bool:
    return bool(pc.any(pc.match_substring_regex(cells.unique(), r'[",\r\n]')).as_py())


def write_parquet(parts: Iterable[pd.DataFrame], path: Path) -> None:
    """Write a table that comes in parts, of which the first sets the types."""
    tables = (pa.Table.from_pandas(part, preserve_index=False) for part in parts)
    first = next(tables)
    with atomic_write(path) as scratch, ParquetWriter(scratch, first.schema) as writer:
        writer.write_table(first)
        for table in tables:
            writer.write_table(table.cast(first.schema))
