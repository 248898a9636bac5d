"""What each fix says about its own error, in metres, and only in the columns that some fix informs."""

import re
from typing import Any

import numpy as np

from truepath.arrays import Floats
from truepath.reading import cells, names
from truepath.reading.positions import metres_per_unit
from truepath.reading.sensors import ARGOS, CLASSES, FASTLOC, GPS, LIGHT, SENSORS, UNKNOWN, Grades
from truepath.reading.table import Table

NUMBER_COLUMNS = ("semi_major", "semi_minor", "orientation", "hdop", "satellites", "sd_east", "sd_north")
# The mean length of a degree of latitude. It is within 0.6% everywhere, far closer than any stated SD.
_DEGREE = 111_195.0


def error_columns(table: Table, grades: Grades, lat: Floats | None) -> dict[str, Any]:
    used = [grades.class_header] if grades.class_header else []

    def stated(role: str, zero: bool = False) -> Floats:
        """A role's values, from its best column that has any. Most tags write 0 for unknown."""
        for header in table.candidates(role):
            values = table.numbers(header) * _scale(header)
            values[(values < 0) & (role != "orientation") | (values == 0) & (not zero)] = np.nan
            if not np.isnan(values).all():
                used.append(header)
                return values
        return np.full(len(table), np.nan)

    major, minor = stated("semi_major", zero=True), stated("semi_minor", zero=True)
    orientation = stated("orientation", zero=True) if (major > 0).any() else np.full(len(table), np.nan)
    hdop, satellites, radius = stated("hdop"), stated("satellites"), stated("accuracy")
    satellites = np.where(np.isnan(satellites), grades.satellites, satellites)
    sensor = np.where((grades.sensor == UNKNOWN) & (major > 0), ARGOS, grades.sensor)
    if not sensor.any():
        usual = names.settled_by_format(table.headers).get(
            "sensor", "gps" * bool(((hdop > 0) | (satellites > 0)).any())
        )
        sensor[:] = SENSORS.index(usual)
    elif not ((sensor == ARGOS) & (hdop > 0)).any():
        sensor[(sensor == UNKNOWN) & ((hdop > 0) | (satellites > 0))] = GPS
    # On an Argos row, SMRU's HDOP is another quantity. On a GPS row, an ellipse is that of the relaying pass.
    satellite_fix = np.isin(sensor, (GPS, FASTLOC))
    hdop[~satellite_fix] = satellites[~satellite_fix] = np.nan
    major[satellite_fix] = minor[satellite_fix] = orientation[satellite_fix] = np.nan
    circle = (sensor == ARGOS) & np.isnan(major) & (radius > 0)
    major[circle], minor[circle], orientation[circle] = radius[circle], radius[circle], 0

    east, north = stated("sd_east"), stated("sd_north")
    if lat is not None:
        degree_east = _DEGREE * np.cos(np.radians(np.where(np.abs(lat) <= 90, lat, np.nan)))
        for values, degree, role, degree_role in (
            (east, degree_east, "sd_east", "sd_lon"),
            (north, _DEGREE, "sd_north", "sd_lat"),
        ):
            if names.key(table.column(role) or "") in ("xsd", "ysd") and not getattr(table.options, role):
                values *= np.where(sensor == LIGHT, degree, 1)  # aniMotum's light-level SDs are in degrees.
            in_metres = re.search(r"[\W_]k?m\W*$", (table.column(degree_role) or "").lower())
            np.copyto(values, stated(degree_role) * (1 if in_metres else degree), where=np.isnan(values))
    # A stated accuracy is taken as the root mean square distance, which is √2 SD along each axis.
    for values in (east, north):
        np.copyto(values, radius / np.sqrt(2), where=np.isnan(values) & np.isnan(major))

    numbers = dict(
        zip(NUMBER_COLUMNS, (major, minor, orientation, hdop, satellites, east, north), strict=True)
    )
    columns = {name: values for name, values in numbers.items() if not np.isnan(values).all()}
    kinds = [SENSORS[code] for code in np.flatnonzero(np.bincount(sensor)) if code != UNKNOWN]
    table.notes.append(f"sensor: {', '.join(kinds) or 'not stated'}")
    if used:
        table.notes.append(f"error: {', '.join(dict.fromkeys(used))}")
    labelled = {"sensor": (SENSORS, sensor), "class": (CLASSES, grades.argos_class)}
    texts = {
        name: cells.Labels(list(words), codes).column()
        for name, (words, codes) in labelled.items()
        if codes.any()
    }
    return texts | columns


def _scale(header: str) -> float:
    return 0.01 if names.key(header) == "ehpe" else metres_per_unit(header)  # i-gotU's is in centimetres.
