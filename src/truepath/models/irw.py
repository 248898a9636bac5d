"""The integrated random walk: dv = σ dW and dp = v dt. Its smoothed path is a cubic spline."""

import math

from numpy.typing import ArrayLike

from truepath.arrays import Floats
from truepath.models.base import Model, Parameter


class IntegratedRandomWalk(Model):
    name = "irw"
    sigma = Parameter("sigma", "scale", length_power=1, time_power=-1.5)

    def step(self, interval: Floats, *shape: Floats) -> tuple[ArrayLike, ...]:
        square = interval * interval
        return interval, 1.0, square * interval * (1 / 3), 0.5 * square, interval

    def velocity_variance(self, *shape: Floats) -> float:
        return math.inf
