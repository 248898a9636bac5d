"""Errors as the fixes state them, by each sensor's convention.

Argos and light-level ellipses are √2 SD. Argos classes alone take the SDs of Vincent et al. 2002
(Marine Mammal Science 18: 156). A GPS fix has the variance (10 m × HDOP)² / 2 on each axis. Fastloc
goes by its satellites, after Wensveen et al. 2015 (Movement Ecology 3: 31).

The errors of GPS and Fastloc fixes are known only up to the factor tau. Other stated errors stand as
they are. Where no fix states an error, tau is the error's SD. Each further sensor that states nothing gets
an SD of its own from the track.
"""

import math
from typing import NamedTuple

import numpy as np

from truepath.arrays import Flags, Floats, Integers
from truepath.earth.bearings import heading
from truepath.tracks import Track
from truepath.tracks.measurements import Measurements, typical
from truepath.tracks.quality import NO_CLASS, Sensor
from truepath.tracks.sensors.scales import error_scales

# East and north, in the order of CLASSES. Z is invalid, and is met only on a track with little else.
CLASS_SD = np.array(
    [(295, 157), (485, 259), (1021, 494), (1244, 762), (3308, 2271), (7214, 4596), (2e4, 2e4)]
)
_FASTLOC_SD = {4: 29.0, 5: 22.0, 6: 15.0, 7: 12.0, 8: 10.0, 9: 9.0}
_UERE = 10.0
# Fewer fixes than this, among others of known error, say nothing of tau and keep their stated errors.
_FEWEST_FOR_TAU = 5
# For a fix that states nothing, among fixes of other sensors.
USUAL_SD = {
    Sensor.UNKNOWN: 30.0,
    Sensor.ARGOS: 3000.0,
    Sensor.GPS: 10.0,
    Sensor.FASTLOC: 25.0,
    Sensor.LIGHT: 1e5,
    Sensor.KNOWN: 30.0,
    Sensor.VHF: 200.0,
    Sensor.ATLAS: 10.0,
    Sensor.SIGFOX: 3000.0,
    Sensor.ACOUSTIC: 100.0,
    Sensor.NETWORK: 1000.0,
    Sensor.SIGHTING: 100.0,
    Sensor.OTHER: 100.0,
}
# The error of these depends on the study, and no convention gives it.
_UNCALIBRATED = [
    *(Sensor.UNKNOWN, Sensor.VHF, Sensor.ATLAS, Sensor.SIGFOX),
    *(Sensor.ACOUSTIC, Sensor.NETWORK, Sensor.SIGHTING, Sensor.OTHER),
]


class StatedErrors(NamedTuple):
    measurements: Measurements
    tau_is_length: bool  # rather than a factor on stated errors
    on_ground: bool  # in metres and hours
    usual_tau: float = math.inf  # where the sensor tells


