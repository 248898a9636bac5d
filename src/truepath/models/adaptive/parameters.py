"""The adaptive model's parameters as unbounded numbers, and priors that take their scale from the track."""

from enum import IntEnum
from typing import NamedTuple, Self

import numpy as np

from truepath.arrays import Floats, Integers, running_median
from truepath.tracks.measurements import Measurements


class Column(IntEnum):
    """A slope is the change from the middle level to the top one."""

    SLOW = 0  # log SD of a step at the lowest level,
    MIDDLE = 1  # halfway up,
    FAST = 2  # and at the top
    TILT = 3  # the log share of time at each level is a parabola with these two coefficients
    BULGE = 4
    SWITCHING = 5  # log changes of level in an interval
    SKIPPING = 6  # logit of how a change's rate falls with each level that it skips
    DIRECTED = 7  # logit of the share of a step's variance that follows the heading
    DIRECTED_SLOPE = 8
    FORGETTING = 9  # log rate at which the heading is forgotten
    FORGETTING_SLOPE = 10
    TAU = 11  # log scale of the errors that are known only up to one
    TAILS = 12  # how often those errors are far wider
    ARGOS_SCALE = 13  # log factor on this tag's Argos errors
    COPYING = 14  # logit of the share of Argos fixes that follow the copying model


_MEAN_AND_SD = {
    Column.SLOW: (0.0, 1.5),
    Column.MIDDLE: (0.0, 1.5),
    Column.FAST: (0.0, 0.7),
    Column.TILT: (0.0, 1.0),
    Column.BULGE: (-1.0, 1.0),
    Column.SWITCHING: (-0.7, 1.5),
    Column.SKIPPING: (-1.5, 1.0),
    Column.DIRECTED: (1.0, 3.5),
    Column.DIRECTED_SLOPE: (1.0, 1.5),
    Column.FORGETTING: (-0.5, 1.5),
    Column.FORGETTING_SLOPE: (0.0, 1.0),
    Column.TAU: (0.0, 1.2),
    Column.TAILS: (-0.7, 0.7),
    Column.ARGOS_SCALE: (0.15, 0.2),
    Column.COPYING: (3.0, 2.0),
}


class Prior(NamedTuple):
    """Independent normal laws. A parameter whose SD is zero is held at its mean."""

    mean: Floats
    sd: Floats

    @classmethod
    def of(cls, stated: Measurements, interval: float, tau_is_length: bool, usual_tau: float) -> Self:
        mean, sd = np.array([_MEAN_AND_SD[column] for column in Column]).T
        spans = np.sqrt(np.maximum(stated.intervals / interval, 0.5))
        steps = np.abs(np.diff(stated.position)) / spans
        moves = steps[steps > 0] if steps.any() else np.array([stated.least_error])
        short, long = np.quantile(moves, [0.1, 0.9], method="lower")
        # The running median follows a real journey, but not a wild fix.
        guide = running_median(stated.table[:2])
        fast = max(0.6 * np.quantile(np.hypot(*np.diff(guide)) / spans, 0.998), 0.5 * long)
        slow = short * (0.3 if stated.scaled.all() else 0.1)
        mean[: Column.FAST + 1] += np.log([slow, np.sqrt(slow * fast), fast])
        if tau_is_length:
            mean[Column.TAU] += np.log(min(short / 2, usual_tau))
        return cls(mean, sd)

    @property
    def free(self) -> Integers:
        return np.flatnonzero(self.sd)

    def holding(self, *columns: Column, at: float | None = None) -> Self:
        mean, sd = self.mean.copy(), self.sd.copy()
        sd[list(columns)] = 0.0
        if at is not None:
            mean[list(columns)] = at
        return type(self)(mean, sd)

    def log_density(self, values: Floats) -> Floats:
        free = self.free
        return np.asarray(-0.5 * (((values - self.mean)[..., free] / self.sd[free]) ** 2).sum(axis=-1))


def logistic(odds: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-odds)))
