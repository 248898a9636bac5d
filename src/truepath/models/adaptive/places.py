"""The best position at each time, given that animals return to places they know.

A visit is where the animal was at some other time. The more time it has spent on visits within a
time's own uncertainty, the likelier it is to be at one of those places again: with n intervals' worth,
the chance is n / (n + a constant), as in a Chinese restaurant process. A migrant, which has been nowhere
twice, is left alone. Visits count for more when they are near in date and in time of day.

The best position is then the geometric median, which has the least expected distance from the animal.
Unlike the mean it stays on the rock where a seal most likely lies, and is not dragged out to sea by the
chance that it left.
"""

import math

import numpy as np

from truepath.arrays import Floats, Integers, Points
from truepath.kalman.compiling import compiled, inlined
from truepath.kalman.lanes import WIDTH, Lanes, every, lanes_at, put_lanes, total
from truepath.kalman.matrices import ZERO, Matrix, add, adjugate, apply, determinant, dot, scale, times
from truepath.models.adaptive.course import bell
from truepath.models.adaptive.regions import scatter

# Visits and candidate positions are tables of these rows, in blocks that fill a vector register. Time and
# duration are in usual intervals, and the last two are the time of day.
_X, _Y, _XX, _XY, _YY, _TIME, _DURATION, _COS, _SIN = range(9)
_SIZE, _WEIGHT = 2, 3

_NEARBY_BLOCKS = 64  # of visits, that each time looks at
_POOLS = 4  # of histories, by the size of their uncertainty
_NEW_PLACE = 40.0  # the constant above
_SAME_STAY, _SAME_SILENCE = 10.0, 2.0  # visits within so many intervals, or silences, say little that is new
_MEMORY, _LEAST_MEMORY = 200.0, 0.05  # a visit's pull halves over so many intervals, down to a floor
_DAILY = 0.8  # the depth of its daily cycle
_SHARPEN = 0.5  # visits to one place share their information, so each is surer than it seems
_ITERATIONS = 8


def visit_table(places: Floats, time: Floats, duration: Floats, phase: Points) -> Floats:
    table = np.array([*places[:2], *(_SHARPEN * places[2:]), time, duration, phase.real, phase.imag])
    table = np.pad(table, [(0, 0), (0, -len(time) % WIDTH)], "edge")
    table[_DURATION, len(time) :] = 0.0
    return np.ascontiguousarray(table).reshape(len(table), -1, WIDTH)


