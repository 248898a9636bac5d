"""The 95% ellipse of a mixture of Gaussians, given as rows (x, y, xx, xy, yy) with a weight for each."""

import math

import numpy as np

from truepath.arrays import Floats, Points
from truepath.kalman.compiling import compiled, inlined
from truepath.kalman.matrices import ZERO, Matrix, add, determinant, inverse, outer, times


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
