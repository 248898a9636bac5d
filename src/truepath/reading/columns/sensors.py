"""What made each fix, and its Argos class.

The evidence, from the strongest: --sensor, a column of sensors, the class, an ellipse, the vendor's
format, and an HDOP or satellite count.
"""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from truepath.arrays import Flags, Floats, Integers
from truepath.errors import InputError
from truepath.reading import cells
from truepath.reading.columns import names
from truepath.reading.options import SENSORS
from truepath.reading.table import Table

CLASS_LABELS = ("", "3", "2", "1", "0", "A", "B", "Z", "G")
UNKNOWN, ARGOS, GPS, FASTLOC, LIGHT, OTHER = map(
    SENSORS.index, ("", "argos", "gps", "fastloc", "light", "other")
)

# Patterns for the key of a label, tried in order. The numbers are Movebank's ids. Its sensors that give no
# location, such as `acceleration`, are like any label that is not here: `other`.
_SENSOR_LABELS = {
    "fastloc": r".*fast(loc|gps).*",
    "gps": r".*(gps|gnss).*|[234]d.*|.*qfp.*|653|3090218818",
    "argos": r"argos.*|.*doppler.*|kineis|ptt|82798",
    "atlas": r"atlas.*|4342918458",
    "sigfox": r"sigfox.*|2299894820",
    "network": r"geolocationapi|gsm|cell(id|tower)?|wifi|lora(wan)?|3090218812",
    "light": r"gpe\d?|gls?|light(level|loc)?|(solar|light.*)?geolocator.*|(light.*)?geoloc(ation)?|3886361",
    "vhf": r".*vhf.*|radio.*|triangulat.*|673",
    "acoustic": r"acoustic.*|1239574236",
    "sighting": r"birdring|naturalmark|(re)?sighting|visual|397|2365682",
    "known": r"known|user",
    "other": r"other",
}
# SMRU writes classes A, B and Z as numbers; aniMotum and others put the sensor in the class column.
_CLASS_SYNONYMS = {"-1": "A", "-2": "B", "-3": "Z", "-9": "Z"}
_SENSOR_CLASSES = {"G": "gps", "F": "fastloc", "DP": "known"}
_MOST_SATELLITES = 40


class Grades(NamedTuple):
    sensor: Integers  # Places in SENSORS.
    argos_class: Integers  # Places in CLASS_LABELS.
    satellites: Floats  # The counts that Fastloc rows give in place of a class.
    foreign: Flags  # The row names a sensor that truepath does not know.
    headers: list[str]  # The columns that name sensors.
    class_header: str | None


def by_sensor(table: Table) -> list[Table]:
    """The table or, where each row has columns for an Argos and a GPS position, a table for each."""
    owner = {header: names.sensor_in(header) for header in table.columns}
    lons = {owner[header]: header for header in reversed(table.recognised("lon"))}
    if table.options.lon or table.options.x or set(lons) != {"argos", "gps"}:
        return [table]
    argos, gps = (cells.filled(table.columns[lons[sensor]]) for sensor in ("argos", "gps"))
    # A row with neither position goes with one of them, so that it is counted.
    chosen = {"argos": argos | (~gps & argos.any()), "gps": gps | ~argos.any()}
    parts = []
    for sensor, rows in chosen.items():
        columns = {h: column.filter(rows) for h, column in table.columns.items() if owner[h] in ("", sensor)}
        part = replace(table, columns=columns, lines=table.lines[rows])
        parts.append(part.naming(sensor=table.options.sensor or sensor))
    return [part for part in parts if len(part)]


