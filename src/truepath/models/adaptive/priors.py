"""What is believed of the parameters before the fixes are seen.

Step sizes are centred on the track's own, so that its units do not matter. Errors are centred on what the
sensor usually achieves, in metres, and that is what tells a small range from a large error.
"""

import math

import numpy as np

from truepath.models.adaptive import constants
from truepath.models.adaptive.errors import COPYING, SCALED, Errors
from truepath.models.adaptive.parameters import Column as C
from truepath.models.adaptive.parameters import Prior
from truepath.models.adaptive.screening import Outline
from truepath.tracks.quality import Sensor
from truepath.tracks.sensors.stated import USUAL_SD, StatedErrors

# The mean and SD of each. Steps, tau and the slow error's rate are relative to their usual sizes.
GENERAL = {
    C.SLOW: (0.0, 1.5),
    C.MIDDLE: (0.0, 1.5),
    C.FAST: (0.0, 0.7),
    C.TILT: (0.0, 1.0),
    C.BULGE: (-1.0, 1.0),
    C.SWITCHING: (0.3, 0.6),
    # An animal may stop at once, unless its track shows otherwise. If not, it would coast on into a silence.
    C.SKIPPING: (1.5, 1.0),
    C.DIRECTED: (3.0, 2.5),
    C.DIRECTED_SLOPE: (1.0, 1.5),
    C.FORGETTING: (-0.5, 1.5),
    C.FORGETTING_SLOPE: (0.0, 1.0),
    C.PULL: (-3.0, 2.0),
    C.PULL_SLOPE: (-0.5, 1.5),
    C.FOLLOW: (-4.0, 2.0),
    C.FOLLOW_SLOPE: (0.0, 1.5),
    C.SETTLING: (-2.0, 2.0),
    C.HOMING: (-2.0, 2.0),
    C.WANDER: (-3.0, 1.5),
    C.REST: (0.0, 0.8),
    C.DAY_COS: (0.0, 0.5),
    C.DAY_SIN: (0.0, 0.5),
    C.HALF_DAY_COS: (0.0, 0.3),
    C.HALF_DAY_SIN: (0.0, 0.3),
    C.SILENCE: (-0.3, 0.2),
    C.GOOD_FIXES: (1.1, 0.5),
    C.SLEEPING: (-2.5, 2.0),
    C.TAU: (0.1, 0.65),
    C.TAILS: (-0.7, 0.7),
    C.STATED_SCALE: (0.0, 0.4),
    C.COPYING: (3.0, 2.0),
    C.WILD: (-7.5, 1.5),
    C.DRIFT: (0.0, 0.7),
    C.DRIFT_RATE: (0.0, 0.8),
}
BY_SENSOR = {
    # Quick returns home imitate Argos error, and a trip that ends where it began leaves no trace in a
    # silence. So these follow the GPS of double-tagged animals, which are more often out than resting then.
    Sensor.ARGOS: {
        C.SLOW: (0.5, 0.8),
        C.MIDDLE: (0.0, 1.0),
        C.FAST: (-0.15, 0.5),
        C.TILT: (-0.1, 0.8),
        C.BULGE: (-0.5, 1.0),
        C.SWITCHING: (-0.7, 0.4),
        C.SKIPPING: (-0.3, 1.0),
        C.DIRECTED: (1.3, 1.5),
        C.FORGETTING: (-0.9, 1.0),
        C.PULL: (-4.2, 1.3),
        C.FOLLOW: (-4.7, 1.5),
        C.SETTLING: (-1.8, 1.5),
        C.HOMING: (-1.2, 1.5),
        C.WANDER: (-2.3, 1.0),
        C.SILENCE: (-1.0, 0.0),
        C.SLEEPING: (0.0, 0.0),
        C.REST: (0.0, 0.0),
        C.FORGETTING_SLOPE: (-0.3, 0.0),
        C.FOLLOW_SLOPE: (0.0, 0.0),
        C.PULL_SLOPE: (-0.5, 0.0),
        C.STATED_SCALE: (0.1, 0.4),
        C.DRIFT: (0.0, 0.0),
        C.DRIFT_RATE: (0.0, 0.0),
    },
    # Light shows only stays and long moves. Its slow error lasts too long for a track to say much of it.
    Sensor.LIGHT: {
        C.SLOW: (-2.5, 1.5),
        C.MIDDLE: (-3.5, 1.5),
        C.TILT: (-2.0, 0.5),
        C.BULGE: (3.0, 1.0),
        C.SKIPPING: (2.0, 1.0),
        C.SWITCHING: (-3.0, 0.5),
        C.STATED_SCALE: (-0.2, 0.3),
        C.DRIFT: (0.0, 0.15),
        C.DRIFT_RATE: (0.0, 0.3),
    },
}
# Behaviour is expected to change about once an interval, but not much faster than in this many hours.
_RATES, _QUICKEST_CHANGE = [C.SWITCHING, C.FORGETTING, C.PULL, C.FOLLOW, C.SETTLING, C.HOMING], 1 / 60
# Over longer intervals than this, headings are lost and ranges are crossed in proportion.
_SLOWEST_CHANGE = 1.5
# With no sensor named, the error may be anything.
_UNTOLD_TAU_SD = 1.5
# What an animal does in silences is a habit only if there are this many, of this many usual intervals.
_FEWEST_SILENCES, _LONG_SILENCE = 3, 3.5
# A daily rhythm shows only in fixes this many hours apart or less, over this many hours or more.
_LONGEST_FOR_RHYTHM, _SHORTEST_FOR_RHYTHM = 9.0, 48.0