@compiled
def places_of(mixtures: Floats) -> Floats:
    """Rows x, y, xx, xy, yy: where equally weighted histories put the animal, led by the surest."""
    count = mixtures.shape[1]
    places, candidates = np.empty((5, len(mixtures))), np.zeros((4, -(-count // WIDTH), WIDTH))
    for i in range(len(mixtures)):
        mixture = mixtures[i]
        for j in range(count):
            _enter(candidates, mixture, j, 1.0)
        centre, moment, weights = _geometric_median(candidates), ZERO, 0.0
        for j in range(count):
            own = scatter(mixture, j, centre)
            weight = 1 / math.sqrt(own[0] + own[3] + 1e-300)
            moment, weights = add(moment, weight, own), weights + weight
        places[_X, i], places[_Y, i] = centre.real, centre.imag
        places[_XX, i], places[_XY, i], _, places[_YY, i] = scale(1 / weights, moment)
    return places


@compiled
def best_positions(
    mixtures: Floats, weights: Floats, time: Floats, silence: Floats, phase: Points, visits: Floats
) -> Points:
    """`silence` is the interval between the fixes on either side of each time."""
    count, blocks = mixtures.shape[1], min(_NEARBY_BLOCKS, visits.shape[1])
    own_blocks, starts = -(-count // WIDTH), visits[_TIME, :, 0].copy()
    candidates, found = np.zeros((4, own_blocks + blocks, WIDTH)), np.empty((4, blocks, WIDTH))
    centres = np.empty(len(time), np.complex128)
    pull, pools = np.empty((blocks, WIDTH)), np.empty(count, np.int64)
    for i in range(len(time)):
        mixture, shares = mixtures[i], weights[i]
        first = max(min(np.searchsorted(starts, time[i]) - blocks // 2, len(starts) - blocks), 0)
        for b in range(blocks):
            put_lanes(pull, (b,), _pull(visits, first + b, time[i], silence[i], phase[i]))
            for row in range(4):
                put_lanes(candidates, (row, own_blocks + b), every(0.0))
        for j in range(count):
            rank, size = 0, mixture[j, 2] + mixture[j, 4]
            for other in range(count):
                rank += mixture[other, 2] + mixture[other, 4] < size
            pools[j] = rank * _POOLS // count

        for pool in range(_POOLS):
            share, centre, spread = _pooled(mixture, shares, pools, pool)
            known = _match(visits, first, pull, centre, spread, found) if share > 0.0 else 0.0
            for j in range(count):
                if pools[j] == pool:
                    _enter(candidates, mixture, j, shares[j] * _NEW_PLACE / (known + _NEW_PLACE))
            # A visit is one candidate, however many pools lead to it. Its rows are summed by weight.
            for b in range(blocks if share > 0.0 else 0):
                weight = lanes_at(found, (_WEIGHT, b)) * (share / (known + _NEW_PLACE))
                for row in range(4):
                    term = weight if row == _WEIGHT else weight * lanes_at(found, (row, b))
                    place = row, own_blocks + b
                    put_lanes(candidates, place, lanes_at(candidates, place) + term)
        for b in range(own_blocks, own_blocks + blocks):
            per = 1.0 / (lanes_at(candidates, (_WEIGHT, b)) + 1e-100)
            for row in range(_WEIGHT):
                put_lanes(candidates, (row, b), lanes_at(candidates, (row, b)) * per)
        centres[i] = _geometric_median(candidates)
    return centres


@inlined
def _pull(visits: Floats, b: int, time: float, silence: float, phase: complex) -> Lanes:
    apart = abs(lanes_at(visits, (_TIME, b)) - time)
    daily = 1.0 + _DAILY * dot(complex(lanes_at(visits, (_COS, b)), lanes_at(visits, (_SIN, b))), phase)
    new = apart * apart / (apart * apart + (_SAME_STAY + _SAME_SILENCE * silence) ** 2)
    memory = _LEAST_MEMORY + _MEMORY / (_MEMORY + apart)
    return lanes_at(visits, (_DURATION, b)) * daily * daily * new * memory


@inlined
def _pooled(mixture: Floats, shares: Floats, pools: Integers, pool: int) -> tuple[float, complex, Matrix]:
    """One pool's weight, mean and covariance."""
    share, centre, spread = 0.0, 0j, ZERO
    for j in range(len(pools)):
        if pools[j] == pool:
            share, centre = share + shares[j], centre + shares[j] * complex(mixture[j, 0], mixture[j, 1])
    centre *= 1 / max(share, 1e-300)
    for j in range(len(pools)):
        if pools[j] == pool:
            spread = add(spread, shares[j] / share, scatter(mixture, j, centre))
    return share, centre, spread


@inlined
def _match(visits: Floats, first: int, pull: Floats, centre: complex, spread: Matrix, found: Floats) -> float:
    """Fill `found` with each visit fused with a pool, weighted by their overlap. Gives the total weight."""
    area, known = math.sqrt(max(determinant(spread), 0.0)), every(0.0)
    for b in range(len(pull)):
        xy = lanes_at(visits, (_XY, first + b))
        R = (lanes_at(visits, (_XX, first + b)), xy, xy, lanes_at(visits, (_YY, first + b)))
        offset = complex(lanes_at(visits, (_X, first + b)), lanes_at(visits, (_Y, first + b))) - centre
        S = add(R, 1.0, spread)
        per = 1.0 / max(determinant(S), 1e-100)
        precision = scale(per, adjugate(S))
        square = abs(dot(offset, apply(precision, offset)))
        weight = lanes_at(pull, (b,)) * bell(square) * area * math.sqrt(per)
        gain = times(spread, precision)
        fused, left = centre + apply(gain, offset), times(gain, R)
        put_lanes(found, (_X, b), fused.real)
        put_lanes(found, (_Y, b), fused.imag)
        put_lanes(found, (_SIZE, b), abs(left[0] + left[3]))
        put_lanes(found, (_WEIGHT, b), weight)
        known = known + weight
    return total(known)


@inlined
def _enter(candidates: Floats, mixture: Floats, j: int, weight: float) -> None:
    b, k = divmod(j, WIDTH)
    candidates[_X, b, k], candidates[_Y, b, k] = mixture[j, 0], mixture[j, 1]
    candidates[_SIZE, b, k], candidates[_WEIGHT, b, k] = mixture[j, 2] + mixture[j, 4], weight


@inlined
def _geometric_median(candidates: Floats) -> complex:
    """Weiszfeld's iteration from the mean. A Gaussian pulls as if it lay a little beyond its own SD."""
    centre = complex(candidates[_X, 0, 0], candidates[_Y, 0, 0])
    for iteration in range(_ITERATIONS):
        pull, weights = every(0.0) * 0j, every(0.0)
        for b in range(candidates.shape[1]):
            offset = complex(lanes_at(candidates, (_X, b)), lanes_at(candidates, (_Y, b))) - centre
            weight = lanes_at(candidates, (_WEIGHT, b))
            if iteration:
                size = lanes_at(candidates, (_SIZE, b))
                weight = weight / math.sqrt(dot(offset, offset) + 1.27 * size + 1e-100)
            pull, weights = pull + weight * offset, weights + weight
        centre += complex(total(pull.real), total(pull.imag)) * (1 / total(weights))
    return centre
