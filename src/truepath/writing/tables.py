"""Tables as CSV: UTF-8, numbers and times that read back exactly, and text that no spreadsheet runs."""

import csv
import io
import os

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from truepath.spreadsheets import protect
from truepath.writing.files import atomic_write


def write_csv(table: pd.DataFrame, path: str | os.PathLike[str]) -> None:
    """Write `table` atomically, without its index. Times are ISO 8601 in UTC, and missing values blank."""
    columns = [_cells(column) for _, column in table.items()]
    names = protect(pa.array([str(name) for name in table.columns], pa.string())).to_pylist()
    header = io.StringIO()
    csv.writer(header, lineterminator="\n").writerow(names)
    # Arrow quotes all text or none.
    quoting = "needed" if any(map(_needs_quotes, columns)) else "none"
    with atomic_write(path) as scratch, scratch.open("wb") as file:
        file.write(header.getvalue().encode())
        options = pyarrow.csv.WriteOptions(include_header=False, quoting_style=quoting, batch_size=16384)
        pyarrow.csv.write_csv(pa.table(columns, names=names), file, options)


def _cells(column: pd.Series) -> pa.Array:
    if column.dtype.kind == "M":
        return _iso_times(column)
    if column.dtype.kind in "biuf":
        return pa.array(column, from_pandas=True)
    return protect(pa.array(column.astype("str"), from_pandas=True))


def _iso_times(column: pd.Series) -> pa.Array:
    """Times with as many decimals as the column needs. Those with no zone are taken as UTC."""
    naive = column if column.dt.tz is None else column.dt.tz_convert(None)
    known = naive.dropna().to_numpy()
    unit = next(unit for unit in ("s", "ms", "us", "ns") if (known.astype(f"M8[{unit}]") == known).all())
    text = pa.array(naive).cast(pa.timestamp(unit)).cast(pa.string())
    return pc.binary_join_element_wise(pc.replace_substring(text, " ", "T"), "Z", "")


def _needs_quotes(cells: pa.Array) -> bool:
    is_text = pa.types.is_string(cells.type) or pa.types.is_large_string(cells.type)
    return is_text and bool(pc.any(pc.match_substring_regex(cells, r'[",\r\n]')).as_py())
