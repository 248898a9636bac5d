"""The best point and the 95% ellipse of an even mixture of Gaussians, given as rows (x, y, xx, xy, yy)."""

import math

import numpy as np

from truepath.arrays import Floats, Points
from truepath.kalman.compiling import compiled, inlined
from truepath.kalman.matrices import ZERO, Matrix, add, apply, determinant, dot, inverse, outer, times


@compiled
def summarise(mixtures: Floats, planar: bool, power: float, shared: float) -> tuple[Points, Floats, Floats]:
    """Each mixture's best point, and about it the covariance and the ellipse, as rows xx, xy, yy."""
    count, size = mixtures.shape[:2]
    centres, covariances, ellipses = (
        np.empty(count, np.complex128),
        np.empty((3, count)),
        np.empty((3, count)),
    )
    middles, widths = np.empty(size), np.empty(size)
    for i in range(count):
        mixture, covariance, shape = mixtures[i], ZERO, ZERO
        if not planar:
            mixture[:, 1], mixture[:, 3:] = 0.0, 0.0
        centres[i] = centre = _best_point(mixture, power)
        mixture[:, 2] += shared**2
        mixture[:, 4] += shared**2 * planar
        for j in range(size):
            offset, own = _component(mixture, j, centre)
            moment = add(own, 1.0, outer(offset, offset))
            covariance = add(covariance, 1 / size, moment)
            shape = add(shape, 1 / math.sqrt(moment[0] + moment[3] + 1e-300), moment)
        if not (planar and determinant(shape) > 0.0):
            shape = (1.0, 0.0, 0.0, 1.0)
        precision = inverse(shape)
        for j in range(size):
            offset, own = _component(mixture, j, centre)
            relative, pull = times(precision, own), apply(precision, offset)
            square = times(relative, relative)
            mean = abs(relative[0] + relative[3] + dot(offset, pull)) + 1e-100
            variance = abs(2 * (square[0] + square[3]) + 4 * dot(pull, apply(own, pull)))
            share, root = variance / (9 * mean * mean) + 1e-12, mean ** (1 / 3)
            middles[j], widths[j] = root * (1 - share), root * math.sqrt(2 * share)
        reach = _quantile(middles, widths) ** 3
        for row, entry in enumerate((0, 1, 3)):
            covariances[row, i], ellipses[row, i] = covariance[entry], reach * shape[entry]
    return centres, covariances, ellipses


@inlined
def _component(mixture: Floats, j: int, centre: complex) -> tuple[complex, Matrix]:
    offset = complex(mixture[j, 0], mixture[j, 1]) - centre
    return offset, (mixture[j, 2], mixture[j, 3], mixture[j, 3], mixture[j, 4])


@inlined
def _best_point(mixture: Floats, power: float) -> complex:
    """By Weiszfeld's iteration from the mean. A Gaussian pulls as if it lay a little beyond its own SD."""
    centre = complex(mixture[0, 0], mixture[0, 1])
    for iteration in range(10):
        pull, weights = 0j, 0.0
        for j in range(len(mixture)):
            offset, own = _component(mixture, j, centre)
            weight = (
                (dot(offset, offset) + 1.27 * abs(own[0] + own[3]) + 1e-100) ** (power / 2 - 1)
                if iteration
                else 1.0
            )
            pull, weights = pull + weight * offset, weights + weight
        centre += pull * (1 / weights)
    return centre


@inlined
def _quantile(middles: Floats, widths: Floats) -> float:
    low, high = 0.0, (middles + 1.2 * widths).max()
    for _ in range(12):
        middle, outside = (low + high) / 2, 0.0
        for j in range(len(middles)):
            outside += math.erfc((middle - middles[j]) / widths[j])
        low, high = (middle, high) if outside > 0.1 * len(middles) else (low, middle)
    return float(low + high) / 2
