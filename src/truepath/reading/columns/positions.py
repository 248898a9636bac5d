"""Each row's position: WGS84 longitude and latitude, or x and y on a plane."""

import re
import warnings
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
lazy import pyproj

from truepath.arrays import Flags, Floats
from truepath.errors import InputError
from truepath.reading import cells
from truepath.reading.columns import names
from truepath.reading.table import GEOMETRY, NoFixesError, Table

# A wrong encoding turns ° and ′ into any sign outside ASCII, or into a question mark.
_ANGLE = (
    r"(?i)^(?P<lead>[-+NSEW]?)\s*(?P<degrees>\d+(?:[.,]\d+)?)(?:[:d*?\s[:^ascii:]]+(?P<minutes>[0-5]?\d(?:[.,]\d+)?)"
    r"(?:[':?\s[:^ascii:]]+(?P<seconds>[0-5]?\d(?:[.,]\d+)?))?)?"
    r"(?:[°º'′’\"″”\s]*|['\"?\s[:^ascii:]]*(?P<trail>[NSEW]))$"
)
_POINT = (
    r"(?i)^(?:point\s*z?m?\s*\(|c\()?\s*(?P<x>[-+.\de]+)[\s,|]+(?P<y>[-+.\de]+)(?:[\s,|]+[-+.\de]+)*\s*\)?$"
)
_HEMISPHERES = {"lon": ("e", "w"), "lat": ("n", "s")}
_SIDES = {name: word[0] for word in ("north", "south", "east", "west") for name in (word, word[0])}
_NOT_DEGREES = (
    "is not on Earth in degrees. If the columns are swapped, name them with --lon and --lat. "
    "If they are in metres, give their --crs, such as EPSG:32633."
)
_CRS_UNUSED = (
    "Longitudes and latitudes were read as they are, since --crs only says what x and y are in. "
    "To get projected coordinates out, use --out-crs (in Python, out_crs)."
)


class Positions(NamedTuple):
    coordinates: dict[str, Floats]  # NaN where there is no position.
    headers: list[str]
    failed: Flags  # Blank, or 0, 0.
    impossible: Flags  # Not on Earth.
    projected: bool  # The file gave them on a plane.


def position_headers(table: Table) -> tuple[list[str], bool]:
    """The columns that hold the position, and whether their names say longitude and latitude."""
    options = table.options
    kinds: list[tuple[str, ...]] = [("lon", "lat"), ("x", "y"), ("geometry",)]
    if table.crs:
        kinds.insert(0, ("x", "y"))
    if options.x or options.y:
        kinds = [("x", "y")]
    elif options.lon or options.lat:
        kinds = [("lon", "lat")]
    elif not (table.recognised("lon") or table.recognised("lat") or table.recognised("y")):
        kinds.append(("x",))
    if options.x and not table.candidates("y"):
        kinds = [("x",)]
    present = [kind for kind in kinds if all(map(table.candidates, kind))]
    if not present:
        raise NoFixesError(
            f"{table.name} has no columns of position that truepath knows. "
            f"Name them with --lon and --lat, or --x and --y. {table.listing()}"
        )
    kind = next((kind for kind in present if all(map(table.column, kind))), present[0])
    headers = [table.column(role) or table.candidates(role)[0] for role in kind]
    if headers == GEOMETRY and not table.column("x"):
        raise NoFixesError(f"{table.name} holds no points. Export the fixes as points, each with its time.")
    return headers, kind[0] == "lon"


def row_positions(table: Table, timed: Flags, calendar: bool, argos: bool) -> Positions:
    """`timed` marks the rows with a time, so that titles and totals have no say in what the columns hold."""
    headers, geographic = position_headers(table)
    crs = table.options.crs or (table.crs if headers == GEOMETRY else None)
    axes = _read_axes(table, headers, degrees=geographic)
    known = ~np.isnan(axes[0]) & ~np.isnan(axes[-1])
    blank = table.blank(headers, among=~known)
    origin = (axes == 0).all(axis=0)
    located = timed & known & ~origin
    # Unlike a mask, `compress` leaves each axis contiguous, which the reductions below need to be quick.
    places = axes if located.all() else axes.compress(located, axis=1)
    if (unread := timed & ~known & ~blank).sum() > (timed & known).sum():
        row = int(unread.argmax())
        header = headers[min(int(np.isnan(axes[:, row]).argmax()), len(headers) - 1)]
        problem = "is not a coordinate. Name columns of decimal numbers with --lon and --lat."
        raise InputError(f"{table.fault(row, header, problem)} {table.listing()}")
    if geographic:
        _check_decimals_survived(table, places, located)
    elif len(axes) == 2 and crs is None:
        geographic = _are_degrees(table, headers, places, calendar, argos)

    note, projected = ", ".join(headers), not geographic
    if not geographic:
        _check_one_zone(table, places[0], located)
    if crs is None and not geographic:
        table.note("position", headers, f"{note} (on a plane)")
        failed = blank | (origin & (origin.any() and _far_from_origin(places)))
        return Positions(
            dict(zip("xy", axes, strict=False)), headers, failed, np.zeros(len(table), bool), True
        )
    if crs is not None:
        axes, name = _to_wgs84(table, axes, crs, geographic and _within_degrees(*places))
        projected = not np.allclose(places, axes[:, located], atol=1)
        note += f" (from {name})" if name else " (in degrees, so --crs was not used)"
    table.note("position", headers, note)
    lon, lat = axes
    impossible = known & ~((np.abs(lon) <= 360) & (np.abs(lat) <= 90))
    # Equal values, such as -999, -999, are a tag's way of writing no fix.
    if 2 * (suspect := impossible & located & (lon != lat)).sum() > located.sum():
        row = int(suspect.argmax())
        raise InputError(table.fault(row, headers[0 if abs(lat[row]) <= 90 else -1], _NOT_DEGREES))
    beyond = ~impossible & (np.abs(lon) > 180)
    lon[beyond] -= np.copysign(360, lon[beyond])
    return Positions({"lon": lon, "lat": lat}, headers, blank | origin, impossible, projected)


