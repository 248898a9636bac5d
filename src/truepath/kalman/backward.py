"""The backward pass: the smoother and exact path draws. Both repeat the step of `reverse`."""

import numpy as np

from truepath.arrays import Floats, Points
from truepath.kalman.compiling import compiled, inlined
from truepath.kalman.forward import LEVER, NOISE, RETENTION, START_VELOCITY, Timeline, step_of
from truepath.kalman.matrices import (
    add,
    symmetric,
)
from truepath.kalman.reverse import deviate, look_back, mean_given
from truepath.kalman.state import STATE_SIZE, as_round, contract, inner, load, row_times, store


@compiled
def smooth(timeline: Timeline, steps: Floats, settings: Floats, filtered: Floats) -> Floats:
    """The belief at each time, given all the fixes, as rows that `state.load` reads."""
    smoothed = np.empty((len(filtered), STATE_SIZE))
    smooth_into(timeline, steps, settings, filtered, smoothed)
    return smoothed


@compiled
def smooth_into(
    timeline: Timeline, steps: Floats, settings: Floats, filtered: Floats, smoothed: Floats
) -> None:
    """`smooth` into an array of the caller's, which may be `filtered` itself."""
    if timeline.round:
        run_smoother(timeline, steps, settings, filtered, True, smoothed)
    else:
        run_smoother(timeline, steps, settings, filtered, False, smoothed)


@inlined
def run_smoother(
    timeline: Timeline, steps: Floats, settings: Floats, filtered: Floats, round: bool, smoothed: Floats
) -> None:
    last = len(filtered) - 1
    later = load(filtered, last)
    store(smoothed, last, later)
    for i in range(last - 1, -1, -1):
        retention = steps[RETENTION, timeline.step[i]] if len(steps) > RETENTION else 1.0
        state, step = (
            contract(load(filtered, i), retention),
            step_of(steps, timeline.step[i], settings[NOISE]),
        )
        if round:
            state, later = as_round(state), as_round(later)
        J, (A, B, C) = look_back(state, step, filtered[i, LEVER], settings[START_VELOCITY])
        p, v = mean_given(state, step, J, later[0], later[1])
        top = row_times(J[0], J[1], later[2:])
        bottom = row_times(J[2], J[3], later[2:])
        later = (
            p,
            v,
            symmetric(add(A, 1.0, inner(top, J[0], J[1]))),
            add(B, 1.0, inner(top, J[2], J[3])),
            symmetric(add(C, 1.0, inner(bottom, J[2], J[3]))),
        )
        if retention < 1.0:
            later = contract(later, 1.0 / retention)
        store(smoothed, i, later)


@compiled
def draw_paths(timeline: Timeline, steps: Floats, settings: Floats, filtered: Floats, paths: Points) -> None:
    """Turn `paths`, of shape (draws, n, 2), from standard normals into positions and velocities."""
    if timeline.round:
        run_draws(timeline, steps, settings, filtered, True, paths)
    else:
        run_draws(timeline, steps, settings, filtered, False, paths)


@inlined
def run_draws(
    timeline: Timeline, steps: Floats, settings: Floats, filtered: Floats, round: bool, paths: Points
) -> None:
    last = len(filtered) - 1
    state = load(filtered, last)
    for d in range(len(paths)):
        dp, dv = deviate(state[2:], paths[d, last, 0], paths[d, last, 1])
        paths[d, last, 0], paths[d, last, 1] = state[0] + dp, state[1] + dv
    for i in range(last - 1, -1, -1):
        retention = steps[RETENTION, timeline.step[i]] if len(steps) > RETENTION else 1.0
        state, step = (
            contract(load(filtered, i), retention),
            step_of(steps, timeline.step[i], settings[NOISE]),
        )
        if round:
            state = as_round(state)
        J, covariance = look_back(state, step, filtered[i, LEVER], settings[START_VELOCITY])
        for d in range(len(paths)):
            p, v = mean_given(state, step, J, paths[d, i + 1, 0], paths[d, i + 1, 1])
            dp, dv = deviate(covariance, paths[d, i, 0], paths[d, i, 1])
            paths[d, i, 0], paths[d, i, 1] = (1.0 / retention) * (p + dp), v + dv
