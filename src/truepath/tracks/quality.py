"""What each fix says about its error, as arrays."""

from enum import IntEnum
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from truepath.arrays import Flags, Floats, Integers


class Sensor(IntEnum):
    UNKNOWN = -1
    ARGOS = 0
    GPS = 1
    FASTLOC = 2
    LIGHT = 3
    KNOWN = 4
    VHF = 5
    ATLAS = 6
    SIGFOX = 7
    ACOUSTIC = 8
    NETWORK = 9  # cell towers or Wi-Fi
    SIGHTING = 10
    OTHER = 11  # named by its file, but not one of these


# Argos classes, from the best to the worst.
CLASSES = ("3", "2", "1", "A", "0", "B", "Z")
NO_CLASS, CLASS_B, CLASS_Z = -1, CLASSES.index("B"), CLASSES.index("Z")

_SENSORS = tuple(sensor.name.lower() for sensor in Sensor if sensor >= 0)


class Quality(NamedTuple):
    sensor: Integers
    grade: Integers  # an index into CLASSES, or NO_CLASS
    semi_major: Floats  # NaN where a fix does not say, here and below
    semi_minor: Floats
    orientation: Floats
    hdop: Floats
    satellites: Floats
    sd_east: Floats
    sd_north: Floats

    @classmethod
    def of(cls, fixes: pd.DataFrame) -> Self | None:
        """None where the table says nothing at all."""
        present = {"sensor", "class", *cls._fields[2:]}.intersection(fixes.columns)
        if not present:
            return None

        def codes(name: str, labels: tuple[str, ...]) -> Integers:
            if name not in present:
                return np.full(len(fixes), -1)
            rows, found = pd.factorize(fixes[name])
            return np.array([*(labels.index(label) if label in labels else -1 for label in found), -1])[rows]

        blank = np.broadcast_to(np.nan, len(fixes))
        numbers = [
            fixes[name].to_numpy(float, na_value=np.nan) if name in present else blank
            for name in cls._fields[2:]
        ]
        return cls(codes("sensor", _SENSORS), codes("class", CLASSES), *numbers)

    def take(self, rows: Integers | Flags | slice) -> Self:
        columns: list[Any] = [column[rows] for column in self]
        return type(self)(*columns)

    @property
    def has_ellipse(self) -> Flags:
        finite = np.isfinite(self.semi_major) & np.isfinite(self.semi_minor) & np.isfinite(self.orientation)
        return finite & (self.semi_major > 0) & (self.semi_minor > 0)

    def sensors(self) -> Integers:
        """Each fix's sensor. One that does not say is taken to be like most of the others."""
        named = self.sensor[(self.sensor >= 0) & (self.sensor != Sensor.KNOWN)]
        return np.where(self.sensor >= 0, self.sensor, np.bincount(named).argmax() if len(named) else -1)
