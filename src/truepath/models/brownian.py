"""Brownian motion: dp = σ dW. The animal has no velocity, and its steps are independent."""

from numpy.typing import ArrayLike

from truepath.arrays import Floats
from truepath.models.base import Model, Parameter


class Brownian(Model):
    name = "brownian"
    sigma = Parameter("sigma", "scale", length_power=1, time_power=-0.5)

    def step(self, interval: Floats, *shape: Floats) -> tuple[ArrayLike, ...]:
        return 0.0, 1.0, interval, 0.0, 0.0

    def velocity_variance(self, *shape: Floats) -> float:
        return 0.0
