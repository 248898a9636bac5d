"""Each row's position: WGS84 longitude and latitude, or x and y on a plane."""

import re
from typing import NamedTuple

import numpy as np

from truepath.arrays import Flags, Floats
from truepath.errors import InputError
from truepath.reading import cells, names
from truepath.reading.coordinates import read_axes, to_wgs84
from truepath.reading.table import NoFixesError, Table

_NOT_DEGREES = (
    "is not on Earth in degrees. If the columns are swapped, name them with --lon and --lat. "
    "If they are in metres, give their --crs, such as EPSG:32633."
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
    axes = read_axes(table, headers, degrees=geographic)
    known = ~np.isnan(axes[0]) & ~np.isnan(axes[-1])
    blank = table.blank(headers, among=~known)
    origin = (axes == 0).all(axis=0)
    located = timed & known & ~origin
    if (unread := timed & ~known & ~blank).sum() > (timed & known).sum():
        row = int(unread.argmax())
        header = headers[min(int(np.isnan(axes[:, row]).argmax()), len(headers) - 1)]
        raise InputError(table.fault(row, header, "is not a coordinate. Write positions as decimal numbers."))
    if geographic:
        _check_decimals_survived(table, axes, located)
    elif len(axes) == 2 and crs is None:
        geographic = _are_degrees(table, headers, axes[:, located], calendar, argos)

    note = f"position: {', '.join(headers)}"
    if not geographic:
        _check_one_zone(table, axes[0, located], located)
    if crs is None and not geographic:
        table.notes.append(f"{note} (on a plane)")
        failed = blank | (origin & _far_from_origin(axes[:, located]))
        return Positions(dict(zip("xy", axes, strict=False)), headers, failed, np.zeros(len(table), bool))
    if crs is not None:
        axes, name = to_wgs84(table, axes, crs, geographic and within_degrees(*axes[:, located]))
        note += f" (from {name})"
    table.notes.append(note)
    lon, lat = axes
    impossible = known & ~((np.abs(lon) <= 360) & (np.abs(lat) <= 90))
    # Equal values, such as -999, -999, are a tag's way of writing no fix.
    if 2 * (suspect := impossible & located & (lon != lat)).sum() > located.sum():
        row = int(suspect.argmax())
        raise InputError(table.fault(row, headers[0 if abs(lat[row]) <= 90 else -1], _NOT_DEGREES))
    beyond = ~impossible & (np.abs(lon) > 180)
    lon[beyond] -= np.copysign(360, lon[beyond])
    return Positions({"lon": lon, "lat": lat}, headers, blank | origin, impossible)


def within_degrees(x: Floats, y: Floats) -> bool:
    return len(x) > 0 and bool(x.min() >= -180 and x.max() <= 360 and np.abs(y).max() <= 90)


def _are_degrees(table: Table, headers: list[str], axes: Floats, calendar: bool, argos: bool) -> bool:
    """Whether columns such as x and y hold longitude and latitude."""
    is_geometry = "geometry" in names.roles(headers[0])
    stated = re.search(r"east|utm|proj|m\W*$", headers[0].lower()) and not is_geometry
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


def _check_decimals_survived(table: Table, axes: Floats, located: Flags) -> None:
    if table.overlong and located.any() and (axes[:, located] % 1 == 0).all():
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