def stated_errors(track: Track) -> StatedErrors:
    on_ground = track.length_unit == "m" and track.clock.calendar
    if track.quality is None:
        plain = Measurements.of_unknown_error(track.time, track.position, track.axes, track.rounding)
        return StatedErrors(plain, True, on_ground)
    sensor = track.quality.sensors()
    major, minor, bearing = _ellipses(track)
    silent = np.isnan(major)
    mute = np.setdiff1d(sensor[silent], sensor[~silent]) if silent.any() else sensor[:0]
    untold = np.isin(sensor, np.intersect1d(mute, _UNCALIBRATED)) | silent & (sensor == Sensor.UNKNOWN)
    scaled: Flags = (sensor == Sensor.GPS) | (sensor == Sensor.FASTLOC)
    if untold.any() and not scaled.any():
        kinds, counts = np.unique(sensor[untold], return_counts=True)
        scaled = untold & (sensor == kinds[counts.argmax()])
    if not scaled.any() and silent.all():
        # Light-level errors last for weeks, so a track cannot show their size.
        scaled = ~np.isin(sensor, [Sensor.KNOWN, Sensor.LIGHT])
    if scaled.sum() < _FEWEST_FOR_TAU and not scaled.all():
        scaled = np.zeros_like(scaled)
    tau_is_length = bool(silent[scaled].all()) and len(np.unique(sensor[scaled])) == 1
    for kind in np.unique(sensor[silent]):
        theirs = sensor == kind
        stated = np.sqrt(major * minor)[theirs & ~silent]
        usual = np.quantile(stated, 0.75) if len(stated) else USUAL_SD[Sensor(kind)]
        major[theirs & silent] = minor[theirs & silent] = usual
    if (own := untold & ~scaled).any() and track.axes == 2:
        # tau's fixes are one more group, whose scale is left to the fit.
        group = np.where(scaled, 0, -1)
        group[own] = 1 + np.unique(sensor[own], return_inverse=True)[1]
        scales = error_scales(track.time, track.position, track.turn, np.sqrt(major * minor), group)
        major[own], minor[own] = major[own] * scales[group[own]].T
    if tau_is_length:
        major[scaled] = minor[scaled] = 1.0
    floor = np.where(scaled, 0.0, track.rounding)
    direction = track.turn * heading(bearing)
    major, minor = np.maximum(major, floor), np.maximum(minor, floor)
    measurements = Measurements(
        track.time, track.position, major, minor, direction, scaled, track.axes, track.rounding
    )
    return StatedErrors(measurements, tau_is_length, on_ground, _usual_tau(sensor[scaled], minor[scaled]))


def error_sources(track: Track) -> list[str]:
    """What the fixes' errors were taken from, for the account of a fit. It follows `_ellipses`."""
    if (quality := track.quality) is None:
        return ["nothing"]
    sensor = quality.sensors()
    sources = {
        "ellipse": quality.has_ellipse,
        "sd": (quality.sd_east > 0) | (quality.sd_north > 0),
        "class": (sensor == Sensor.ARGOS) & (quality.grade != NO_CLASS),
        "satellites": (sensor == Sensor.FASTLOC) & (quality.satellites > 0),
        "hdop": (sensor == Sensor.GPS) & (quality.hdop > 0),
        "nothing": np.ones(len(sensor), bool),
    }
    return [list(sources)[first] for first in np.unique(np.argmax(list(sources.values()), axis=0))]


def _usual_tau(sensor: Integers, stated: Floats) -> float:
    """What brings the stated errors up to their sensor's usual one."""
    if not len(sensor) or sensor[0] in (Sensor.UNKNOWN, Sensor.OTHER):
        return math.inf
    return max(USUAL_SD[Sensor(int(np.bincount(sensor).argmax()))] / typical(stated), 1.0)


def _ellipses(track: Track) -> tuple[Floats, Floats, Floats]:
    """SDs along and across a bearing. Each later source overrides those before it."""
    quality = track.quality
    assert quality is not None
    sensor = quality.sensors()
    along = np.where((sensor == Sensor.GPS) & (quality.hdop > 0), quality.hdop * _UERE / math.sqrt(2), np.nan)
    counted = (sensor == Sensor.FASTLOC) & (quality.satellites > 0)
    along[counted] = np.interp(quality.satellites[counted], list(_FASTLOC_SD), list(_FASTLOC_SD.values()))
    across, bearing = along.copy(), np.full(len(along), 90.0)

    graded = (sensor == Sensor.ARGOS) & (quality.grade != NO_CLASS)
    along[graded], across[graded] = CLASS_SD[quality.grade[graded]].T

    east, north = (np.where(sd > 0, sd, np.nan) for sd in (quality.sd_east, quality.sd_north))
    own = np.isfinite(np.fmax(east, north))
    along[own], across[own] = np.where(east > 0, east, north)[own], np.where(north > 0, north, east)[own]

    drawn = quality.has_ellipse
    along[drawn] = quality.semi_major[drawn] / math.sqrt(2)
    across[drawn] = quality.semi_minor[drawn] / math.sqrt(2)
    bearing[drawn] = quality.orientation[drawn]
    return along, along.copy() if track.axes == 1 else across, bearing