def usual_tau(told: StatedErrors, least: float) -> float:
    """With no sensor named, half of a short step, up to what an unknown sensor usually errs by."""
    if not told.tau_is_length:
        return 1.0
    if math.isfinite(told.usual_tau):
        return told.usual_tau
    steps = np.abs(np.diff(told.measurements.position))
    short = float(np.quantile(steps[steps > 0], 0.1, method="lower")) if steps.any() else least
    return min(short / 2, USUAL_SD[Sensor.UNKNOWN]) if told.on_ground else short / 2


def prior_for(
    told: StatedErrors, errors: Errors, outline: Outline, interval: float, copying: float | None
) -> Prior:
    """A parameter that no fix informs is held. So is `copying`, if it is given."""
    # Where Argos fixes state nothing, the table does not apply and their scale is tau.
    laws = GENERAL | BY_SENSOR.get(errors.sensor, {}) if not errors.stated.scaled.all() else GENERAL
    mean, sd = np.array([laws[column] for column in C]).T
    mean[: C.FAST + 1] += np.log([outline.slow, math.sqrt(outline.slow * outline.fast), outline.fast])
    mean[C.TAU] += math.log(errors.usual_tau)
    mean[C.DRIFT_RATE] += math.log(interval / errors.slow.memory)
    if told.on_ground:
        mean[_RATES] += math.log(interval / (interval + _QUICKEST_CHANGE))
        mean[[C.FORGETTING, C.PULL]] += math.log(max(interval / _SLOWEST_CHANGE, 1))
    if told.tau_is_length and not math.isfinite(told.usual_tau):
        sd[C.TAU] = _UNTOLD_TAU_SD
    if errors.slow.is_rounding:
        # Its size is known, but how long it lasts depends on the animal's pace.
        sd[C.DRIFT], sd[C.DRIFT_RATE] = 0.0, 1.5
        # Steps that rounding hides are short. Where it hides nearly all, no change of pace can be seen.
        hidden = float(np.mean(np.abs(np.diff(told.measurements.position)) < told.measurements.rounding))
        mean[: C.FAST] += math.log(1.01 - hidden)
        mean[C.BULGE] -= 30 * hidden**8
        sd[[C.TILT, C.BULGE, C.FAST]] *= 1 - hidden**8
    if copying is not None:
        mean[C.COPYING], sd[C.COPYING] = math.log((copying + 1e-300) / (1 - copying + 1e-300)), 0.0

    daily = interval < _LONGEST_FOR_RHYTHM and np.ptp(errors.stated.time) > _SHORTEST_FOR_RHYTHM
    sd[C.DAY_COS : C.SILENCE] *= told.on_ground and daily
    sd[C.SILENCE] *= np.sum(errors.stated.intervals > _LONG_SILENCE * interval) >= _FEWEST_SILENCES
    # One long silence is more likely a fault of the tag than a habit of the animal.
    sd[C.SLEEPING] *= np.sum(errors.stated.intervals > constants.SHORTEST_SLEEP * interval) > 1
    sd[C.REST] *= told.on_ground
    sd[C.GOOD_FIXES] *= np.ptp(errors.goodness) > 0
    sd[[C.DRIFT, C.DRIFT_RATE]] *= errors.slow.drift.any()
    sd[[C.TAU, C.TAILS]] *= (errors.group == SCALED).any()
    sd[C.STATED_SCALE] *= (errors.group != SCALED).any()
    sd[C.COPYING] *= (errors.group == COPYING).any()
    return Prior(mean, sd)
