"""The adaptive model's parameters as unbounded numbers, and normal laws on them."""

from enum import IntEnum, auto
from typing import NamedTuple

import numpy as np

from truepath.arrays import Floats, Integers


class Column(IntEnum):
    """Logarithms or log odds. Rates are per usual interval. A slope runs from the middle level to the top."""

    SLOW = 0
    MIDDLE = auto()
    FAST = auto()
    TILT = auto()
    BULGE = auto()
    SWITCHING = auto()
    SKIPPING = auto()
    DIRECTED = auto()
    DIRECTED_SLOPE = auto()
    FORGETTING = auto()
    FORGETTING_SLOPE = auto()
    PULL = auto()
    PULL_SLOPE = auto()
    FOLLOW = auto()
    FOLLOW_SLOPE = auto()
    SETTLING = auto()
    HOMING = auto()
    WANDER = auto()
    REST = auto()
    DAY_COS = auto()
    DAY_SIN = auto()
    HALF_DAY_COS = auto()
    HALF_DAY_SIN = auto()
    SILENCE = auto()
    GOOD_FIXES = auto()
    SLEEPING = auto()
    TAU = auto()
    TAILS = auto()
    STATED_SCALE = auto()
    COPYING = auto()
    WILD = auto()
    DRIFT = auto()
    DRIFT_RATE = auto()


class Prior(NamedTuple):
    """Independent normal laws. A parameter whose SD is zero is held at its mean."""

    mean: Floats
    sd: Floats

    @property
    def free(self) -> Integers:
        return np.flatnonzero(self.sd)

    def log_density(self, values: Floats) -> Floats:
        free = self.free
        return np.asarray(-0.5 * (((values - self.mean)[..., free] / self.sd[free]) ** 2).sum(axis=-1))


def logistic(odds: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-odds)))
