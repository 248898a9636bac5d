"""The centre and the 95% ellipse of a mixture of Gaussians.

A mixture is an array of rows (x, y, xx, xy, yy) with a weight for each. The centre is the geometric
median, which has the least expected distance from the animal. Unlike the mean, it stays on the rock
where a seal most likely lies, and is not dragged out to sea by the chance that it left.
"""

import math

import numpy as np

from truepath.arrays import Floats, Points
from truepath.compiling import compiled, inlined
from truepath.kalman.matrices import ZERO, Matrix, add, determinant, dot, inverse, outer, times

_ITERATIONS = 8


@inlined
def geometric_median(mixture: Floats, weights: Floats) -> complex:
    """Weiszfeld's iteration from the mean. A Gaussian pulls as if it lay a little beyond its own SD."""
    centre = 0j
    for iteration in range(_ITERATIONS):
        pull, total = 0j, 0.0
        for j in range(len(weights)):
            offset = complex(mixture[j, 0], mixture[j, 1]) - centre
            distance = math.sqrt(dot(offset, offset) + 1.27 * (mixture[j, 2] + mixture[j, 4]) + 1e-300)
            weight = weights[j] / distance if iteration else weights[j]
            pull, total = pull + weight * offset, total + weight
        centre += pull * (1 / total)
    return centre


@inlined
def scatter(mixture: Floats, j: int, centre: complex) -> Matrix:
    """Row j's second moment about a point."""
    offset = complex(mixture[j, 0], mixture[j, 1]) - centre
    return add((mixture[j, 2], mixture[j, 3], mixture[j, 3], mixture[j, 4]), 1.0, outer(offset, offset))


@compiled
def regions(mixtures: Floats, weights: Floats, centres: Points, planar: bool) -> tuple[Floats, Floats]:
    """About each centre: the covariance, and the ellipse that holds 95%, each as rows xx, xy, yy."""
    covariances, ellipses = np.empty((3, len(centres))), np.empty((3, len(centres)))
    sizes = np.empty(mixtures.shape[1])
    for i in range(len(centres)):
        mixture, covariance, shape = mixtures[i], ZERO, ZERO
        for j in range(len(sizes)):
            moment = scatter(mixture, j, centres[i])
            covariance = add(covariance, weights[i, j], moment)
            shape = add(shape, weights[i, j] / math.sqrt(moment[0] + moment[3] + 1e-300), moment)
        if not (planar and determinant(shape) > 0.0):
            shape = (1.0, 0.0, 0.0, 1.0)
        precision = inverse(shape)
        for j in range(len(sizes)):
            relative = times(precision, scatter(mixture, j, centres[i]))
            sizes[j] = (relative[0] + relative[3] if planar else 2 * relative[0]) + 1e-300
        reach = _reach(sizes, weights[i], planar)
        for row, entry in enumerate((0, 1, 3)):
            covariances[row, i], ellipses[row, i] = covariance[entry], reach * shape[entry]
    return covariances, ellipses


@inlined
def _reach(sizes: Floats, weights: Floats, planar: bool) -> float:
    """The squared radius that leaves 5% outside, by Newton's method on the logarithm of what is left."""
    square = 0.0 if planar else 1e-3 * sizes.min()
    for _ in range(50):
        outside, slope = 0.0, 0.0
        for j in range(len(sizes)):
            x = square / sizes[j]
            falling = weights[j] * math.exp(-x)
            outside += falling if planar else weights[j] * math.erfc(math.sqrt(x))
            slope += falling / (sizes[j] if planar else sizes[j] * math.sqrt(math.pi * x))
        step = math.log(outside / 0.05) * outside / slope
        square += step
        if step < 1e-3 * square:
            break
    return square
