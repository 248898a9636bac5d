"""Newton's method in a box, for a function that is cheap to evaluate at many points in one call.

Each iteration is one call, on a small stencil that gives the gradient and the curvature. Any number
of searches share that call. A general optimiser would spend more time in Python than the likelihood takes.
"""

from collections.abc import Callable
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from truepath.arrays import Flags, Floats

_SPACING = 0.005
_FIRST_STRIDE = 1.5
_GENTLE = 2.0
_ENOUGH_GAIN = 1e-5
_MOST_ITERATIONS = 100

type Function = Callable[[Floats], Floats]  # from rows of points to heights


class Optimum(NamedTuple):
    point: Floats
    height: float
    curvature: Floats  # minus the Hessian


def local_maximum(function: Function, point: Floats, low: Floats, high: Floats) -> Optimum:
    """The local maximum uphill from `point`."""
    return local_maxima(function, point[None], low, high)[0]


def local_maxima(
    function: Function, points: Floats, low: Floats, high: Floats, margin: float | None = 1.0
) -> list[Optimum]:
    """Optima uphill from rows of points, the highest first.

    A search gives up when it joins a higher one, or has no hope of coming within `margin` of the leader.
    With no margin the points are guesses at one optimum, and only the leader goes on.
    """
    count, size = points.shape
    offsets, weights = _stencil(size)
    heights, derivatives = np.full(count, -np.inf), np.zeros((count, len(weights)))
    targets, strides, lengths = points, np.full(count, _FIRST_STRIDE), np.zeros(count)
    optima, record = [], -np.inf
    for iteration in range(_MOST_ITERATIONS, 0, -1):
        found = function((targets[:, None] + offsets).reshape(len(targets) * len(offsets), size))
        found = found.reshape(len(targets), -1)
        rose = (found[:, 0] > heights) & np.isfinite(found.sum(axis=1))
        points, heights = np.where(rose[:, None], targets, points), np.where(rose, found[:, 0], heights)
        derivatives[rose] = (found[rose] - heights[rose, None]) @ weights.T
        strides = np.where(rose, np.maximum(strides, 2 * lengths), lengths / 4)

        gradients, curvatures = derivatives[:, :size], -derivatives[:, size:].reshape(len(points), size, size)
        free = np.where(gradients < 0, points > low, points < high)
        steps = _steps(gradients * free, curvatures * (free[:, None] & free[..., None]), strides)
        targets = (points + steps).clip(low, high)
        gains, lengths = np.vecdot(gradients, steps) / 2, np.abs(steps).max(axis=1, initial=0.0)

        # So near the top, the quadratic is as good as the function itself.
        near = rose & (lengths < 2 * _SPACING) & (gains * lengths < 10 * _ENOUGH_GAIN)
        done = near | (gains < _ENOUGH_GAIN) | (strides < 1e-6) | (iteration == 1)
        for i in np.flatnonzero(done):
            move = (targets[i] - points[i]) * near[i]
            rise = (gradients[i] - curvatures[i] @ move / 2) @ move
            optima.append(Optimum(targets[i] if near[i] else points[i], heights[i] + rise, curvatures[i]))
        record = max(record, heights.max())
        hopeful = heights >= record if margin is None else heights + 20 * gains >= record - margin
        going = ~done & hopeful & ~_following(targets, heights)
        if not going.any():
            break
        if not going.all():
            points, targets, heights, derivatives, strides, lengths = (
                each[going] for each in (points, targets, heights, derivatives, strides, lengths)
            )
    return sorted(optima, key=lambda optimum: -optimum.height)


def _steps(gradients: Floats, curvatures: Floats, strides: Floats) -> Floats:
    """Newton's step along each principal direction, or a stride uphill where that is shorter."""
    bends, directions = np.linalg.eigh(curvatures)
    slopes = (gradients[:, None] @ directions)[:, 0]
    # A plateau levels off exponentially, and Newton's steps would creep along it, each as long as the last.
    bends *= (bends > _GENTLE) | (np.abs(slopes) < 0.4 * bends)
    lengths = slopes / np.maximum(bends, np.abs(slopes) / (strides[:, None] + 1e-12) + 1e-9)
    return np.asarray((directions @ lengths[..., None])[..., 0])


def _following(targets: Floats, heights: Floats) -> Flags:
    close = np.abs(targets[:, None] - targets).max(axis=2, initial=0.0) < 0.2
    return np.asarray((close & (heights[:, None] < heights)).any(axis=1))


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
