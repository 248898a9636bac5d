"""The correlated random walk in even steps: p′ = p + v and v′ = γ v + ε, with ε ~ N(0, σ²).

Where fixes are missing an interval spans many steps. Its law is built by doubling, since the closed
forms cancel as γ nears 1.
"""

import numpy as np
from numpy.typing import ArrayLike

from truepath.arrays import Floats
from truepath.models.base import Model, Parameter


class CorrelatedWalk(Model):
    name = "crw"
    sigma = Parameter("sigma", "scale", length_power=1)
    shape_parameters = (Parameter("gamma", "fraction"),)
    even_steps = True

    def step(self, interval: Floats, *shape: Floats) -> tuple[ArrayLike, ...]:
        (gamma,) = shape
        count = interval.astype(np.int64)
        odd = (count & 1).astype(float)
        total: tuple[Floats, ...] = (odd, np.where(odd, gamma, 1.0), 0 * odd, 0 * odd, odd)
        one = np.ones_like(gamma)
        span: tuple[Floats, ...] = (one, gamma, 0 * one, 0 * one, one)
        for bit in range(1, int(count.max(initial=0)).bit_length()):
            span = _then(span, span)
            wanted = (count >> bit) & 1
            total = tuple(np.where(wanted, *pair) for pair in zip(_then(total, span), total, strict=True))
        return total

    def velocity_variance(self, *shape: Floats) -> Floats:
        (gamma,) = shape
        # On a straight track gamma can round to 1, where there is no stationary law.
        with np.errstate(divide="ignore"):
            return np.asarray(1 / (1 - np.square(gamma)))


def _then(first: tuple[Floats, ...], second: tuple[Floats, ...]) -> tuple[Floats, ...]:
    drift, decay, q_pp, q_pv, q_vv = first
    a, b, r_pp, r_pv, r_vv = second
    carried = q_pv + a * q_vv
    return (
        drift + a * decay,
        b * decay,
        q_pp + a * (q_pv + carried) + r_pp,
        b * carried + r_pv,
        b * b * q_vv + r_vv,
    )
