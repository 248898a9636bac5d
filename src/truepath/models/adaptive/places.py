"""Places that the animal used at other times, and whether it stops at one of them again.

Places are the modes of the more precise fixes, found by mean shift. Where a history has the animal stop,
it does so at a known place in proportion to that place's use near that date and time of day, or else
somewhere new, as in a Chinese restaurant process. A stay never counts towards its own place, so a migrant,
which has been nowhere twice, has none.
"""

import math
from itertools import pairwise, starmap
from typing import NamedTuple, Self

import numpy as np

from truepath.arrays import Flags, Floats, Integers, Points
from truepath.kalman.compiling import compiled, inlined
from truepath.models.adaptive import constants
from truepath.models.adaptive.state import Choices

NOWHERE = -1

_NEARBY, _FIXES_AT_ONCE, _MOST_PLACES = 6, 2000, 64


class Sightings(NamedTuple):
    """Each fix, with the variance of its error on one axis."""

    time: Floats
    position: Points
    variance: Floats
    phase: Points  # the time of day, or zero where there is no calendar
    tightness: float  # the variance of an animal about its place, as a share of a precise fix's

    def take(self, rows: slice | Flags) -> Self:
        time, position, variance, phase = (
            self.time[rows],
            self.position[rows],
            self.variance[rows],
            self.phase[rows],
        )
        return type(self)(time, position, variance, phase, self.tightness)


class PlaceTable(NamedTuple):
    """Each stretch of a track has its own places, so that a byte can number them."""

    rows: Floats  # x, y and variance
    first: Integers  # for each knot, the row of its place number 0


class Places(NamedTuple):
    table: PlaceTable
    nearby: Choices  # (knots, _NEARBY)
    use: Floats  # of those, in precise fixes
    spans: Floats  # that end at each knot, in usual intervals
    spread: float  # the variance of the animal about a place at which it stops

    def none(self) -> Self:
        return self._replace(use=self.use[:0])


