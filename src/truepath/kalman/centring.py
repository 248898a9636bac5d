"""The likelihood of a stationary process whose centre is not known: de Jong's augmented Kalman filter.

The filter is linear in the fixes. So beside them it filters a unit shift east and a unit shift north, with
the same gains. The products of the three innovations give the sum of squares as a quadratic in the centre
(de Jong 1991, Annals of Statistics 19: 1073). Rows of parameters go side by side, as in `scoring`.
"""

import math

import numpy as np

from truepath.arrays import Floats, Integers
from truepath.kalman.compiling import compiled, inlined
from truepath.kalman.forward import (
    ERROR,
    NOISE,
    RETENTION,
    SCALED,
    START_COVARIANCE,
    START_POSITION,
    START_VELOCITY,
    Timeline,
    fix_at,
)
from truepath.kalman.lanes import WIDTH, Lanes, any_below, every, on_every_lane, with_lane
from truepath.kalman.matrices import add, apply, diagonal, dot
from truepath.kalman.scoring import steps_in_lanes
from truepath.kalman.state import Fix, State, as_round, contract, predict, update, whitener


@compiled
def score_about_centre(timeline: Timeline, steps: Floats, which: Integers, settings: Floats) -> Floats:
    """For each row j of `settings`, with `steps[which[j]]`, a column of seven sums over the fixes.

    They are the log-determinants, and then the products of the innovations of the fixes (z) and of the two
    shifts: zz, zx, zy, xx, xy and yy. Every time must hold a fix.
    """
    sums, rows = np.empty((7, len(settings))), np.empty(WIDTH, np.int64)
    tables = np.empty(WIDTH, np.int64)
    for first in range(0, len(settings), WIDTH):
        for k in range(WIDTH):
            rows[k] = min(first + k, len(settings) - 1)
            tables[k] = which[rows[k]]
        if timeline.round:
            found = _filter_group(timeline, steps, tables, settings, rows, True)
        else:
            found = _filter_group(timeline, steps, tables, settings, rows, False)
        for entry in range(7):
            for k in range(WIDTH):
                sums[entry, rows[k]] = found[entry][k]
    return sums


@inlined
def _filter_group(
    timeline: Timeline, steps: Floats, tables: Integers, settings: Floats, rows: Integers, round: bool
) -> tuple[Lanes, ...]:
    zero, one = every(0.0), every(1.0)
    noise, error = _gather(settings[:, NOISE], rows), _gather(settings[:, ERROR], rows)
    A = diagonal(_gather(settings[:, START_POSITION], rows))
    B = diagonal(_gather(settings[:, START_COVARIANCE], rows))
    C = diagonal(_gather(settings[:, START_VELOCITY], rows))
    state = east = north = on_every_lane((0j, 0j, A, B, C))
    log_determinants = zz = zx = zy = xx = xy = yy = zero
    product = one
    for i in range(len(timeline.kind)):
        if i:
            column = timeline.step[i - 1]
            step = steps_in_lanes(steps, tables, column, noise)
            retention = _gather(steps[:, RETENTION, column], tables)
            state = predict(contract(state, retention), step)
            east, north = predict(contract(east, retention), step), predict(contract(north, retention), step)
        if round:
            state = on_every_lane(as_round(state))
        fix = fix_at(timeline.fixes, i, error if timeline.kind[i] == SCALED else one, round)
        updated, size, square = update(state, fix)
        U, W = whitener(add(state[2], 1.0, fix[1]), size)
        z, x = apply(U, fix[0] - state[0]), apply(U, (1 + 0j) - east[0])
        pull = apply(W, x)
        zz, zx, xx = zz + square, zx + dot(z, pull), xx + dot(x, pull)
        east = _update_mean(east, state, 1 + 0j, fix)
        if round:
            # The shift north is then the shift east, turned.
            zy, yy = zy + z.imag * pull.real, xx
        else:
            y = apply(U, 1j - north[0])
            zy, xy, yy = zy + dot(z, apply(W, y)), xy + dot(y, pull), yy + dot(y, apply(W, y))
            north = _update_mean(north, state, 1j, fix)
        state, product = updated, product * size
        if any_below(product, every(1e-100)) or any_below(every(1e100), product):
            log_determinants, product = log_determinants + math.log(product), one
    return log_determinants + math.log(product), zz, zx, zy, xx, xy, yy


@inlined
def _update_mean(shift: State, state: State, unit: complex, fix: Fix) -> State:
    """Update a shift's mean with the covariance of `state`, so that the compiler works out the gain once."""
    return update((shift[0], shift[1], state[2], state[3], state[4]), (unit, fix[1], fix[2]))[0]


@inlined
def _gather(values: Floats, rows: Integers) -> Lanes:
    lanes = every(0.0)
    for k in range(WIDTH):
        lanes = with_lane(lanes, k, values[rows[k]])
    return lanes
