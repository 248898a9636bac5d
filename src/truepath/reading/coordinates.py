"""Coordinates as they are written: decimals, minutes and seconds, geometry, or a map projection."""

import re
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from truepath.arrays import Floats
from truepath.errors import InputError
from truepath.reading import cells, names
from truepath.reading.table import Table

_ANGLE = (
    r"(?i)^(?P<lead>[-+NSEW]?)\s*(?P<degrees>\d+(?:[.,]\d+)?)(?:[°º:d\s]+(?P<minutes>[0-5]?\d(?:[.,]\d+)?)"
    r"(?:['′’:\s]+(?P<seconds>[0-5]?\d(?:[.,]\d+)?))?)?[°º'′’\"″”\s]*(?P<trail>[NSEW]?)$"
)
_POINT = (
    r"(?i)^(?:point\s*z?m?\s*\(|c\()?\s*(?P<x>[-+.\de]+)[\s,|]+(?P<y>[-+.\de]+)(?:[\s,|]+[-+.\de]+)*\s*\)?$"
)


def read_axes(table: Table, headers: list[str], degrees: bool) -> Floats:
    """An array with a row for each axis, and NaN where a cell cannot be read."""
    if degrees:
        return np.array(
            [_angles(table, headers[0], "east_west", "w"), _angles(table, headers[1], "north_south", "s")]
        )
    if "geometry" in names.roles(headers[0]) and not table.options.x:
        point = pc.extract_regex(cells.text(table.columns[headers[0]]), _POINT)
        return np.array([cells.numbers(axis) for axis in point.flatten()])
    return np.array([table.numbers(header) * metres_per_unit(header) for header in headers])


def metres_per_unit(header: str) -> float:
    return 1000.0 if re.search(r"km\W*$", header.lower()) else 1.0


def _angles(table: Table, header: str, hemisphere_role: str, negative: str) -> Floats:
    """Degrees, written as decimals or with minutes and seconds, and with a sign or a hemisphere."""
    column = table.columns[header]
    values = cells.numbers(column)
    if (unread := np.isnan(values)).sum() > column.null_count and pa.types.is_string(column.type):
        lead, *fields, trail = pc.extract_regex(cells.text(column.filter(unread)), _ANGLE).flatten()
        degrees, minutes, seconds = map(cells.numbers, fields)
        marks = pc.binary_join_element_wise(lead, trail, "")
        sign = np.where(cells.flags(pc.match_substring_regex(marks, "[-SWsw]")), -1, 1)
        values[unread] = sign * (degrees + np.nan_to_num(minutes) / 60 + np.nan_to_num(seconds) / 3600)
    if hemisphere := table.column(hemisphere_role):
        flip = cells.labels(table.columns[hemisphere]).each(lambda label: label[:1].lower() == negative, bool)
        return np.where(flip, -np.abs(values), values)
    named_negative = re.search(rf"(?<!/)(\b|_|tude){negative}(est|outh)?\W*$", header.lower())
    return -values if named_negative and not (values < 0).any() else values


def to_wgs84(table: Table, axes: Floats, crs: Any, already_degrees: bool) -> tuple[Floats, str]:
    """Longitude and latitude, and the name of the system from which they came."""
    import pyproj

    try:
        source = pyproj.CRS.from_user_input(crs)
        transformer = pyproj.Transformer.from_crs(source, "EPSG:4326", always_xy=True)
    except pyproj.exceptions.ProjError:
        raise InputError(
            f"{crs!r} is not a coordinate system. Give --crs a code such as EPSG:32633."
        ) from None
    if len(axes) < 2:
        raise InputError(f"{table.name} has no column of northings, which --crs needs. Name it with --y.")
    if already_degrees and not source.is_geographic:
        return axes, "WGS 84"
    converted = np.array(transformer.transform(axes[0].tolist(), axes[1].tolist()))
    return np.where(np.isnan(axes).any(axis=0), np.nan, converted), source.name
