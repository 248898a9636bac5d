"""The best position at each time, given that animals return to places they know.

A visit is where the animal was at some other time. The more time it has spent on visits within a
time's own uncertainty, the likelier it is to be at one of those places again: with n visits' worth,
the chance is n / (n + a constant), as in a Chinese restaurant process. A migrant, which has been nowhere
twice, is left alone. Visits count for more when they are near in date and in time of day.
"""

import math

import numpy as np

from truepath.adaptive.course import bell
from truepath.adaptive.regions import geometric_median, scatter
from truepath.arrays import Floats, Points
from truepath.compiling import compiled
from truepath.kalman.matrices import ZERO, add, determinant, scale
from truepath.kalman.state import update

# The rows of `visits`. Time and duration are in usual intervals; the last two are the time of day.
X, Y, XX, XY, YY, TIME, DURATION, COS, SIN = range(9)

_NEARBY = 512  # visits that each time looks at
_GROUPS, _PICKS = 4, 6  # histories are pooled by the size of their uncertainty, and each pool picks visits
_NEW_PLACE = 40.0  # the constant above, in intervals
_SAME_STAY = 10.0  # intervals within which a visit rests on the same fixes, and so says little that is new
_MEMORY, _LEAST_MEMORY = 200.0, 0.05  # a visit's pull halves over this many intervals, down to a floor
_DAILY = 0.8  # the depth of its daily cycle
_SHARPEN = 0.5  # visits to one place share their information, so each is surer than it seems


@compiled
def visits_of(mixtures: Floats) -> Floats:
    """Rows X to YY: where equally weighted histories put the animal, led by those that are surest."""
    visits, weights = np.empty((5, len(mixtures))), np.ones(mixtures.shape[1])
    for i in range(len(mixtures)):
        centre, moment, total = geometric_median(mixtures[i], weights), ZERO, 0.0
        for j in range(len(weights)):
            own = scatter(mixtures[i], j, centre)
            weight = 1 / math.sqrt(own[0] + own[3] + 1e-300)
            moment, total = add(moment, weight, own), total + weight
        visits[X, i], visits[Y, i] = centre.real, centre.imag
        visits[XX, i], visits[XY, i], visits[YY, i] = moment[0] / total, moment[1] / total, moment[3] / total
    return visits


@compiled
def best_positions(mixtures: Floats, weights: Floats, time: Floats, phase: Points, visits: Floats) -> Points:
    count, size = mixtures.shape[1], min(_NEARBY, visits.shape[1])
    centres, pull, near = np.empty(len(time), np.complex128), np.empty(size), np.empty(size)
    both, shares = np.empty((count + _GROUPS * _PICKS, 5)), np.empty(count + _GROUPS * _PICKS)
    pools, totals = np.empty(count, np.int64), np.empty(_GROUPS)
    for i in range(len(time)):
        mixture, middle = mixtures[i], np.searchsorted(visits[TIME], time[i])
        first = max(min(middle - size // 2, visits.shape[1] - size), 0)
        x, y, xx, xy, yy = (
            visits[X, first:],
            visits[Y, first:],
            visits[XX, first:],
            visits[XY, first:],
            visits[YY, first:],
        )
        when, lasting, cos, sin = (
            visits[TIME, first:],
            visits[DURATION, first:],
            visits[COS, first:],
            visits[SIN, first:],
        )
        for n in range(size):
            apart = abs(when[n] - time[i])
            daily = 1 + _DAILY * (cos[n] * phase[i].real + sin[n] * phase[i].imag)
            pull[n] = (
                lasting[n]
                * daily
                * daily
                * apart
                / (apart + _SAME_STAY)
                * (_LEAST_MEMORY + _MEMORY / (_MEMORY + apart))
            )
        for j in range(count):
            rank = 0
            for other in range(count):
                rank += mixture[other, 2] + mixture[other, 4] < mixture[j, 2] + mixture[j, 4]
            pools[j] = rank * _GROUPS // count
            for column in range(5):
                both[j, column] = mixture[j, column]

        used = count
        for pool in range(_GROUPS):
            centre, spread, total = 0j, ZERO, 0.0
            for j in range(count):
                weight = weights[i, j] * (pools[j] == pool)
                centre, total = centre + weight * complex(mixture[j, 0], mixture[j, 1]), total + weight
            if total == 0.0:
                continue
            centre *= 1 / total
            for j in range(count):
                spread = add(spread, weights[i, j] * (pools[j] == pool) / total, scatter(mixture, j, centre))
            area = math.sqrt(max(determinant(spread), 0.0))
            for n in range(size):
                a, b, c = (
                    spread[0] + _SHARPEN * xx[n],
                    spread[1] + _SHARPEN * xy[n],
                    spread[3] + _SHARPEN * yy[n],
                )
                dx, dy, per = x[n] - centre.real, y[n] - centre.imag, 1 / max(a * c - b * b, 1e-300)
                near[n] = (
                    pull[n]
                    * bell(abs(c * dx * dx - 2 * b * dx * dy + a * dy * dy) * per)
                    * area
                    * math.sqrt(per)
                )
            known = near.sum()
            totals[pool] = _NEW_PLACE / (known + _NEW_PLACE)
            # Evenly spaced picks along the running total stand for all the visits.
            so_far, picks = 0.0, 0
            for n in range(size if known > 1e-3 else 0):
                so_far += near[n]
                while so_far * _PICKS > (picks + 0.5) * known and picks < _PICKS:
                    R = scale(_SHARPEN, (xx[n], xy[n], xy[n], yy[n]))
                    place = (complex(x[n], y[n]), R, max(determinant(R), 1e-300))
                    p, _, A, _, _ = update((centre, 0j, spread, ZERO, ZERO), place)[0]
                    both[used, 0], both[used, 1], both[used, 2], both[used, 4] = p.real, p.imag, A[0], A[3]
                    shares[used] = total * (1 - totals[pool]) / _PICKS
                    used, picks = used + 1, picks + 1
        for j in range(count):
            shares[j] = weights[i, j] * totals[pools[j]]
        centres[i] = geometric_median(both, shares[:used])
    return centres
