"""The continuous-time correlated random walk: dv = −β v dt + σ dW and dp = v dt.

Velocity is forgotten over a time 1/β (Johnson et al. 2008, Ecology 89: 1208). With x = β·interval and
u = 1 − e⁻ˣ, the position's variance is (x − u − u²/2) / β³. For small x that difference cancels, so
it is summed as what it equals: u³/3 + u⁴/4 + u⁵/5 + …
"""

import numpy as np
from numpy.typing import ArrayLike

from truepath.arrays import Floats
from truepath.models.base import Model, Parameter


class ContinuousCorrelatedWalk(Model):
    name = "ctcrw"
    sigma = Parameter("sigma", "scale", length_power=1, time_power=-1.5)
    shape_parameters = (Parameter("beta", "rate", time_power=-1),)

    def step(self, interval: Floats, *shape: Floats) -> tuple[ArrayLike, ...]:
        (beta,) = shape
        memory = 1 / beta
        x = beta * interval
        u = -np.expm1(-x)
        square = u * u
        q_pp = x - u - 0.5 * square
        if (small := u < 0.005).any():
            series = square * u * (1 / 3 + u * (1 / 4 + u * (1 / 5 + u * (1 / 6 + u * (1 / 7)))))
            q_pp = np.where(small, series, q_pp)
        return u * memory, 1 - u, q_pp * memory**3, square * (0.5 * memory**2), (u - 0.5 * square) * memory

    def velocity_variance(self, *shape: Floats) -> Floats:
        (beta,) = shape
        return 0.5 / beta
