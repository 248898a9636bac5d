"""The forward pass: the Kalman filter, with an exactly diffuse start.

An infinite variance is never approximated by a large one. A diffuse position is set by the first
fix. A diffuse velocity is set by the next fix at a later time; until then the filter follows
position − lever · velocity, the one quantity that it knows. Fixes that are spent in this way add
nothing to the likelihood.

Steps with a row of retentions describe a stationary process about the origin, where nothing is diffuse.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from truepath.arrays import Floats, Integers
from truepath.kalman.compiling import compiled, inlined
from truepath.kalman.matrices import IDENTITY, ZERO, add, apply, diagonal, root, scale, times, transpose
from truepath.kalman.state import (
    STATE_SIZE,
    Fix,
    State,
    Step,
    as_round,
    contract,
    predict,
    sandwich,
    store,
    update,
    whitener,
)

# What a time holds: no fix, a fix of known error, or one whose error the settings multiply.
UNSEEN, FIXED, SCALED = 0, 1, 2

# The entries of `settings`, as `Settings` names them.
NOISE, ERROR, START_POSITION, START_VELOCITY, FIRST_FIX_COUNTS, START_COVARIANCE = range(6)
# The row of `steps` that only a stationary process has.
RETENTION = 5

# The columns that follow each filtered state. The lever is -1 before the first fix, and infinite
# once the velocity is known. The residual is the whitened innovation; it and its log-determinant
# are left at zero where `COUNTED` is.
LEVER, COUNTED, RESIDUAL_X, RESIDUAL_Y, LOG_DETERMINANT = range(STATE_SIZE, STATE_SIZE + 5)
FILTERED_SIZE = STATE_SIZE + 5
_FIELDS = np.dtype(
    [
        ("position", complex),
        ("velocity", complex),
        ("position_covariance", float, 3),  # xx, xy, yy
        ("cross_covariance", float, 4),  # xx, xy, yx, yy
        ("velocity_covariance", float, 3),
        ("lever", float),
        ("counted", float),
        ("residual", complex),
        ("log_determinant", float),
    ]
)

# A variance that falls to this share of itself by subtraction has lost too many digits.
_CANCELLED = 1e-5

# The innovations' log-determinants, their squared lengths and their number.
type Sums = tuple[float, float, float]


class Timeline(NamedTuple):
    fixes: Floats  # (6, n): x, y, and the error covariance's xx, xy, yy and determinant
    kind: NDArray[np.int8]  # (n,): UNSEEN, FIXED or SCALED
    step: Integers  # (n - 1,): the column of `steps` that leads from each time to the next
    round: bool  # every error is the same in all directions


class Settings(NamedTuple):
    """Each field is a number, or one for each row of parameters."""

    noise: ArrayLike  # multiplies the steps' noise covariance
    error: ArrayLike  # multiplies the error covariance of SCALED fixes
    position_variance: ArrayLike  # at the start, where either variance may be infinite
    velocity_variance: ArrayLike
    first_fix_counts: bool = True
    start_covariance: ArrayLike = 0.0  # of position with velocity, in a stationary process

    def table(self) -> Floats:
        """A row for each row of parameters, as the kernels take them."""
        table = np.empty((np.size(self.noise), len(self)))
        for column, values in enumerate(self):
            table[:, column] = values
        return table


def named(states: Floats) -> NDArray[np.void]:
    """A view of filtered or smoothed states, with a name for each field."""
    return states.view(_FIELDS)[:, 0]


@compiled
def filter_sums(timeline: Timeline, steps: Floats, settings: Floats) -> Sums:
    nowhere = np.empty((0, FILTERED_SIZE))
    if timeline.round:
        return run_forward(timeline, steps, settings, True, False, nowhere)
    return run_forward(timeline, steps, settings, False, False, nowhere)


@compiled
def filter_states(timeline: Timeline, steps: Floats, settings: Floats) -> Floats:
    """The belief at each time, given the fixes up to it."""
    filtered = np.empty((len(timeline.kind), FILTERED_SIZE))
    filter_into(timeline, steps, settings, filtered)
    return filtered


@compiled
def filter_into(timeline: Timeline, steps: Floats, settings: Floats, filtered: Floats) -> Sums:
    """`filter_states` into an array of the caller's, since fresh memory costs more than the filter."""
    if timeline.round:
        return run_forward(timeline, steps, settings, True, True, filtered)
    return run_forward(timeline, steps, settings, False, True, filtered)


