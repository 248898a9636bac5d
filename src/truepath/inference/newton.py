"""Newton's method in a box, for a function that is cheap to evaluate at many points in one call.

Each iteration is one call, on a small stencil that gives the gradient and the curvature. A general
optimiser would spend more time in Python than the likelihood takes.
"""

from collections.abc import Callable
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from truepath.arrays import Floats

_SPACING = 0.005
_LONGEST_STEP = 2.0
_ENOUGH_GAIN = 1e-5
_MOST_ITERATIONS = 100


class Summit(NamedTuple):
    point: Floats
    height: float
    curvature: Floats  # minus the Hessian


def climb(function: Callable[[Floats], Floats], point: Floats, low: Floats, high: Floats) -> Summit:
    """The local maximum uphill from `point`. The function maps rows of points to heights."""
    size = len(point)
    offsets, weights = _stencil(size)
    heights = function(point + offsets)
    curvature = np.zeros((size, size))
    for _ in range(_MOST_ITERATIONS):
        if not np.isfinite(heights).all():
            break
        derivatives = weights @ (heights - heights[0])
        gradient, curvature = derivatives[:size], -derivatives[size:].reshape(size, size)
        free = ~(((point <= low) & (gradient < 0)) | ((point >= high) & (gradient > 0)))
        # Along a direction that curves upwards or not at all, still go uphill, but only so far.
        bends, directions = np.linalg.eigh(curvature * np.outer(free, free))
        slopes = (gradient * free) @ directions
        step = directions @ (slopes / np.maximum(np.abs(bends), np.abs(slopes) / _LONGEST_STEP + 1e-9))
        target = np.clip(point + step, low, high)
        length = np.abs(step).max(initial=0.0)
        if gradient @ step < 2 * _ENOUGH_GAIN or length < _SPACING:
            # Inside the stencil the quadratic is as good as the function itself.
            if length < _SPACING:
                move = target - point
                return Summit(target, heights[0] + (gradient - 0.5 * curvature @ move) @ move, curvature)
            break
        trial = function(target + offsets)
        if not trial[0] > heights[0]:
            shorter = np.clip(point + np.outer([0.4, 0.15, 0.04, 0.01], step), low, high)
            found = function(shorter)
            if not found.max() > heights[0]:
                break
            target = shorter[found.argmax()]
            trial = function(target + offsets)
        point, heights = target, trial
    return Summit(point, float(heights[0]), curvature)


@cache
def _stencil(size: int) -> tuple[Floats, Floats]:
    """Offsets around a point, and the weights that turn their heights into a gradient and a Hessian."""
    axes = np.eye(size)
    pairs = list(combinations(range(size), 2))
    arms = np.array([*axes, *(axes[i] + axes[j] for i, j in pairs)]).reshape(size + len(pairs), size)
    ahead, behind = np.split(np.eye(2 * len(arms) + 1)[1:], 2)
    bend = (ahead + behind) / _SPACING**2
    hessian = np.zeros((size, size, 2 * len(arms) + 1))
    hessian[range(size), range(size)] = bend[:size]
    for arm, (i, j) in enumerate(pairs, start=size):
        hessian[i, j] = hessian[j, i] = (bend[arm] - bend[i] - bend[j]) / 2
    offsets = np.concatenate([np.zeros((1, size)), arms, -arms]) * _SPACING
    return offsets, np.concatenate([(ahead - behind)[:size] / (2 * _SPACING), *hessian])
