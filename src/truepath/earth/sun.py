"""The sun's height, by the Astronomical Almanac's short formulas, which hold to 0.01° from 1950 to 2050."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from truepath.arrays import Floats

# The height of the sun's centre as its upper edge rises or sets, with refraction.
HORIZON = -0.833

_J2000 = np.datetime64("2000-01-01T12:00")


def sun_height(stamps: NDArray[Any], lon: Floats, lat: Floats) -> Floats:
    """Degrees above the horizon, at times in UTC."""
    days = (stamps - _J2000) / np.timedelta64(1, "D")
    anomaly = np.radians(357.529 + 0.98560028 * days)
    ecliptic = np.radians(280.459 + 0.98564736 * days + 1.915 * np.sin(anomaly) + 0.020 * np.sin(2 * anomaly))
    tilt = np.radians(23.439 - 3.6e-7 * days)
    ascension = np.arctan2(np.cos(tilt) * np.sin(ecliptic), np.cos(ecliptic))
    declination = np.arcsin(np.sin(tilt) * np.sin(ecliptic))
    hour_angle = np.radians(280.46061837 + 360.98564736629 * days + lon) - ascension
    north = np.radians(lat)
    sine = np.sin(north) * np.sin(declination) + np.cos(north) * np.cos(declination) * np.cos(hour_angle)
    return np.asarray(np.degrees(np.arcsin(sine.clip(-1, 1))))