def row_grades(table: Table, timed: Flags) -> Grades:
    """What the labels say. `completed` adds the weaker evidence."""
    given = SENSORS.index(table.options.given_sensor)
    sensor: Integers = np.full(len(table), given, np.int8)
    foreign, headers = np.zeros(len(table), bool), []
    for candidate in [] if given else table.candidates("sensor"):
        labels = cells.labels(table.columns[candidate])
        stated = labels.each(_sensor, np.int8)
        # A column such as `type` is one of sensors only if it names some.
        if stated[stated != OTHER].any() or table.options.sensor or names.key(candidate).startswith("sensor"):
            sensor = np.where(sensor == UNKNOWN, stated, sensor)
            foreign |= timed & (stated == UNKNOWN) & labels.each(_is_a_name, bool)
            headers.append(candidate)
    if (header := _class_header(table, sensor)) is None:
        return Grades(sensor, np.zeros_like(sensor), np.full(len(table), np.nan), foreign, headers, None)
    labels = cells.labels(table.columns[header])
    labels = labels._replace(values=[_spelt_plainly(label) for label in labels.values])
    argos_class = labels.each(lambda c: CLASS_LABELS.index(c) if c in CLASS_LABELS[:-1] else 0, np.int8)
    count = labels.each(lambda label: int(label) if re.fullmatch("[0-9]{1,2}", label) else np.nan, float)
    by_class = labels.each(_sensor_of_class, np.int8)
    relayed = (sensor == ARGOS) & (by_class == GPS) & (not table.options.sensor)  # GPS, sent through Argos
    sensor = np.where((sensor == UNKNOWN) | relayed, by_class, sensor)
    odd = labels.each(lambda label: label not in CLASS_LABELS, bool)
    if (unknown := timed & odd & ((sensor == ARGOS) | (sensor == UNKNOWN) & ~foreign)).any():
        problem = (
            "is not a location class. The classes are 3, 2, 1, 0, A, B and Z, and G for GPS. "
            "Correct the cell, or name another column with --argos-class."
        )
        raise InputError(table.fault(int(unknown.argmax()), header, problem))
    satellite_fix = np.isin(sensor, (GPS, FASTLOC))
    argos_class = np.select([satellite_fix, sensor == ARGOS], [CLASS_LABELS.index("G"), argos_class], 0)
    satellites = np.where(satellite_fix & (count >= 4), count, np.nan)
    return Grades(sensor, argos_class, satellites, foreign, headers, header)


def completed(table: Table, grades: Grades, has_ellipse: Flags, like_gps: Flags) -> Integers:
    """Each row's sensor, with those that no label names told by their kind of error, or by the format."""
    sensor = np.where((grades.sensor == UNKNOWN) & has_ellipse, ARGOS, grades.sensor)
    unnamed = not sensor.any()
    if unnamed and "sensor" in table.facts:
        sensor[~grades.foreign] = SENSORS.index(table.facts["sensor"])
    # SMRU gives Argos rows an HDOP too, and then it is no sign of GPS.
    if like_gps.any() and not (like_gps & (sensor == ARGOS)).any():
        sensor[(sensor == UNKNOWN) & (like_gps | unnamed & ~grades.foreign)] = GPS
    sensor[(sensor == UNKNOWN) & grades.foreign] = OTHER
    return sensor


def _sensor(label: str) -> int:
    key = names.key(label)
    return SENSORS.index(next((name for name, keys in _SENSOR_LABELS.items() if re.fullmatch(keys, key)), ""))


def _is_a_name(label: str) -> bool:
    return not cells.is_missing(label) and label.lower() != "unknown"


def _spelt_plainly(label: str) -> str:
    if cells.is_missing(label):
        return ""
    label = re.sub(r"^(LC|L|CLASS)[ _]?(?=[0-3ABZG]$)|^'|[.,]0*$", "", label.upper().replace("−", "-"))
    return _CLASS_SYNONYMS.get(label, label)


def _sensor_of_class(label: str) -> int:
    if label in CLASS_LABELS[1:-1]:
        return ARGOS
    if re.fullmatch("[0-9]{1,2}", label) and 4 <= int(label) <= _MOST_SATELLITES:
        return FASTLOC
    return _sensor(_SENSOR_CLASSES.get(label, label))


def _class_header(table: Table, sensor: Integers) -> str | None:
    """The column of classes. One with a vague name counts only if its labels show it."""
    for header in table.candidates("argos_class") + table.recognised("quality"):
        column = table.columns[header]
        if not cells.has_values(column):
            continue
        found = {_spelt_plainly(label) for label in cells.labels(column).values} - {""}
        vague = names.key(header) == "class" or "quality" in names.roles(header)
        if table.options.argos_class or not vague:
            return header
        if names.key(header) == "class":
            shown = bool(found & set(CLASS_LABELS))
        else:
            # GPS loggers grade their fixes 0 to 3 too, but only Argos mixes those with letters.
            shown = bool(found & {"A", "B", "Z"} and found & set("0123") and "C" not in found)
        if shown or np.isin(sensor, (ARGOS, FASTLOC)).any():
            return header
    return None
