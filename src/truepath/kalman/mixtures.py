"""How far out the 95% region of an even mixture of Gaussians lies."""

import math
from statistics import NormalDist

import numpy as np

from truepath.arrays import Floats
from truepath.kalman.compiling import compiled
from truepath.kalman.lanes import WIDTH
from truepath.kalman.tracing import Traced, exp, in_lanes, lane_array, maximum, traced, where

_BISECTIONS = 26
# erfc to 1.5 in 10⁷, by formula 7.1.26 of Abramowitz and Stegun (1964).
_ERFC_RATE, _ERFC_TERMS = 0.3275911, (1.061405429, -1.453152027, 1.421413741, -0.284496736, 0.254829592)


def squares_holding(share: float, means: Floats, variances: Floats) -> Floats:
    """For each row, the squared distance within which this share of the mixture lies.

    A row holds the mean, or the variance, of the squared distance under each of the mixture's components.
    """
    count, rows = len(means), np.arange(-(-len(means) // WIDTH) * WIDTH).reshape(WIDTH, -1)
    middles, widths = _cube_root_law(*(in_lanes(each[rows % count]) for each in (means, variances)))
    own = middles + NormalDist().inv_cdf(share) * widths
    bounds = np.stack([own.min(axis=1), own.max(axis=1)], axis=1)
    _bisect(middles, math.sqrt(0.5) / widths, 2 * (1 - share) * means.shape[1], bounds, lane_array(1))
    return np.asarray(bounds.mean(axis=1).T.ravel()[:count] ** 3)


def _cube_root_law(mean: Floats, variance: Floats) -> tuple[Floats, Floats]:
    """The cube root of a scaled χ² is nearly normal (Wilson and Hilferty 1931).

    The factor makes its 95% point exact for one and two degrees of freedom.
    """
    per_degree = variance / (2 * mean * mean + 1e-300) + 1e-12
    root = np.cbrt(mean * (1 + 0.0253 * per_degree * np.sqrt(per_degree)) + 1e-100)
    return root * (1 - 2 / 9 * per_degree), root * np.sqrt(2 / 9 * per_degree)


@compiled
def _bisect(middles: Floats, rates: Floats, allowed: float, bounds: Floats, tails: Floats) -> None:
    """Narrow the bounds, which start at the least and the greatest of the components' own quantiles."""
    for row in range(len(bounds)):
        for _ in range(_BISECTIONS):
            for j in range(middles.shape[1]):
                _add_tail(bounds[row], middles[row, j:], rates[row, j:], tails)
            _halve(bounds[row], tails, allowed)


@traced
def _add_tail(bounds: Traced, middle: Traced, rate: Traced, tails: Traced) -> None:
    reduced = (0.5 * (bounds[0] + bounds[1]) - middle[0]) * rate[0]
    near, series = 1 / (1 + _ERFC_RATE * maximum(reduced, -reduced)), 0.0
    for term in _ERFC_TERMS:
        series = (series + term) * near
    tail = series * exp(-reduced * reduced)
    tails[0] += where(reduced > 0.0, tail, 2 - tail)


@traced
def _halve(bounds: Traced, tails: Traced, allowed: Traced) -> None:
    middle, short = 0.5 * (bounds[0] + bounds[1]), tails[0] > allowed
    bounds[:], tails[0] = (where(short, middle, bounds[0]), where(short, bounds[1], middle)), 0.0
