"""The few readable fixes that no model should see."""

import numpy as np

from truepath.arrays import Floats, Integers
from truepath.tracks.quality import CLASS_Z, Quality, Sensor

REASONS = ("", "Argos class Z", "a better Argos fix has the same time", "it lies beyond the barrier")
KEPT, INVALID, SOLVED_TWICE, BARRED = range(4)
FEWEST_TIMES = 3


def distinct_times(time: Floats) -> int:
    """The distinct ones, among times in order."""
    return min(len(time), 1) + int(np.count_nonzero(time[1:] > time[:-1]))


def reasons_to_leave_out(time: Floats, quality: Quality) -> Integers:
    """An index into `REASONS` for each fix. The reader orders ties by content, so row order has no say."""
    reasons = np.full(len(time), KEPT)
    invalid = quality.grade == CLASS_Z
    if distinct_times(time[~invalid]) >= FEWEST_TIMES:
        reasons[invalid] = INVALID
    # Two Argos fixes at one instant are one satellite pass solved twice, not two looks at the animal.
    argos = np.flatnonzero((quality.sensor == Sensor.ARGOS) & (reasons == KEPT))
    if (np.diff(time[argos]) == 0).any():
        area = np.where(quality.has_ellipse, quality.semi_major * quality.semi_minor, np.inf)
        ranked = argos[np.lexsort((quality.grade[argos] % 256, area[argos], time[argos]))]
        reasons[ranked[1:][np.diff(time[ranked]) == 0]] = SOLVED_TWICE
    return reasons
