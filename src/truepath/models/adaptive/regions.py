"""The best point and the 95% ellipse of an even mixture of Gaussians, given as rows (x, y, xx, xy, yy)."""

import math

import numpy as np

from truepath.arrays import Floats, Points
from truepath.kalman.compiling import compiled, inlined
from truepath.kalman.matrices import ZERO, Matrix, add, apply, determinant, dot, inverse, outer, times
from truepath.kalman.mixtures import squares_holding
from truepath.threads import in_threads

_ROWS_AT_ONCE = 512


def summarise(mixtures: Floats, share: float, planar: bool, lasting: float) -> tuple[Points, Floats, Floats]:
    """Each mixture's best point, its covariance and the ellipse that holds `share`, as rows xx, xy, yy.

    `lasting` is the SD of an error that moves all the components alike.
    """

    def of_rows(first: int) -> tuple[Points, Floats, Floats]:
        rows = mixtures[first : first + _ROWS_AT_ONCE]
        rows = np.ascontiguousarray(rows if planar else rows * [1, 0, 1, 0, 0])
        centres, (covariances, shapes), squares = _moments(rows, planar, lasting)
        return centres, covariances, shapes * squares_holding(share, *squares)

    parts = in_threads(of_rows, range(0, max(len(mixtures), 1), _ROWS_AT_ONCE))
    centres, covariances, ellipses = map(np.hstack, zip(*parts, strict=True))
    return centres, covariances, ellipses


@compiled
def _moments(mixtures: Floats, planar: bool, lasting: float) -> tuple[Points, Floats, Floats]:
    """Also the ellipse's shape, and each component's mean and variance of the squared distance in it."""
    count, size = mixtures.shape[:2]
    centres, spreads = np.empty(count, np.complex128), np.empty((2, 3, count))
    squares, blur = np.empty((2, count, size)), (lasting**2, 0.0, 0.0, lasting**2 * planar)
    for i in range(count):
        mixture, covariance, shape = mixtures[i], ZERO, ZERO
        centres[i] = centre = _best_point(mixture)
        for j in range(size):
            offset, own = _component(mixture, j, centre)
            moment = add(add(own, 1.0, blur), 1.0, outer(offset, offset))
            covariance = add(covariance, 1 / size, moment)
            # One far component must not decide the shape.
            shape = add(shape, 1 / math.sqrt(moment[0] + moment[3] + 1e-300), moment)
        if not (planar and determinant(shape) > 0.0):
            shape = (1.0, 0.0, 0.0, 1.0)
        precision = inverse(shape)
        for j in range(size):
            offset, own = _component(mixture, j, centre)
            own, pull = add(own, 1.0, blur), apply(precision, offset)
            relative = times(precision, own)
            square = times(relative, relative)
            squares[0, i, j] = abs(relative[0] + relative[3] + dot(offset, pull))
            squares[1, i, j] = abs(2 * (square[0] + square[3]) + 4 * dot(pull, apply(own, pull)))
        for row, entry in enumerate((0, 1, 3)):
            spreads[0, row, i], spreads[1, row, i] = covariance[entry], shape[entry]
    return centres, spreads, squares


@inlined
def _component(mixture: Floats, j: int, centre: complex) -> tuple[complex, Matrix]:
    offset = complex(mixture[j, 0], mixture[j, 1]) - centre
    return offset, (mixture[j, 2], mixture[j, 3], mixture[j, 3], mixture[j, 4])


@inlined
def _best_point(mixture: Floats) -> complex:
    """The point with the least expected square root of its error, by Weiszfeld's iteration from the mean.

    Unlike the mean, it stays on the rock where a seal most likely lies, and is not dragged out to sea by the
    chance that it left. A Gaussian pulls as if it lay a little beyond its own SD.
    """
    centre = complex(mixture[0, 0], mixture[0, 1])
    for iteration in range(10):
        pull, weights = 0j, 0.0
        for j in range(len(mixture)):
            offset, own = _component(mixture, j, centre)
            distance = math.sqrt(dot(offset, offset) + 1.27 * abs(own[0] + own[3]) + 1e-100)
            weight = 1 / (distance * math.sqrt(distance)) if iteration else 1.0
            pull, weights = pull + weight * offset, weights + weight
        centre += pull * (1 / weights)
    return centre
