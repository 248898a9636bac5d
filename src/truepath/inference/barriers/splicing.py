"""Moves that draw a window of a path afresh, given the position and velocity at its ends.

A free draw, the donor, is bent to meet those ends by kriging (Matheron's rule), with weights regressed from
all the donors. For a Gaussian posterior the result is a draw from the window's conditional law, so taking the
first that is clear of the barrier is a Gibbs step. For a mixture of Gaussians it is an approximation, in
which the window takes the donor's behaviour and parameters.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from truepath.arrays import Flags, Floats, Integers, Points
from truepath.earth.walls import Walls, is_clear, uncounted
from truepath.kalman.compiling import compiled, inlined

# Position and velocity, on two axes, at two ends.
_FEATURES = 8
_SHRINKINGS = 5


class Draws(NamedTuple):
    points: Points  # (draws, times)
    speed: Floats


class Chains(NamedTuple):
    points: Points  # (chains, times)
    speed: Floats
    blocked: Flags  # (chains, times − 1): the steps that meet the barrier
    owed: NDArray[np.int8]  # how many sweeps each step needs to forget how it was mended


class _Window(NamedTuple):
    """Room for the regression of a window's points on its ends, and for one chain's move."""

    scores: Floats  # (donors, features), centred and made orthonormal
    centre: Floats
    mixing: Floats  # from centred features to scores
    average: Points
    weights: Points  # (points, features)
    own: Floats  # the chain's scores
    expected: Points
    proposed: Points


def sweep(
    walls: Walls,
    held: Flags,
    donors: Draws,
    chains: Chains,
    due: Flags,
    width: int,
    first: int,
    tries: int,
    rng: np.random.Generator,
) -> None:
    """Redraw each window of `width` steps, from `first` on, in the chains where any of its steps is `due`.

    The barrier applies to the steps that are `held`. If `tries` donors fail, a window that was clear already
    takes an elliptical slice step (Murray, Adams and MacKay 2010) towards one more.
    """
    befores = np.arange(first, len(held), width)
    wanted = np.logical_or.reduceat(due, befores.clip(min=0), axis=1)
    window = _Window(
        np.empty((len(donors.points), _FEATURES)),
        np.empty(_FEATURES),
        np.empty((_FEATURES, _FEATURES)),
        np.empty(width, complex),
        np.empty((width, _FEATURES), complex),
        np.empty(_FEATURES),
        *np.empty((2, width), complex),
    )
    _sweep(walls, held, donors, chains, window, first, np.argwhere(wanted.T).copy(), tries, rng)


@compiled
def _sweep(
    walls: Walls,
    held: Flags,
    donors: Draws,
    chains: Chains,
    window: _Window,
    first: int,
    moves: Integers,
    tries: int,
    rng: np.random.Generator,
) -> None:
    width, regressed = len(window.average), -1
    for move in range(len(moves)):
        # The points from `start` up to `stop` move. Beyond an end of the track, nothing holds them.
        number, chain = moves[move, 0], moves[move, 1]
        start, stop = max(first + number * width + 1, 0), min(first + (number + 1) * width, len(held) + 1)
        if start < stop and _ends_allowed(walls, held, chains.points[chain], start, stop):
            if number != regressed:
                _regress(donors.points, start, stop, window)
            _redraw(walls, held, donors, chains, window, chain, start, stop, tries, rng)
            regressed = number


@uncounted
def _redraw(
    walls: Walls,
    held: Flags,
    donors: Draws,
    chains: Chains,
    window: _Window,
    chain: int,
    start: int,
    stop: int,
    tries: int,
    rng: np.random.Generator,
) -> None:
    scores, centre, mixing, average, weights, own, expected, proposed = window
    path, speed, blocked = chains.points[chain], chains.speed[chain], False
    steps = range(max(start - 1, 0), min(stop, len(held)))
    for step in steps:
        blocked |= chains.blocked[chain, step]
    _features(path, start, stop, own)
    for j in range(_FEATURES):
        own[j] -= centre[j]
    _solve(own, mixing)
    for i in range(stop - start):
        expected[i] = average[i] + _weighted(weights, i, own)
    low = -math.pi * rng.random()
    high, donor = low + math.pi, 0
    for attempt in range(tries + (0 if blocked else _SHRINKINGS)):
        if attempt <= tries:
            donor = int(rng.random() * len(scores))
        kept, fresh, angle = 0.0, 1.0, 0.0
        if attempt >= tries:
            angle = low + (high - low) * rng.random()
            kept, fresh = math.cos(angle), math.sin(angle)
            low, high = (angle, high) if angle < 0 else (low, angle)
        clear, last = True, path[max(start - 1, 0)]
        for point in range(start, stop):
            i = point - start
            residual = donors.points[donor, point] - average[i] - _weighted(weights, i, scores[donor])
            proposed[i] = expected[i] + kept * (path[point] - expected[i]) + fresh * residual
            if point and held[point - 1] and not is_clear(walls, last, proposed[i]):
                clear = False
                break
            last = proposed[i]
        if clear and (stop == len(path) or not held[stop - 1] or is_clear(walls, last, path[stop])):
            for point in range(start, stop):
                path[point] = proposed[point - start]
                speed[point] = math.sqrt(
                    (kept * speed[point]) ** 2 + (fresh * donors.speed[donor, point]) ** 2
                )
            for step in steps:
                chains.blocked[chain, step] = False
            return


@uncounted
def _ends_allowed(walls: Walls, held: Flags, path: Points, start: int, stop: int) -> bool:
    return (not start or not held[start - 1] or is_clear(walls, path[start - 1], path[start - 1])) and (
        stop == len(path) or not held[stop - 1] or is_clear(walls, path[stop], path[stop])
    )


@inlined
def _features(path: Points, start: int, stop: int, out: Floats) -> None:
    for end, point in enumerate((start - 1, stop, start - 2, stop + 1)):
        value = path[point] if 0 <= point < len(path) else 0j
        out[2 * end], out[2 * end + 1] = value.real, value.imag


@uncounted
def _regress(donors: Points, start: int, stop: int, window: _Window) -> None:
    """Least squares, by way of orthonormal scores."""
    (scores, centre, mixing, average, weights), count = window[:5], len(donors)
    centre[:], mixing[:], average[:], weights[:] = 0.0, 0.0, 0j, 0j
    for donor in range(count):
        _features(donors[donor], start, stop, scores[donor])
        for j in range(_FEATURES):
            centre[j] += scores[donor, j] * (1 / count)
    for donor in range(count):
        for j in range(_FEATURES):
            scores[donor, j] -= centre[j]
    for donor in range(count):
        for j in range(_FEATURES):
            for k in range(_FEATURES):
                mixing[j, k] += scores[donor, j] * scores[donor, k]
    # Cholesky's factor, with the inverse of its diagonal. A feature that the others imply gets none.
    for j in range(_FEATURES):
        whole = mixing[j, j]
        for k in range(j + 1):
            for earlier in range(k):
                mixing[j, k] -= mixing[j, earlier] * mixing[k, earlier]
            if k < j:
                mixing[j, k] *= mixing[k, k]
        mixing[j, j] = 1 / math.sqrt(mixing[j, j]) if mixing[j, j] > 1e-10 * whole + 1e-200 else 0.0
    for donor in range(count):
        _solve(scores[donor], mixing)
        for i in range(stop - start):
            value = donors[donor, start + i]
            average[i] += value * (1 / count)
            value -= donors[0, start + i]
            for j in range(_FEATURES):
                weights[i, j] += complex(value.real * scores[donor, j], value.imag * scores[donor, j])


@inlined
def _solve(features: Floats, mixing: Floats) -> None:
    for j in range(_FEATURES):
        value = features[j]
        for k in range(j):
            value -= mixing[j, k] * features[k]
        features[j] = value * mixing[j, j]


@inlined
def _weighted(weights: Points, row: int, scores: Floats) -> complex:
    x = y = 0.0
    for j in range(_FEATURES):
        x, y = x + weights[row, j].real * scores[j], y + weights[row, j].imag * scores[j]
    return complex(x, y)


@compiled
def borrow(
    walls: Walls,
    held: Flags,
    chains: Chains,
    lenders: Chains,
    widest: int,
    owed: int,
    rng: np.random.Generator,
) -> None:
    """Replace each blocked run by a lender's clear one, with a margin of at most `widest` steps."""
    count, size = lenders.points.shape
    for chain in range(len(chains.points)):
        path, blocked, step = chains.points[chain], chains.blocked[chain], 0
        while step < size - 1:
            after = step + 1
            if blocked[step]:
                while after < size - 1 and blocked[after]:
                    after += 1
                margin, shift = 1, int(rng.random() * count)
                while blocked[step] and margin <= widest:
                    start, stop = max(step + 1 - margin, 0), min(after + margin, size)
                    for turn in range(count):
                        lender = (turn + shift) % count
                        if _fits(
                            walls, held, path, lenders.points[lender], lenders.blocked[lender], start, stop
                        ):
                            for point in range(start, stop):
                                path[point] = lenders.points[lender, point]
                                chains.speed[chain, point] = lenders.speed[lender, point]
                            for each in range(max(start - 1, 0), min(stop, size - 1)):
                                blocked[each] = False
                                chains.owed[chain, each] = max(owed, lenders.owed[lender, each])
                            break
                    margin *= 2
            step = after


@uncounted
def _fits(
    walls: Walls, held: Flags, path: Points, loan: Points, blocked: Flags, start: int, stop: int
) -> bool:
    for step in range(start, stop - 1):
        if blocked[step]:
            return False
    return (not start or not held[start - 1] or is_clear(walls, path[start - 1], loan[start])) and (
        stop == len(path) or not held[stop - 1] or is_clear(walls, loan[stop - 1], path[stop])
    )
