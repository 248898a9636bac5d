"""Range-resident movement: the Ornstein–Uhlenbeck process, and OUF, which adds a persistent velocity.

With position x measured from the centre, a = 1/tau_position and b = 1/tau_velocity:

    ou:   dx = −a x dt + σ √(2a) dW
    ouf:  dx = (w − a x) dt   and   dw = −b w dt + σ √(2ab(a + b)) dW

OUF (Fleming et al. 2014, American Naturalist 183: E154) is usually written for the velocity w − a x. Taking
w as the second state makes the transition triangular.
"""

import numpy as np
from numpy.typing import ArrayLike

from truepath.arrays import Floats
from truepath.models.base import Parameter, RangeModel

TAU_POSITION = Parameter("tau_position", "timescale", time_power=1)
TAU_VELOCITY = Parameter("tau_velocity", "timescale", time_power=1)

# After this many timescales all is forgotten, to rounding. Stopping there keeps the retention above zero,
# and the smoother divides by it.
_FORGOTTEN = 46.0


class OrnsteinUhlenbeck(RangeModel):
    name = "ou"
    shape_parameters = (TAU_POSITION,)

    def step(self, interval: Floats, *shape: Floats) -> tuple[ArrayLike, ...]:
        (tau_position,) = shape
        elapsed = np.minimum(interval / tau_position, _FORGOTTEN)
        return 0.0, 1.0, -np.expm1(-2 * elapsed), 0.0, 0.0, np.exp(-elapsed)

    def velocity_variance(self, *shape: Floats) -> float:
        return 0.0

    def velocity_covariance(self, *shape: Floats) -> float:
        return 0.0


class OrnsteinUhlenbeckForaging(RangeModel):
    name = "ouf"
    shape_parameters = (TAU_POSITION, TAU_VELOCITY)
    ordered = True

    def step(self, interval: Floats, *shape: Floats) -> tuple[ArrayLike, ...]:
        a, b = _rates(*shape)
        interval = np.minimum(interval, _FORGOTTEN / a)
        slow, fast = a * interval, b * interval
        total, product = slow + fast, slow * fast
        retention, excess = np.exp(-slow), np.maximum(fast - slow, 1e-300)
        lost = -np.expm1(-excess)
        reach = retention * lost / excess  # the drift, over the interval
        closed = -np.expm1(-2 * slow) - slow * reach * (2 * retention + total * reach)
        # Over a short interval that difference cancels, so its Taylor series is used.
        cubic = 1 / 3 - product / 15 + total * (product / 18 - 1 / 4 + total * (7 / 60 - total / 24))
        q_pp = np.where(total < 0.005, 2 * product * total * cubic, closed)
        q_pv = b * slow * total * reach**2 + a * q_pp
        q_vv = -np.expm1(-2 * fast) * (a * (a + b))
        return reach * interval, retention * (1 - lost), q_pp, q_pv, q_vv, retention

    def velocity_variance(self, *shape: Floats) -> Floats:
        a, b = _rates(*shape)
        return a * (a + b)

    def velocity_covariance(self, *shape: Floats) -> Floats:
        return _rates(*shape)[0]


def _rates(*timescales: Floats) -> tuple[Floats, Floats]:
    """The slower and the faster. The law of the path is the same if the timescales change places."""
    first, second = timescales
    return 1 / np.maximum(first, second), 1 / np.minimum(first, second)
