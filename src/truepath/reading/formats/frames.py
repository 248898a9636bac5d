"""Tables from DataFrames, and from the files that load as one: Parquet and workbooks."""

import io
import json
import struct
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
lazy from pyarrow.parquet import ParquetFile
lazy from python_calamine import CalamineError

from truepath.arrays import Floats
from truepath.errors import InputError
from truepath.reading.formats.sources import check_size
from truepath.reading.table import (
    GEOMETRY,
    HEADER_SEARCH_ROWS,
    NoFixesError,
    Search,
    Table,
    by_header,
    check_rows,
)


def frame_table(name: str, frame: pd.DataFrame, search: Search) -> Table:
    """A DataFrame's columns and named index. Points become two columns, and come with their CRS."""
    check_rows(len(frame), name)
    frame, crs = with_index_columns(frame), None
    given = [column for _, column in frame.items()]
    if shapes := [place for place, column in enumerate(given) if _is_geometry(column)]:
        points = given[shapes[0]].array
        crs = getattr(points, "crs", None)
        axes = _points(getattr(point, "wkb", point) for point in points)
        given = [column for place, column in enumerate(given) if place not in shapes]
        given += [pd.Series(values, name=header) for header, values in zip(GEOMETRY, axes, strict=True)]
    headers = [str(column.name).strip() for column in given]
    places = search.wanted(headers, lambda place: given[place].array[:HEADER_SEARCH_ROWS])
    columns = by_header(headers, places, (_arrow(given[place]) for place in places))
    return Table(name, headers, columns, np.arange(1, len(frame) + 1), search.options, "row", crs=crs)


def with_index_columns(frame: pd.DataFrame) -> pd.DataFrame:
    """The frame with whatever its index says, such as times, among its columns."""
    if isinstance(frame.index, pd.DatetimeIndex) and frame.index.name is None and "time" not in frame:
        frame = frame.rename_axis("time")
    levels = [name for name in frame.index.names if name is not None and name not in frame.columns]
    return frame.reset_index(levels) if levels else frame


def _arrow(column: pd.Series) -> pa.Array:
    """The column as numbers, instants or, failing those, text."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        column = column.astype(object)
    if column.dtype.kind == "m":
        column = (column + pd.Timestamp(0)).dt.strftime("%H:%M:%S.%f")
    as_it_is = column.dtype.kind in "iufM"
    if column.dtype == object:
        column = column.map(_as_text, na_action="ignore")
    if isinstance(column.dtype, np.dtype) and as_it_is:
        return pa.array(column.to_numpy(), from_pandas=True)
    array = pa.array(
        (column if as_it_is or column.dtype == "str" else column.astype("str")).array, from_pandas=True
    )
    array = array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array
    return array if as_it_is else array.cast(pa.string())


def _as_text(cell: object) -> str:
    return cell.decode(errors="replace") if isinstance(cell, bytes) else str(cell)


def _is_geometry(column: pd.Series) -> bool:
    binary = column.name == "geometry" and pd.api.types.infer_dtype(column) in ("bytes", "empty")
    return binary or column.dtype.name == "geometry"


def _points(shapes: Iterable[object]) -> Floats:
    """The x and y of shapes in well-known binary, and NaN for those that are not a point."""

    def point(wkb: object) -> tuple[float, ...]:
        if not isinstance(wkb, bytes) or len(wkb) < 21:
            return np.nan, np.nan
        kind, x, y = struct.unpack_from("<Idd" if wkb[0] else ">Idd", wkb, 1)
        if kind == 4 and len(wkb) == 30:  # A multipoint of one.
            return point(wkb[9:])
        return (x, y) if kind in (1, 1001, 2001, 3001, 0x80000001) else (np.nan, np.nan)

    return np.array([point(wkb) for wkb in shapes], float).reshape(-1, 2).T


def read_parquet(name: str, data: memoryview, search: Search) -> Table:
    try:
        file = ParquetFile(pa.BufferReader(data))
        check_rows(file.metadata.num_rows, name)
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        check_size(sum(group.total_byte_size for group in groups), name)
        geo = json.loads((file.schema_arrow.metadata or {}).get(b"geo", "{}"))
        shapes, primary = geo.get("columns", {}), geo.get("primary_column")
        headers = [header for header in file.schema_arrow.names if header not in shapes]
        head = next(file.iter_batches(HEADER_SEARCH_ROWS, columns=headers), None)
        places = search.wanted(headers, lambda place: head[place] if head else [])
        frame = file.read([headers[place] for place in places]).to_pandas(ignore_metadata=True)
        if primary in shapes:
            points = file.read([primary])[0]
            if shapes[primary].get("encoding") == "point":
                axes = [axis.to_numpy() for axis in points.flatten()[:2]]
            else:
                axes = list(_points(points.to_pylist()))
            frame, headers = frame.assign(**dict(zip(GEOMETRY, axes, strict=True))), headers + GEOMETRY
    except (pa.ArrowException, OSError, ValueError) as error:
        raise InputError(f"{name} is a damaged Parquet file ({error}). Export it again.") from error
    # GeoParquet means longitude and latitude where it states no CRS.
    crs = shapes[primary].get("crs", "OGC:CRS84") if primary in shapes else None
    table = frame_table(name, frame, replace(search, every_column=True))
    return replace(table, headers=list(dict.fromkeys(headers + table.headers)), crs=crs)


def read_workbook(name: str, data: memoryview, search: Search) -> Iterator[Table]:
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