def _within_degrees(x: Floats, y: Floats) -> bool:
    return len(x) > 0 and bool(x.min() >= -180 and x.max() <= 360 and np.abs(y).max() <= 90)


def _are_degrees(table: Table, headers: list[str], axes: Floats, calendar: bool, argos: bool) -> bool:
    """Whether columns such as x and y hold longitude and latitude."""
    is_geometry = "geometry" in names.roles(headers[0])
    stated = re.search(r"east|utm|proj|m\W*$", headers[0].lower()) and not is_geometry
    if table.options.x or stated or {"file", "line"} <= set(table.columns) or not _within_degrees(*axes):
        return False
    if argos or table.facts.get("plane") == "degrees":
        return True
    if not calendar:
        return False
    x, y = headers[0], headers[-1]
    remedy = (
        f"--lon {x} --lat {y} for degrees, or --x {x} --y {y} for metres"
        if x != y and headers != GEOMETRY
        else "--crs, such as EPSG:4326"
    )
    raise InputError(
        f"{table.name}: the values in {' and '.join(headers)} could be degrees or metres. "
        f"Say which, with {remedy}."
    )


def _far_from_origin(axes: Floats) -> bool:
    """On a plane, 0, 0 is a place like any other, unless the track lies far away, as on a map grid."""
    if len(axes) < 2 or not axes.size:
        return False
    return bool(np.abs(axes).max(axis=0).min() > max(1e4, float(np.ptp(axes, axis=1).max())))


def _check_decimals_survived(table: Table, places: Floats, located: Flags) -> None:
    if table.overlong and located.any() and (places % 1 == 0).all():
        raise InputError(
            f"{table.where(int(located.argmax()))} has more cells than the header, as when commas mark both "
            "cells and decimals. Save the file with semicolons between cells, or with decimal points."
        )


def _check_one_zone(table: Table, eastings: Floats, located: Flags) -> None:
    header = table.column("utm_zone")
    # A plain `zone` may be one of habitat, so it counts only beside eastings that fit UTM.
    if header and (names.key(header) != "zone" or ((eastings > 1e5) & (eastings < 9e5)).all()):
        zones = cells.labels(table.columns[header].filter(located)).values
        if len({re.sub(r"\D", "", zone) for zone in zones} - {""}) > 1:
            raise InputError(
                f"{table.name} has positions in several UTM zones. Export longitude and latitude instead."
            )


def _read_axes(table: Table, headers: list[str], degrees: bool) -> Floats:
    """An array with a row for each axis, and NaN where a cell cannot be read."""
    if degrees:
        return _unpacked(np.array([_angles(table, headers[0], "lon"), _angles(table, headers[1], "lat")]))
    if "geometry" in names.roles(headers[0]) and not table.options.x:
        point = pc.extract_regex(cells.text(table.columns[headers[0]]), _POINT)
        return np.array([cells.numbers(axis) for axis in point.flatten()])
    axes = np.empty((len(headers), len(table)))
    for axis, header in zip(axes, headers, strict=True):
        np.multiply(table.numbers(header), names.metres_per_unit(header), out=axis)
    return axes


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
        table.note("minutes and seconds", [*filter(None, [minutes_header, seconds_header])])
    negative = _HEMISPHERES[axis][1]
    for hemisphere, side in _sides(table):
        if np.isin(side, _HEMISPHERES[axis]).any():
            table.note("hemisphere", [hemisphere])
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


def _to_wgs84(table: Table, axes: Floats, crs: Any, already_degrees: bool) -> tuple[Floats, str]:
    """Longitude and latitude, and the name of the system from which they came, if it was used."""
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
        warnings.warn(_CRS_UNUSED, stacklevel=1)
        return axes, ""
    converted = np.array(transformer.transform(axes[0].tolist(), axes[1].tolist()))
    return np.where(np.isnan(axes).any(axis=0), np.nan, converted), source.name