@inlined
def run_forward(
    timeline: Timeline, steps: Floats, settings: Floats, round: bool, keep: bool, filtered: Floats
) -> Sums:
    """The filter itself. Give `round` and `keep` as literals, and unused work is compiled away.

    Residuals are worked out only if `filtered` has their columns.
    """
    fixes, kind, step_at = timeline.fixes, timeline.kind, timeline.step
    noise, error = settings[NOISE], settings[ERROR]
    state: State = (0j, 0j, ZERO, ZERO, ZERO)
    lever, stationary = -1.0, len(steps) > RETENTION
    log_determinants, product, squares, count = 0.0, 1.0, 0.0, 0.0
    for i in range(len(kind)):
        counts = kind[i] != UNSEEN
        fix = fix_at(fixes, i, error if kind[i] == SCALED else 1.0, round)
        earlier = state
        if lever == math.inf:
            if stationary:
                earlier = contract(state, steps[RETENTION, step_at[i - 1]])
            state = predict(earlier, step_of(steps, step_at[i - 1], noise))
        elif stationary:
            A, B = diagonal(settings[START_POSITION]), diagonal(settings[START_COVARIANCE])
            state, lever = (0j, 0j, A, B, diagonal(settings[START_VELOCITY])), math.inf
        elif lever >= 0.0:
            state, lever = _predict_diffuse(state, lever, step_of(steps, step_at[i - 1], noise))
            if counts and lever > 0.0:
                state, lever, counts = _update_diffuse(state, lever, fix), math.inf, False
        elif counts:
            counts = settings[START_POSITION] < math.inf
            known = settings[START_VELOCITY] < math.inf
            A = diagonal(settings[START_POSITION]) if counts else fix[1]
            state = (fix[0], 0j, A, ZERO, diagonal(settings[START_VELOCITY] if known else 0.0))
            lever = math.inf if known else 0.0
            if counts and not settings[FIRST_FIX_COUNTS]:
                state, counts = update(state, fix)[0], False
        if round:
            state = as_round(state)
        if counts:
            before = state
            state, size, square = update(state, fix)
            if cancellation(before, state) > 0.0:
                step = step_of(steps, step_at[i - 1], noise)
                state = _joseph_form(earlier, step, before, state, fix, size)
            squares += square
            count += 1.0
            # One logarithm serves many fixes.
            product *= size
            if not 1e-100 < product < 1e100:
                log_determinants, product = log_determinants + math.log(product), 1.0
            if keep and filtered.shape[1] > COUNTED:
                _keep_residual(filtered, i, before, fix, size)
        elif keep:
            filtered[i, COUNTED:] = 0.0
        if keep:
            store(filtered, i, state)
            filtered[i, LEVER] = lever
    return log_determinants + math.log(product), squares, count


@inlined
def cancellation(before: State, after: State) -> float:
    """Above zero where an update has left too few digits in the velocity's variance."""
    return _CANCELLED * (before[4][0] + before[4][3]) - (after[4][0] + after[4][3])


@inlined
def step_of(steps: Floats, k: int, noise: float) -> Step:
    return steps[0, k], steps[1, k], noise * steps[2, k], noise * steps[3, k], noise * steps[4, k]


@inlined
def fix_at(fixes: Floats, i: int, error: float, round: bool) -> Fix:
    z = complex(fixes[0, i], fixes[1, i])
    if round:
        variance = error * fixes[2, i]
        return z, scale(variance, IDENTITY), variance * variance
    return z, scale(error, (fixes[2, i], fixes[3, i], fixes[3, i], fixes[4, i])), error * error * fixes[5, i]


@inlined
def _predict_diffuse(state: State, lever: float, step: Step) -> tuple[State, float]:
    drift, decay, q_pp, q_pv, q_vv = step
    lever = (lever + drift) / decay
    spread = diagonal(q_pp - 2.0 * lever * q_pv + lever * lever * q_vv)
    return (state[0], 0j, add(state[2], 1.0, spread), ZERO, ZERO), lever


@inlined
def _update_diffuse(state: State, lever: float, fix: Fix) -> State:
    z, R, _ = fix
    k = 1.0 / lever
    return z, k * (z - state[0]), R, scale(k, R), scale(k * k, add(state[2], 1.0, R))


@inlined
def _joseph_form(earlier: State, step: Step, before: State, after: State, fix: Fix, size: float) -> State:
    """The velocity's covariance in Joseph's form, for when one fix tells nearly all that is known of it.

    That happens when a silence follows a first burst. With gain K, the error left in the velocity is a
    linear function of the earlier state, the step's noise and the fix's error, so their variances add.
    """
    drift, decay, q_pp, q_pv, q_vv = step
    U, W = whitener(add(before[2], 1.0, fix[1]), size)
    K = times(transpose(times(W, times(U, before[3]))), U)
    carried = sandwich(K, add(diagonal(-decay), drift, K), earlier[2:])
    added = sandwich(K, diagonal(-1.0), (add(diagonal(q_pp), 1.0, fix[1]), diagonal(q_pv), diagonal(q_vv)))
    return after[0], after[1], after[2], after[3], add(carried, 1.0, added)


@inlined
def _keep_residual(filtered: Floats, i: int, before: State, fix: Fix, size: float) -> None:
    U, W = whitener(add(before[2], 1.0, fix[1]), size)
    residual = apply(root(W), apply(U, fix[0] - before[0]))
    filtered[i, COUNTED] = 1.0
    filtered[i, RESIDUAL_X], filtered[i, RESIDUAL_Y] = residual.real, residual.imag
    filtered[i, LOG_DETERMINANT] = math.log(size)
