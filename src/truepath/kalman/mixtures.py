"""How far out the 95% region of an even mixture of Gaussians lies."""

import math
from statistics import NormalDist

import numpy as np

from truepath.arrays import Floats
from truepath.kalman.compiling import compiled, inlined


def squares_holding(share: float, means: Floats, variances: Floats) -> Floats:
    """For each row, the squared distance within which this share of the mixture lies.

    A row holds the mean, or the variance, of the squared distance under each of the mixture's components.
    """
    return _solve(NormalDist().inv_cdf(share), means, variances)


@compiled
def _solve(deviate: float, means: Floats, variances: Floats) -> Floats:
    found, (middles, widths) = np.empty(len(means)), np.empty((2, means.shape[1]))
    for row in range(len(means)):
        for j in range(len(middles)):
            middles[j], widths[j] = _cube_root_law(means[row, j], variances[row, j])
        found[row] = _quantile(middles, widths, deviate) ** 3
    return found


@inlined
def _cube_root_law(mean: float, variance: float) -> tuple[float, float]:
    """The cube root of a scaled χ² is nearly normal (Wilson and Hilferty 1931).

    The factor makes its 95% point exact for one and two degrees of freedom.
    """
    per_degree = variance / (2 * mean * mean + 1e-300) + 1e-12
    root = np.cbrt(mean * (1 + 0.0253 * per_degree * math.sqrt(per_degree)) + 1e-100)
    return root * (1 - 2 * per_degree / 9), root * math.sqrt(2 * per_degree / 9)


@inlined
def _quantile(middles: Floats, widths: Floats, deviate: float) -> float:
    """By bisection between the least and the greatest of the components' own, and one Newton step."""
    low, high, allowed = 1e300, 0.0, math.erfc(deviate * math.sqrt(0.5)) * len(middles)
    for j in range(len(middles)):
        own = middles[j] + deviate * widths[j]
        low, high = min(low, own), max(high, own)
    for _ in range(30):
        middle, excess, slope = (low + high) / 2, -allowed, 1e-300
        last = high - low < 3e-3 * high
        for j in range(len(middles)):
            reduced = (middle - middles[j]) / widths[j] * math.sqrt(0.5)
            excess += math.erfc(reduced)
            slope += math.exp(-reduced * reduced) * math.sqrt(2 / math.pi) / widths[j] if last else 0.0
        if last:
            return min(max(middle + excess / slope, low), high)
        low, high = (middle, high) if excess > 0 else (low, middle)
    return (low + high) / 2
