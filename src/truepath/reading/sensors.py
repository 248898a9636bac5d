"""What made each fix, and its Argos class, from the labels that vendors use."""

import re
from typing import NamedTuple

import numpy as np

from truepath.arrays import Flags, Floats, Integers
from truepath.errors import InputError
from truepath.reading import cells, names
from truepath.reading.options import SENSORS
from truepath.reading.table import Table

CLASS_LABELS = ("", "3", "2", "1", "0", "A", "B", "Z", "G")
UNKNOWN, ARGOS, GPS, FASTLOC, LIGHT, KNOWN = range(len(SENSORS))

# The numbers are Movebank's codes for sensor types.
_SENSOR_LABELS = {
    FASTLOC: r".*fast(loc|gps).*",
    GPS: r".*(gps|gnss).*|653",
    ARGOS: r"argos.*|doppler|ptt|82798",
    LIGHT: r"gpe\d?|gls?|light(level|loc)?|.*geoloc.*|3886361",
    KNOWN: r"known|user",
}
# SMRU writes classes A, B and Z as numbers; aniMotum and others put the sensor in the class column.
_CLASS_SYNONYMS = {"-1": "A", "-2": "B", "-3": "Z", "-9": "Z"}
_SENSOR_CLASSES = {"G": GPS, "F": FASTLOC, "DP": KNOWN}
_MOST_SATELLITES = 40


class Grades(NamedTuple):
    sensor: Integers  # Places in SENSORS.
    argos_class: Integers  # Places in CLASS_LABELS.
    satellites: Floats  # The counts that Fastloc rows give in place of a class.
    class_header: str | None


def row_grades(table: Table, timed: Flags) -> Grades:
    sensor = np.zeros(len(table), np.int64)
    for candidate in table.candidates("sensor"):
        stated = cells.labels(table.columns[candidate]).each(_sensor, np.int64)
        sensor = np.where(sensor == UNKNOWN, stated, sensor)
    header, usual = _class_header(table, sensor), SENSORS.index(table.options.usual_sensor)
    if header is None:
        sensor[sensor == UNKNOWN] = usual
        return Grades(sensor, np.zeros_like(sensor), np.full(len(table), np.nan), None)
    labels = cells.labels(table.columns[header])
    labels = labels._replace(values=[_spelt_plainly(label) for label in labels.values])
    argos_class = labels.each(
        lambda label: CLASS_LABELS.index(label) if label in CLASS_LABELS else 0, np.int64
    )
    count = labels.each(lambda label: int(label) if re.fullmatch("[0-9]{1,2}", label) else np.nan, float)
    sensor = np.where(sensor == UNKNOWN, labels.each(_sensor_of_class, np.int64), sensor)
    sensor[sensor == UNKNOWN] = usual
    foreign = labels.each(lambda label: label != "" and label not in CLASS_LABELS, bool)
    if (unknown := timed & foreign & np.isin(sensor, (UNKNOWN, ARGOS))).any():
        problem = (
            "is not a location class. The classes are 3, 2, 1, 0, A, B and Z, and G for GPS. "
            "Correct the cell, or name another column with --argos-class."
        )
        raise InputError(table.fault(int(unknown.argmax()), header, problem))
    satellite_fix = np.isin(sensor, (GPS, FASTLOC))
    argos_class = np.select([satellite_fix, sensor == ARGOS], [CLASS_LABELS.index("G"), argos_class], 0)
    return Grades(sensor, argos_class, np.where(satellite_fix & (count >= 4), count, np.nan), header)


def _sensor(label: str) -> int:
    key = names.key(label)
    return next((sensor for sensor, pattern in _SENSOR_LABELS.items() if re.fullmatch(pattern, key)), UNKNOWN)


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
    return _SENSOR_CLASSES.get(label) or _sensor(label)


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