def known_places(fixes: Sightings, knots: Floats, interval: float, step: float) -> Places:
    """`step` is the SD of a fast step of one interval."""
    nearby, use = np.full((len(knots), _NEARBY), NOWHERE, np.int8), np.zeros((len(knots), _NEARBY))
    precise = float(np.quantile(fixes.variance, 0.2)) if len(fixes.time) else 1.0
    spread, table = fixes.tightness * precise, np.empty((0, 3))
    fixes = fixes.take(fixes.variance < constants.PLACE_FIXES * precise)
    phase, first_rows = np.exp(2j * np.pi / 24 * knots), np.zeros(len(knots), int)
    firsts = range(0, len(fixes.time), _FIXES_AT_ONCE)
    edges = [0, *np.searchsorted(knots, fixes.time[firsts[1:]]), len(knots)]
    for first, rows in zip(firsts, starmap(slice, pairwise(edges)), strict=False):
        own = fixes.take(slice(max(first - _FIXES_AT_ONCE // 2, 0), first + 3 * _FIXES_AT_ONCE // 2))
        weights = np.minimum(precise / own.variance, 1)
        own = own._replace(time=own.time / interval, variance=own.variance + precise / 2)
        modes, variances, member = _most_used_modes(own, weights)
        stays = _stays(own, modes, member)
        _rank(own, weights, modes, stays, knots[rows] / interval, phase[rows], step, nearby[rows], use[rows])
        first_rows[rows] = len(table)
        table = np.vstack([table, np.column_stack([modes.real, modes.imag, variances + spread])])
    spans = np.diff(knots, prepend=knots[0]) / interval
    return Places(PlaceTable(table, first_rows), nearby, use, spans, spread)


@inlined
def is_stop(places: Places, position: Floats, step: float, moved: float, uniform: float) -> bool:
    """Whether a place is to be drawn here: the animal is slow, and has moved since the last was drawn.

    Both are judged against how well it is located. `position` is x, y, xx, xy and yy.
    """
    variance = (position[2] + position[4]) / 2 + places.spread
    return bool(moved > constants.STOP_AGAIN * variance and uniform * step < constants.STOP_STEP * variance)


@inlined
def pick_place(places: Places, knot: int, lane: int, position: Floats, uniform: float) -> int:
    x, y, xx, xy, yy = position[0], position[1], position[2], position[3], position[4]
    area = abs((xx + places.spread) * (yy + places.spread) - xy * xy)
    chosen, total = NOWHERE, constants.NOVELTY[lane]
    for slot in range(_NEARBY):
        place = places.nearby[knot, slot]
        if place == NOWHERE:
            break
        row = places.table.rows[places.table.first[knot] + place]
        dx, dy, a, c = row[0] - x, row[1] - y, abs(xx) + row[2], abs(yy) + row[2]
        determinant = max(a * c - xy * xy, 1e-12 * a * c)
        square = abs(c * dx * dx - 2 * xy * dx * dy + a * dy * dy) / determinant
        weight = places.use[knot, slot] * math.exp(-square / 2) * math.sqrt(area / determinant)
        # Reservoir sampling, with what is left of one uniform.
        total += weight
        share = weight / total
        if uniform < share:
            chosen, uniform = place, uniform / share
        else:
            uniform = (uniform - share) / (1 - share)
    return chosen


def _most_used_modes(fixes: Sightings, weights: Floats) -> tuple[Points, Floats, Integers]:
    """Each mode, its variance, and each fix's mode or -1."""
    order = np.argsort(fixes.position.real)
    position, variance = fixes.position[order], fixes.variance[order]
    modes, variances, member = _mean_shift(position, variance, np.argsort(variance, kind="stable"))
    member = member[np.argsort(order)]
    count = min(_MOST_PLACES, int(np.sum(np.bincount(member) > 2)))
    best, number = np.argsort(-np.bincount(member, weights), kind="stable")[:count], np.full(len(modes), -1)
    number[best] = range(count)
    # A mode of a whole range is no spot. It shows by fixes that scatter more than their errors explain.
    squares = np.abs(fixes.position - modes[best, None]) ** 2 / fixes.variance
    near = weights * np.maximum(1 - squares / 36, 0) ** 2
    excess = np.maximum((near * squares).sum(axis=1) / near.sum(axis=1) / 2 - constants.SPOT_SCATTER, 0)
    return (
        modes[best],
        variances[best] + constants.PLACE_WIDENING * excess * np.quantile(fixes.variance, 0.2),
        number[member],
    )


@compiled
def _mean_shift(position: Points, variance: Floats, seeds: Integers) -> tuple[Points, Floats, Integers]:
    """Each mode claims the fixes within three SDs. Fixes are in order of x, which bounds the search."""
    count, x = len(position), position.real.copy()
    modes, variances, member = np.empty(count, np.complex128), np.empty(count), np.full(count, -1)
    reach, found = 3 * math.sqrt(variance.max()), 0
    for seed in seeds:
        if member[seed] >= 0:
            continue
        mode, precision, first, last = position[seed], 1 / variance[seed], seed, seed + 1
        for _ in range(8):
            first, last = np.searchsorted(x, mode.real - reach), np.searchsorted(x, mode.real + reach)
            shift, precision = 0j, 1e-9 / variance[seed]
            for i in range(first, last):
                if member[i] < 0:
                    weight = max(1 - _square(position[i] - mode) / (9 * variance[i]), 0.0) ** 2 / variance[i]
                    shift, precision = shift + (position[i] - mode) * weight, precision + weight
            mode += shift / precision
            if _square(shift) < 0.01 * precision:
                break
        member[seed] = found
        for i in range(first, last):
            if member[i] < 0 and _square(position[i] - mode) < 9 * variance[i]:
                member[i] = found
        modes[found], variances[found], found = mode, min(1 / precision, variance[seed]), found + 1
    return modes[:found], variances[:found], member


@compiled
def _stays(fixes: Sightings, modes: Points, member: Integers) -> Integers:
    """Rows of the place, first fix and last fix of each stay, which ends at a fix five SDs away."""
    stays, current, count = np.empty((len(member), 3), np.int64), np.full(len(modes), -1), 0
    for i in range(len(member)):
        for j in range(len(modes)):
            if current[j] >= 0 and _square(fixes.position[i] - modes[j]) > 25 * fixes.variance[i]:
                current[j] = -1
        if member[i] >= 0:
            if current[member[i]] < 0:
                stays[count, 0], stays[count, 1], current[member[i]], count = member[i], i, count, count + 1
            stays[current[member[i]], 2] = i
    return stays[:count]


@compiled
def _rank(
    fixes: Sightings,
    weights: Floats,
    modes: Points,
    stays: Integers,
    knots: Floats,
    phase: Points,
    step: float,
    nearby: Choices,
    found: Floats,
) -> None:
    """For each knot, the places that are most used and most within reach of the fixes on either side."""
    time, count = fixes.time, len(modes)
    sizes, phases = np.zeros(len(stays)), np.zeros(len(stays), np.complex128)
    for s in range(len(stays)):
        for i in range(stays[s, 1], stays[s, 2] + 1):
            sizes[s], phases[s] = sizes[s] + weights[i], phases[s] + weights[i] * fixes.phase[i]
    use, rhythm = np.empty(count), np.empty(count, np.complex128)
    uses, odds, after = np.empty(count), np.empty(count), -1
    for i in range(len(knots)):
        if after < 0 or (after < len(time) and time[after] < knots[i]):
            after, use[:], rhythm[:] = np.searchsorted(time, knots[i]), 0.0, 0j
            for s in range(len(stays)):
                j, first, last = stays[s, 0], stays[s, 1], stays[s, 2]
                if after < first or after > last + 1:
                    apart = max(time[first] - knots[i], knots[i] - time[last])
                    share = constants.LEAST_MEMORY + constants.MEMORY / (constants.MEMORY + apart)
                    use[j], rhythm[j] = use[j] + share * sizes[s], rhythm[j] + share * phases[s]
        for j in range(count):
            daily = 1 + constants.DAILY_USE * (rhythm[j] * phase[i].conjugate()).real / (use[j] + 3)
            uses[j], square = max(use[j] - 1.0, 0.0) * daily**2, 0.0
            for k in (max(after - 1, 0), min(after, len(time) - 1)):
                reach = fixes.variance[k] + step**2 / 4 * abs(knots[i] - time[k])
                square += _square(modes[j] - fixes.position[k]) / reach
            odds[j] = uses[j] / (1 + square / 4) ** 2
        for slot in range(min(_NEARBY, count)):
            j = odds.argmax()
            if odds[j] <= 0.0:
                break
            nearby[i, slot], found[i, slot], odds[j] = j, uses[j], -1.0


@inlined
def _square(offset: complex) -> float:
    return offset.real**2 + offset.imag**2
