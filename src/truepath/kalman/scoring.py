"""The likelihood at many rows of parameters, which is what every search and sampler asks for.

One filter spends most of its time waiting for its own last result. So the rows go through in groups, side
by side in a vector register. The start, and any row that needs Joseph's form, go through alone.
"""

import math

import numpy as np

from truepath.arrays import Flags, Floats, Integers
from truepath.kalman import forward
from truepath.kalman.compiling import compiled, inlined
from truepath.kalman.forward import ERROR, LEVER, NOISE, SCALED, Timeline, cancellation, fix_at
from truepath.kalman.lanes import WIDTH, Lanes, any_below, every, lanes_at, on_every_lane, with_lane
from truepath.kalman.state import State, Step, as_round, predict, update

# After this many fixes nothing is diffuse any more, unless they share one instant.
_START = 3


@compiled
def score(timeline: Timeline, steps: Floats, which: Integers, settings: Floats) -> Floats:
    """For each row j of `settings`, with `steps[which[j]]`: the `Sums` that make up the likelihood."""
    sums, done = np.empty((len(settings), 3)), np.zeros(len(settings), np.bool_)
    if len(timeline.kind) > _START and timeline.kind.min() != forward.UNSEEN:
        for first in range(0, len(settings) - 1, WIDTH):
            rows = slice(first, first + WIDTH)
            _score_group(timeline, steps, which[rows], settings[rows], sums[rows], done[rows])
    for j in range(len(settings)):
        if not done[j]:
            sums[j, 0], sums[j, 1], sums[j, 2] = forward.filter_sums(timeline, steps[which[j]], settings[j])
    return sums


@inlined
def _score_group(
    timeline: Timeline, steps: Floats, which: Integers, settings: Floats, sums: Floats, done: Flags
) -> None:
    start = Timeline(timeline.fixes, timeline.kind[:_START], timeline.step, timeline.round)
    filtered, reached = np.empty((_START, LEVER + 1)), np.empty((LEVER + 1, WIDTH))
    tables, noise, error = np.empty(WIDTH, np.int64), every(0.0), every(0.0)
    for k in range(WIDTH):
        j = min(k, len(which) - 1)
        sums[j, 0], sums[j, 1], sums[j, 2] = forward.filter_into(
            start, steps[which[j]], settings[j], filtered
        )
        if filtered[-1, LEVER] < math.inf:
            return
        for column in range(LEVER):
            reached[column, k] = filtered[-1, column]
        tables[k] = which[j]
        noise, error = with_lane(noise, k, settings[j, NOISE]), with_lane(error, k, settings[j, ERROR])
    if timeline.round:
        found = _filter_in_lanes(_loaded(reached), timeline, steps, tables, noise, error, True)
    else:
        found = _filter_in_lanes(_loaded(reached), timeline, steps, tables, noise, error, False)
    for j in range(len(which)):
        sums[j, 0] += found[0][j]
        sums[j, 1] += found[1][j]
        sums[j, 2] += len(timeline.kind) - _START
        done[j] = found[2][j] <= 0.0


@inlined
def _filter_in_lanes(
    state: State, timeline: Timeline, steps: Floats, tables: Integers, noise: Lanes, error: Lanes, round: bool
) -> tuple[Lanes, Lanes, Lanes]:
    """The log-determinants and squares after the start, and the worst cancellation."""
    fixes, kind, step_at, one = timeline.fixes, timeline.kind, timeline.step, every(1.0)
    log_determinants, product, squares, worst = every(0.0), one, every(0.0), every(0.0)
    for i in range(_START, len(kind)):
        before = predict(state, steps_in_lanes(steps, tables, step_at[i - 1], noise))
        if round:
            before = on_every_lane(as_round(before))
        state, size, square = update(before, fix_at(fixes, i, error if kind[i] == SCALED else one, round))
        squares, product, worst = squares + square, product * size, max(worst, cancellation(before, state))
        if any_below(product, every(1e-100)) or any_below(every(1e100), product):
            log_determinants, product = log_determinants + math.log(product), one
    return log_determinants + math.log(product), squares, worst


@inlined
def steps_in_lanes(steps: Floats, tables: Integers, column: int, noise: Lanes) -> Step:
    a = b = c = d = e = every(0.0)
    for k in range(WIDTH):
        t, j, i = steps, tables[k], column
        a, b = with_lane(a, k, t[j, 0, i]), with_lane(b, k, t[j, 1, i])
        c, d, e = with_lane(c, k, t[j, 2, i]), with_lane(d, k, t[j, 3, i]), with_lane(e, k, t[j, 4, i])
    return a, b, noise * c, noise * d, noise * e


@inlined
def _loaded(table: Floats) -> State:
    t = table
    return (
        complex(lanes_at(t, (0,)), lanes_at(t, (1,))),
        complex(lanes_at(t, (2,)), lanes_at(t, (3,))),
        (lanes_at(t, (4,)), lanes_at(t, (5,)), lanes_at(t, (5,)), lanes_at(t, (6,))),
        (lanes_at(t, (7,)), lanes_at(t, (8,)), lanes_at(t, (9,)), lanes_at(t, (10,))),
        (lanes_at(t, (11,)), lanes_at(t, (12,)), lanes_at(t, (12,)), lanes_at(t, (13,))),
    )
