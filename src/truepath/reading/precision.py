"""What each fix says about its own error, in metres, and only in the columns that some fix informs."""

import re
from typing import Any

import numpy as np

from truepath.arrays import Floats, Integers
from truepath.reading import names
from truepath.reading.cells import Labels
from truepath.reading.coordinates import metres_per_unit
from truepath.reading.options import SENSORS
from truepath.reading.sensors import ARGOS, CLASS_LABELS, FASTLOC, GPS, LIGHT, UNKNOWN, Grades
from truepath.reading.table import Table

NUMBER_COLUMNS = ("semi_major", "semi_minor", "orientation", "hdop", "satellites", "sd_east", "sd_north")
# The mean length of a degree of latitude. It is within 0.6% everywhere, far closer than any stated SD.
_DEGREE = 111_195.0


def error_columns(table: Table, grades: Grades, lat: Floats | None) -> dict[str, Any]:
    headers = {role: table.column(role) for role in (*NUMBER_COLUMNS, "accuracy", "sd_lon", "sd_lat")}
    stated = {role: _values(table, role, header) for role, header in headers.items()}
    used = [header for role, header in headers.items() if header and _informs(stated[role])]
    if not (stated["semi_major"] > 0).any():
        stated["orientation"][:] = np.nan  # Without an ellipse, it is the tag's orientation.
    _fill(stated["satellites"], grades.satellites)
    sensor = _sensors(table, grades.sensor, stated)

    # On an Argos row, SMRU's HDOP is another quantity. On a GPS row, an ellipse is that of the relaying pass.
    satellite_fix = (sensor == GPS) | (sensor == FASTLOC)
    for role in ("hdop", "satellites"):
        stated[role][~satellite_fix] = np.nan
    radius = stated["accuracy"]
    circle = (sensor == ARGOS) & np.isnan(stated["semi_major"]) & (radius > 0)
    for role, value in (("semi_major", radius[circle]), ("semi_minor", radius[circle]), ("orientation", 0)):
        stated[role][satellite_fix] = np.nan
        stated[role][circle] = value
    if lat is not None:
        _convert_degrees(stated, headers, sensor, lat)
    if _informs(radius):
        # A stated accuracy is taken as the root mean square distance, which is √2 SD along each axis.
        for role in ("sd_east", "sd_north"):
            _fill(stated[role], np.where(np.isnan(stated["semi_major"]), radius / np.sqrt(2), np.nan))

    kinds = [SENSORS[code] for code in np.flatnonzero(np.bincount(sensor)) if code != UNKNOWN]
    table.notes.append(f"sensor: {', '.join(kinds) or 'not stated'}")
    if sources := dict.fromkeys(filter(None, [grades.class_header, *used])):
        table.notes.append(f"error: {', '.join(sources)}")
    labels = {
        "sensor": Labels(list(SENSORS), sensor),
        "class": Labels(list(CLASS_LABELS), grades.argos_class),
    }
    columns = {name: column.column() for name, column in labels.items() if column.codes.any()}
    return columns | {name: stated[name] for name in NUMBER_COLUMNS if _informs(stated[name])}


def _values(table: Table, role: str, header: str | None) -> Floats:
    if header is None:
        return np.full(len(table), np.nan)
    values = table.numbers(header)
    values *= 0.01 if names.key(header) == "ehpe" else metres_per_unit(header)  # i-gotU writes centimetres.
    if role != "orientation":
        # Tags write 0 for unknown, but Argos does state ellipses with no width.
        values[values < 0 if role.startswith("semi") else values <= 0] = np.nan
    return values


def _sensors(table: Table, labelled: Integers, stated: dict[str, Floats]) -> Integers:
    """The sensor as labelled or, failing that, as the kind of error or the vendor's format shows."""
    sensor = np.where((labelled == UNKNOWN) & (stated["semi_major"] > 0), ARGOS, labelled)
    like_gps = (stated["hdop"] > 0) | (stated["satellites"] > 0)
    if not sensor.any():
        usual = names.settled_by_format(table.headers).get("sensor", "gps" if like_gps.any() else "")
        sensor[:] = SENSORS.index(usual)
    elif not (like_gps & (sensor == ARGOS)).any():
        sensor[like_gps & (sensor == UNKNOWN)] = GPS
    return sensor


def _convert_degrees(
    stated: dict[str, Floats], headers: dict[str, str | None], sensor: Integers, lat: Floats
) -> None:
    """Add the SDs that are stated in degrees to those in metres."""
    for role, in_degrees in (("sd_east", "sd_lon"), ("sd_north", "sd_lat")):
        header = headers[in_degrees]
        animotum = names.key(headers[role] or "") in ("xsd", "ysd")
        if header or animotum:
            degree = _DEGREE * (np.cos(np.radians(lat.clip(-90, 90))) if role == "sd_east" else 1)
            if animotum:
                stated[role] *= np.where(sensor == LIGHT, degree, 1)
            says_metres = re.search(r"[\W_]k?m\W*$", (header or "").lower())
            _fill(stated[role], stated[in_degrees] * (1 if says_metres else degree))


def _informs(values: Floats) -> bool:
    return not np.isnan(values).all()


def _fill(values: Floats, others: Floats) -> None:
    np.copyto(values, others, where=np.isnan(values))
