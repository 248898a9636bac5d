"""How far out the 95% region of an even mixture of Gaussians lies."""

import math

import numpy as np

from truepath.arrays import Floats
from truepath.kalman.compiling import compiled, inlined

_ONE_SIDED_95 = 1.644854


@compiled
def squares_holding_95(means: Floats, variances: Floats) -> Floats:
    """For each row, from the mean and variance of the squared distance under each of its components."""
    found, (middles, widths) = np.empty(len(means)), np.empty((2, means.shape[1]))
    for row in range(len(means)):
        for j in range(len(middles)):
            middles[j], widths[j] = _cube_root_law(means[row, j], variances[row, j])
        found[row] = _quantile(middles, widths) ** 3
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
def _quantile(middles: Floats, widths: Floats) -> float:
    """By bisection, between the least and the greatest of the components' own."""
    low, high = 1e300, 0.0
    for j in range(len(middles)):
        own = middles[j] + _ONE_SIDED_95 * widths[j]
        low, high = min(low, own), max(high, own)
    for _ in range(30):
        middle, outside = (low + high) / 2, 0.0
        if high - low < 1e-3 * high:
            break
        for j in range(len(middles)):
            outside += math.erfc((middle - middles[j]) / widths[j] * math.sqrt(0.5)) / 2
        low, high = (middle, high) if outside > 0.05 * len(middles) else (low, middle)
    return (low + high) / 2
