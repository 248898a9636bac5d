"""Each row's position: WGS84 longitude and latitude, or x and y on a plane."""

import re
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from truepath.arrays import Flags, Floats
from truepath.errors import InputError
from truepath.reading import cells, names
from truepath.reading.table import NoFixesError, Table

_ANGLE = (
    r"(?i)^(?P<lead>[-+NSEW]?)\s*(?P<degrees>\d+(?:[.,]\d+)?)(?:[°º:d\s]+(?P<minutes>[0-5]?\d(?:[.,]\d+)?)"
    r"(?:['′’:\s]+(?P<seconds>[0-5]?\d(?:[.,]\d+)?))?)?[°º'′’\"″”\s]*(?P<trail>[NSEW]?)$"
)
_POINT = (
    r"(?i)^(?:point\s*z?m?\s*\(|c\()?\s*(?P<x>[-+.\de]+)[\s,|]+(?P<y>[-+.\de]+)(?:[\s,|]+[-+.\de]+)*\s*\)?$"
)


class Positions(NamedTuple):
    coordinates: dict[str, Floats]  # NaN where there is no position.
    headers: list[str]
    failed: Flags  # Blank, or 0, 0.
    impossible: Flags  # Not on Earth.


def position_headers(table: Table) -> tuple[list[str], bool]:
    """The columns that hold the position, and whether their names say longitude and latitude."""
    options = table.options
    kinds: list[tuple[str, ...]] = [("lon", "lat"), ("x", "y")]
    kinds.insert(0 if table.crs else 2, ("geometry",))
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
    return [table.column(role) or table.candidates(role)[0] for role in kind], kind[0] == "lon"


def row_positions(table: Table, timed: Flags, calendar: bool, argos: bool) -> Positions:
    """`timed` marks the rows with a time, so that titles and totals have no say in what the columns hold."""
    headers, geographic = position_headers(table)
    crs = table.options.crs or (table.crs if headers == ["geometry"] else None)
    axes = _axes(table, headers, degrees=geographic)
    known = ~np.isnan(axes).any(axis=0)
    blank = np.zeros(len(table), bool)
    for header in headers:
        blank[~known] |= ~cells.filled(table.columns[header].filter(~known))
    if (unread := timed & ~known & ~blank).sum() > (timed & known).sum():
        row = int(unread.argmax())
        header = headers[min(int(np.isnan(axes[:, row]).argmax()), len(headers) - 1)]
        raise InputError(table.fault(row, header, "is not a coordinate. Write positions as decimal numbers."))
    origin = (axes == 0).all(axis=0)
    located = timed & known & ~origin
    if table.overlong and located.any() and (axes[:, located] % 1 == 0).all() and geographic:
        raise InputError(
            f"{table.where(int(located.argmax()))} has more cells than the header, as when commas mark both "
            "cells and decimals. Save the file with semicolons between cells, or with decimal points."
        )
    if len(axes) == 2 and crs is None and not geographic:
        geographic = _are_degrees(table, headers, axes[:, located], calendar, argos)
    note = f"position: {', '.join(headers)}"
    if crs is None and not geographic:
        _check_one_zone(table, located)
        failed = blank | (origin & _far_from_origin(axes[:, located]))
        table.notes.append(f"{note} (on a plane)")
        return Positions(dict(zip("xy", axes, strict=False)), headers, failed, np.zeros(len(table), bool))
    if crs is not None:
        axes, name = _to_wgs84(table, axes, crs, geographic and within_degrees(*axes[:, located]))
        note += f" (from {name})"
    lon, lat = axes
    impossible = known & ~((np.abs(lon) <= 360) & (np.abs(lat) <= 90))
    if 2 * (impossible & located & (lon != lat)).sum() > located.sum():
        row = int((impossible & located).argmax())
        problem = (
            "is not on Earth in degrees. If the columns are swapped, name them with --lon and --lat. "
            "If they are in metres, give their --crs, such as EPSG:32633."
        )
        raise InputError(table.fault(row, headers[0 if abs(lat[row]) <= 90 else -1], problem))
    lon = np.where(impossible | (np.abs(lon) <= 180), lon, lon - np.copysign(360, lon))
    table.notes.append(note)
    return Positions({"lon": lon, "lat": lat}, headers, blank | origin, impossible)


def within_degrees(x: Floats, y: Floats) -> bool:
    return len(x) > 0 and bool(x.min() >= -180 and x.max() <= 360 and np.abs(y).max() <= 90)


def _axes(table: Table, headers: list[str], degrees: bool) -> Floats:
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
    unsigned = (
        re.search(rf"(?<!/)(\b|_|tude){negative}(est|outh)?\W*$", header.lower()) and not (values < 0).any()
    )
    return -values if unsigned else values


def _are_degrees(table: Table, headers: list[str], axes: Floats, calendar: bool, argos: bool) -> bool:
    """Whether columns such as x and y hold longitude and latitude."""
    stated = re.search(r"east|utm|proj|m\W*$", headers[0].lower()) and "geometry" not in names.roles(
        headers[0]
    )
    if table.options.x or stated or {"file", "line"} <= set(table.columns) or not within_degrees(*axes):
        return False
    if argos or not calendar:
        return argos
    x, y = headers[0], headers[-1]
    remedy = (
        f"--lon {x} --lat {y} for degrees, or --x {x} --y {y} for metres"
        if x != y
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


def _check_one_zone(table: Table, located: Flags) -> None:
    if header := table.column("utm_zone"):
        zones = cells.labels(table.columns[header].filter(located)).values
        if len({re.sub(r"\D", "", zone) for zone in zones} - {""}) > 1:
            raise InputError(
                f"{table.name} has positions in several UTM zones. Export longitude and latitude instead."
            )


def _to_wgs84(table: Table, axes: Floats, crs: Any, already_degrees: bool) -> tuple[Floats, str]:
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
