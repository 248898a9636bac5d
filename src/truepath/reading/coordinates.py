"""Coordinates as they are written: decimals, minutes and seconds, geometry, or a map projection."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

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
_HEMISPHERES = {"lon": ("e", "w"), "lat": ("n", "s")}
_SIDES = {name: word[0] for word in ("north", "south", "east", "west") for name in (word, word[0])}


def read_axes(table: Table, headers: list[str], degrees: bool) -> Floats:
    """An array with a row for each axis, and NaN where a cell cannot be read."""
    if degrees:
        return _unpacked(np.array([_angles(table, headers[0], "lon"), _angles(table, headers[1], "lat")]))
    if "geometry" in names.roles(headers[0]) and not table.options.x:
        point = pc.extract_regex(cells.text(table.columns[headers[0]]), _POINT)
        return np.array([cells.numbers(axis) for axis in point.flatten()])
    return np.array([table.numbers(header) * metres_per_unit(header) for header in headers])


def metres_per_unit(header: str) -> float:
    return 1000.0 if re.search(r"km\W*$", header.lower()) else 1.0


def _angles(table: Table, header: str, axis: str) -> Floats:
    """Degrees, written as decimals or with minutes and seconds, and with a sign or a hemisphere."""
    column = table.columns[header]
    values = cells.numbers(column)
    if (unread := np.isnan(values)).sum() > column.null_count and pa.types.is_string(column.type):
        lead, *fields, trail = pc.extract_regex(cells.text(column.filter(unread)), _ANGLE).flatten()
        degrees, minutes, seconds = map(cells.numbers, fields)
        marks = pc.binary_join_element_wise(lead, trail, "")
        sign = np.where(cells.flags(pc.match_substring_regex(marks, "[-SWsw]")), -1, 1)
        values[unread] = sign * (degrees + np.nan_to_num(minutes) / 60 + np.nan_to_num(seconds) / 3600)
    if (minutes_header := table.column(f"{axis}_minutes")) and not np.nansum(values % 1):
        seconds_header = table.column(f"{axis}_seconds")
        rest = table.numbers(minutes_header) + (table.numbers(seconds_header) / 60 if seconds_header else 0)
        values += np.copysign(rest / 60, values)
    negative = _HEMISPHERES[axis][1]
    for hemisphere, side in _sides(table):
        if np.isin(side, _HEMISPHERES[axis]).any():
            table.notes.append(f"hemisphere: {hemisphere}")
            return np.where(side == negative, -np.abs(values), values)
    named_negative = re.search(rf"(?<!/)(\b|_|tude){negative}(est|outh)?\W*$", header.lower())
    explains_sign = re.search(r"[+=]|negative|positive", header.lower())
    return -values if named_negative and not explains_sign and not (values < 0).any() else values


def _sides(table: Table) -> Iterator[tuple[str, NDArray[np.str_]]]:
    """Each column of hemispheres, with each row's first letter, as of South or Sud.

    A `direction` may be where the animal heads. It counts only as one of a pair, with the sides of one axis.
    """
    headers = table.recognised("hemisphere")
    vague = [header for header in headers if re.fullmatch(r"dir(ection)?\d*", names.key(header))]
    for header in (header for header in headers if header not in vague or len(vague) > 1):
        labels = cells.labels(table.columns[header])
        words = ["" if cells.is_missing(label) else label.lower().rstrip(".") for label in labels.values]
        found = {_SIDES.get(word) for word in words if word}
        if header not in vague or any(found <= set(sides) for sides in _HEMISPHERES.values()):
            yield header, np.array(words, "U1").take(labels.codes)


def _unpacked(axes: Floats) -> Floats:
    """Degrees from NMEA's 3336.105, which is 33° 36.105′, where nothing else would put them on Earth."""
    size = np.abs(axes)
    if 2 * (size > 360).any(axis=0).sum() <= np.isfinite(size[0]).sum():
        return axes
    if (size % 100 >= 60).any() or (size.T > (18_000, 9000)).any():
        return axes
    degrees, minutes = np.divmod(size, 100)
    return np.asarray(np.copysign(degrees + minutes / 60, axes))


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
