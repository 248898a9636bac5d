"""When what looks like error is more likely movement, going by what sensors and animals can do.

Between fixes far apart, an animal's moves about its home are as unrelated as errors are, and a trip that
holds one fix looks like an outlier. No likelihood can tell them apart, but their size in metres can.
"""

import math

import numpy as np

from truepath.tracks.measurements import typical
from truepath.tracks.quality import Sensor
from truepath.tracks.sensors.stated import USUAL_SD, StatedErrors

# Hours between fixes in which an animal can wander a little, and in which it can go out and come back.
_TIME_TO_ROAM, _TIME_FOR_A_TRIP = 5 / 60, 2.5
# Error is doubted beyond this multiple of the usual one, if it is also this share of the movement.
_WORST_ERROR, _MUCH_OF_THE_MOVEMENT = 3.0, 0.3
# Metres. With no sensor named: the usual error, and the scatter beyond which fixes may be from light levels.
_UNTOLD_ERROR, _WIDEST_HOME = USUAL_SD[Sensor.UNKNOWN], 10_000.0
# A trip is this many times the distance between the fixes on either side, at most this many metres an hour.
_THERE_AND_BACK, _CRUISING_SPEED = 10, 10_000
# Outliers are rarer than this among fixes that are good to these metres.
_MANY_TRIPS, _PRECISE = 0.02, 50.0


def hides_movement(errors: StatedErrors, tau: float) -> bool:
    """Whether an error of this scale is too large to believe, and would swallow the movement."""
    stated = errors.measurements
    if not errors.on_ground or stated.typical_interval < _TIME_TO_ROAM:
        return False
    error = tau * typical(stated.minor[stated.scaled])
    if math.isfinite(errors.usual_tau):
        return tau > _WORST_ERROR * errors.usual_tau and error > _MUCH_OF_THE_MOVEMENT * stated.typical_step
    # An unknown sensor may err by anything, so only an error that leaves no range at all is doubted.
    centre = complex(np.median(stated.position.real), np.median(stated.position.imag))
    whole_range = error > _MUCH_OF_THE_MOVEMENT * typical(np.abs(stated.position - centre))
    sparse = stated.typical_interval >= _TIME_FOR_A_TRIP
    return sparse and whole_range and _WORST_ERROR * _UNTOLD_ERROR < error < _WIDEST_HOME


def believable_tau(errors: StatedErrors) -> float:
    stated = errors.measurements
    untold = _UNTOLD_ERROR / typical(stated.minor[stated.scaled])
    return errors.usual_tau if math.isfinite(errors.usual_tau) else untold


def makes_trips(errors: StatedErrors) -> bool:
    """Whether many precise fixes stand alone, far out but within reach, between two at one place."""
    stated = errors.measurements
    precise = stated.scaled.all() and believable_tau(errors) * typical(stated.minor) < _PRECISE
    if not (errors.on_ground and precise):
        return False
    steps, hours = np.abs(np.diff(stated.position)), stated.intervals
    possible = (hours >= _TIME_FOR_A_TRIP) & (steps < _CRUISING_SPEED * hours)
    across = np.maximum(np.abs(stated.position[2:] - stated.position[:-2]), _PRECISE)
    trips = possible[1:] & possible[:-1] & (np.minimum(steps[1:], steps[:-1]) > _THERE_AND_BACK * across)
    return bool(trips.mean() >= _MANY_TRIPS)
