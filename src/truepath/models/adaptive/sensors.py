"""What each kind of sensor adds to its stated error: a slow part, a lasting part, and rounding."""

from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np

from truepath.arrays import Floats, Integers, Points, running_median
from truepath.models.adaptive import constants
from truepath.tracks import Track
from truepath.tracks.measurements import Measurements, typical
from truepath.tracks.quality import Sensor

_EQUINOX, _YEAR = np.datetime64("2000-03-22"), np.timedelta64(31_556_925, "s")


class SlowErrors(NamedTuple):
    """The errors that many fixes cannot average away. SDs east and north are real and imaginary parts."""

    drift: Points  # of the part that the state follows, at each fix
    memory: float
    is_rounding: bool  # whether that part is the rounding, which then outweighs the sensor's own
    rounding: Points
    lasting: float  # of a part that all the fixes share

    @classmethod
    def of(cls, track: Track, sds: Points, sensors: Integers, interval: float, on_ground: bool) -> Self:
        """`sds` holds each fix's usual error."""
        drift, memory, lasting, rounding = np.zeros_like(sds), interval, 0.0, _rounding(track)
        if on_ground:
            main, table = commonest(sensors), constants.LASTING_ERRORS
            share, most, memory = constants.SLOW_ERRORS.get(main, constants.SLOW_ERRORS[Sensor.GPS])
            drift[:] = np.minimum(share * sds.real, most) * (1 + 1j)
            if main == Sensor.LIGHT:
                drift[:] = share * (constants.SLOW_LONGITUDE * sds.real + 1j * sds.imag)
            drift *= sensors == main
            # The most exact sensor shows up the others' lasting error.
            lasting = min(
                constants.LASTING_SHARE * typical(sds.real),
                *(table.get(each, table[Sensor.GPS]) for each in set(sensors.tolist())),
            )
        if track.rounding > (typical(drift.imag) if drift.any() else 0.0):
            return cls(rounding, constants.ROUNDING_MEMORY * interval, True, rounding, lasting)
        # Too fine for its shape to matter.
        return cls(drift, memory, False, np.abs(rounding) * (1 + 1j) / np.sqrt(2), lasting)

    def take(self, rows: Integers | slice) -> Self:
        return self._replace(drift=self.drift[rows], rounding=self.rounding[rows])


def commonest(sensors: Integers) -> Sensor:
    return Sensor(int(np.bincount(sensors + 1).argmax()) - 1)


def with_weak_hdop(stated: Measurements, track: Track) -> Measurements:
    quality = track.quality
    if quality is None or not (by_hdop := stated.scaled & (quality.hdop > 0) & ~(quality.sd_east > 0)).any():
        return stated
    relative = np.where(by_hdop, stated.major / typical(stated.major[by_hdop]), 1.0)
    factor = relative ** (constants.HDOP_POWER - 1)
    return replace(stated, major=stated.major * factor, minor=stated.minor * factor)


def with_light_errors(stated: Measurements, track: Track, sensors: Integers) -> Measurements:
    """For light-level fixes that state no error. Near an equinox, day length says little of latitude.

    Shading comes and goes too, so an error also follows the scatter of the fixes around it.
    """
    if track.quality is None or not track.clock.calendar or not (light := sensors == Sensor.LIGHT).any():
        return stated
    silent = light & ~track.quality.has_ellipse & ~(track.quality.sd_north > 0)
    declination = np.sin(2 * np.pi * ((track.stamps - _EQUINOX) / _YEAR))
    usual = np.array([stated.major, stated.minor / np.hypot(declination, constants.LEAST_DECLINATION)])
    # The median size of a second difference of white noise is 1.65 SDs.
    kinks = np.pad(np.diff(stated.position, 2), 1, "edge") / track.turn
    scatter = running_median(np.abs([kinks.real, kinks.imag]), constants.LIGHT_NEIGHBOURS) / 1.65
    found = np.maximum(usual, scatter / constants.LIGHT_SCATTER)
    east, north = np.where(silent, found, [stated.major, stated.minor])
    return replace(stated, major=east, minor=north)


def _rounding(track: Track) -> Points:
    """A degree of longitude shrinks towards the poles."""
    width: Floats = np.ones(len(track.time))
    if "lon" in track.frame.names and track.rounding > 0.1:
        width = np.cos(np.radians(track.frame.from_plane(track.time, track.position)[1]))
    return np.asarray(track.rounding * (width + 1j))
