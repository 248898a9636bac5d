"""Tables from each kind of file, told by its first bytes and not by its name, and from DataFrames."""

import io
import json
import re
import struct
import warnings
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from truepath import limits
from truepath.errors import InputError
from truepath.reading.delimited import read_delimited
from truepath.reading.gpx import read_gpx
from truepath.reading.sources import check_size, is_workbook
from truepath.reading.table import HEADER_SEARCH_ROWS, NoFixesError, Search, Table, by_header, check_rows


def file_tables(name: str, data: memoryview, search: Search) -> list[Table]:
    """The tables in a file: one, or one for each sheet of a workbook."""
    head = bytes(data[:4000])
    if not head.strip():
        raise NoFixesError(f"{name} is empty. Export it again.")
    if head.startswith(b"PAR1"):
        return [_read_parquet(name, data, search)]
    if is_workbook(name, data):
        return list(_read_workbook(name, data, search))
    if re.search(rb"<(\w+:)?gpx[\s>]", head.replace(b"\0", b"")):
        check_size(len(data), name, limits.MAX_MARKUP_BYTES)
        return [read_gpx(name, bytes(data), search.options)]
    if re.search(rb'<kml[\s>]|"FeatureCollection"', head):
        raise NoFixesError(
            f"{name} is KML or GeoJSON, which truepath does not read. Export it as CSV or GPX."
        )
    return [read_delimited(name, data, search)]


def frame_table(name: str, frame: pd.DataFrame, search: Search) -> Table:
    """A DataFrame's columns and named index. A GeoDataFrame's points come with its CRS."""
    check_rows(len(frame), name)
    frame = with_index_columns(frame)
    headers = [str(header).strip() for header in frame.columns]
    places = search.wanted(headers)
    columns = by_header(headers, places, (_arrow(frame.iloc[:, place]) for place in places))
    crs = None
    if shapes := [place for place, dtype in enumerate(frame.dtypes) if dtype.name == "geometry"]:
        points: Any = frame.iloc[:, shapes[0]]
        columns["geometry"] = pa.array([getattr(point, "wkb", None) for point in points], pa.binary())
        crs = points.array.crs
    if "geometry" in columns and pa.types.is_binary(columns["geometry"].type):
        columns["geometry"] = pa.array(map(_point_text, columns["geometry"].to_pylist()), pa.string())
    return Table(name, headers, columns, np.arange(1, len(frame) + 1), search.options, "row", crs=crs)


def with_index_columns(frame: pd.DataFrame) -> pd.DataFrame:
    """The frame with whatever its index says, such as times, among its columns."""
    if isinstance(frame.index, pd.DatetimeIndex) and frame.index.name is None and "time" not in frame:
        frame = frame.rename_axis("time")
    levels = [name for name in frame.index.names if name is not None and name not in frame.columns]
    return frame.reset_index(levels) if levels else frame


def _arrow(column: pd.Series) -> pa.Array:
    """The column as numbers, instants, bytes or, failing those, text."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        column = column.astype(object)
    if column.dtype.name == "geometry":
        return pa.nulls(len(column), pa.string())
    if column.dtype.kind == "m":
        column = (column + pd.Timestamp(0)).dt.strftime("%H:%M:%S.%f")
    is_bytes = column.name == "geometry" and pd.api.types.infer_dtype(column) == "bytes"
    as_it_is = column.dtype.kind in "iufM" or is_bytes
    if column.dtype == object and not as_it_is:
        column = column.map(_as_text, na_action="ignore")
    array = pa.array(column if as_it_is else column.astype("str"), from_pandas=True)
    array = array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array
    return array if as_it_is else array.cast(pa.string())


def _as_text(cell: object) -> str:
    return cell.decode(errors="replace") if isinstance(cell, bytes) else str(cell)


def _point_text(wkb: bytes | None) -> str | None:
    """A point in well-known binary as well-known text, which is how CSV files hold geometry."""
    if not wkb or len(wkb) < 21:
        return None
    kind, x, y = struct.unpack_from("<Idd" if wkb[0] else ">Idd", wkb, 1)
    if kind not in (1, 1001, 2001, 3001, 0x80000001):
        return "a shape that is not a point"
    return None if np.isnan(x) else f"POINT ({x!r} {y!r})"


def _read_parquet(name: str, data: memoryview, search: Search) -> Table:
    import pyarrow.parquet

    try:
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(data))
        check_rows(file.metadata.num_rows, name)
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        check_size(sum(group.total_byte_size for group in groups), name)
        headers = file.schema_arrow.names
        wanted = [headers[place] for place in search.wanted(headers)]
        frame = file.read(wanted).to_pandas(ignore_metadata=True)
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{name} is a damaged Parquet file ({error}). Export it again.") from error
    geo = json.loads((file.schema_arrow.metadata or {}).get(b"geo", "{}")).get("columns", {})
    # GeoParquet means longitude and latitude where it states no CRS.
    crs = geo["geometry"].get("crs", "OGC:CRS84") if "geometry" in geo else None
    return replace(frame_table(name, frame, search), headers=headers, crs=crs)


def _read_workbook(name: str, data: memoryview, search: Search) -> Iterator[Table]:
    from python_calamine import CalamineError

    try:
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # Meant for pandas.
            sheets = pd.read_excel(
                io.BytesIO(data), None, header=None, dtype=object, na_filter=False, engine="calamine"
            )
    except (CalamineError, ValueError) as error:
        raise InputError(f"{name} cannot be opened as a workbook ({error}). Save it again.") from error
    sheets = {title: sheet for title, sheet in sheets.items() if not sheet.empty}
    if not sheets:
        raise NoFixesError(f"{name} is empty. Export it again.")
    for title, sheet in sheets.items():
        head = [[str(cell).strip() for cell in row] for row in sheet[:HEADER_SEARCH_ROWS].to_numpy()]
        top = max(range(len(head)), key=lambda row: search.merit(head[row]))
        body = sheet[top + 1 :]
        body = body[(body != "").any(axis=1)].set_axis(head[top], axis=1)
        table = frame_table(name if len(sheets) == 1 else f"{name} [{title}]", body, search)
        yield replace(table, lines=body.index.to_numpy() + 1, sheet=str(title), preamble=head[:top])
