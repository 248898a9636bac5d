"""The backward pass: the Rauch–Tung–Striebel smoother, and exact path draws by backward sampling.

Both repeat one step. The law of a state given the next state and the fixes so far is Gaussian:

    x = m + J (x′ − F m) + noise

The next state is taken as two measurements of this one. That needs no inverse of the step's noise
or of the predicted covariance, so either may be singular.
"""

import math

from truepath.arrays import Floats, Points
from truepath.kalman.compiling import compiled, inlined
from truepath.kalman.forward import LEVER, NOISE, RETENTION, START_VELOCITY, Timeline, step_of
from truepath.kalman.matrices import (
    IDENTITY,
    ZERO,
    Matrix,
    add,
    apply,
    decorrelate,
    diagonal,
    root,
    scale,
    symmetric,
    times,
    transpose,
)
from truepath.kalman.state import (
    Covariance,
    State,
    Step,
    as_round,
    contract,
    inner,
    load,
    predict,
    row_times,
    store,
)

type Gain = tuple[Matrix, Matrix, Matrix, Matrix]  # J, by rows of blocks


@compiled
def smooth_into(
    timeline: Timeline, steps: Floats, settings: Floats, filtered: Floats, smoothed: Floats
) -> None:
    """The belief at each time given all the fixes, into an array that may be `filtered` itself."""
    if timeline.round:
        _run_smoother(timeline, steps, settings, filtered, True, smoothed)
    else:
        _run_smoother(timeline, steps, settings, filtered, False, smoothed)


@inlined
def _run_smoother(
    timeline: Timeline, steps: Floats, settings: Floats, filtered: Floats, round: bool, smoothed: Floats
) -> None:
    last = len(filtered) - 1
    later = load(filtered, last)
    store(smoothed, last, later)
    for i in range(last - 1, -1, -1):
        state, step, retention = _before_step(timeline, steps, settings, filtered, i)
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
        _run_draws(timeline, steps, settings, filtered, True, paths)
    else:
        _run_draws(timeline, steps, settings, filtered, False, paths)


@inlined
def _run_draws(
    timeline: Timeline, steps: Floats, settings: Floats, filtered: Floats, round: bool, paths: Points
) -> None:
    last = len(filtered) - 1
    state = load(filtered, last)
    for d in range(len(paths)):
        dp, dv = deviate(state[2:], paths[d, last, 0], paths[d, last, 1])
        paths[d, last, 0], paths[d, last, 1] = state[0] + dp, state[1] + dv
    for i in range(last - 1, -1, -1):
        state, step, retention = _before_step(timeline, steps, settings, filtered, i)
        if round:
            state = as_round(state)
        J, covariance = look_back(state, step, filtered[i, LEVER], settings[START_VELOCITY])
        for d in range(len(paths)):
            p, v = mean_given(state, step, J, paths[d, i + 1, 0], paths[d, i + 1, 1])
            dp, dv = deviate(covariance, paths[d, i, 0], paths[d, i, 1])
            paths[d, i, 0], paths[d, i, 1] = (1.0 / retention) * (p + dp), v + dv


@inlined
def _before_step(
    timeline: Timeline, steps: Floats, settings: Floats, filtered: Floats, i: int
) -> tuple[State, Step, float]:
    """Row i's state with its position already multiplied by the retention, which the caller then undoes."""
    column = timeline.step[i]
    retention = steps[RETENTION, column] if len(steps) > RETENTION else 1.0
    return contract(load(filtered, i), retention), step_of(steps, column, settings[NOISE]), retention


@inlined
def look_back(state: State, step: Step, lever: float, start_velocity: float) -> tuple[Gain, Covariance]:
    """The gain J and the covariance of this state given the next."""
    drift, decay, q_pp, q_pv, q_vv = step
    if drift == 0.0 and decay == 1.0 and q_pp == 0.0 and q_vv == 0.0:
        return (IDENTITY, ZERO, ZERO, IDENTITY), (ZERO, ZERO, ZERO)
    if lever < math.inf:
        return _look_back_diffuse(state, step, lever, start_velocity)
    # The next velocity measures decay·v. Then p′ − tilt·v′, whose noise is independent, measures p + reach·v.
    tilt = q_pv / q_vv if q_vv > 0.0 else 0.0
    reach = drift - tilt * decay
    Vv, Vp, covariance = _observe(_swap(state[2:]), decay, diagonal(q_vv))
    Pp, Pv, covariance = _observe_ahead(_swap(covariance), reach, diagonal(max(q_pp - tilt * q_pv, 0.0)))
    spent = add(add(diagonal(tilt), 1.0, Vp), reach, Vv)
    return (Pp, add(Vp, -1.0, times(Pp, spent)), Pv, add(Vv, -1.0, times(Pv, spent))), covariance


@inlined
def mean_given(state: State, step: Step, J: Gain, p: complex, v: complex) -> tuple[complex, complex]:
    expected = predict(state, step)
    dp, dv = p - expected[0], v - expected[1]
    return state[0] + (apply(J[0], dp) + apply(J[1], dv)), state[1] + apply(J[2], dp) + apply(J[3], dv)


@inlined
def deviate(covariance: Covariance, for_p: complex, for_v: complex) -> tuple[complex, complex]:
    """Colour standard normals. Velocity goes first, as it is position that a step may pin exactly."""
    A, B, C = covariance
    U, W = decorrelate(C)
    shared = times(transpose(times(U, transpose(B))), root(W))
    own = root(add(A, -1.0, times(shared, transpose(shared))))
    return apply(shared, for_v) + apply(own, for_p), apply(root(C), for_v)


@inlined
def _look_back_diffuse(state: State, step: Step, lever: float, velocity: float) -> tuple[Gain, Covariance]:
    """With nothing known of position, the step simply runs in reverse."""
    drift, decay, q_pp, q_pv, q_vv = step
    if velocity == math.inf:
        back, keep, velocity = drift / decay, 1.0 / decay, 0.0
    else:
        total = decay * decay * velocity + q_vv
        per = 1.0 / total if total > 0.0 else 0.0
        back, keep = (drift * decay * velocity + q_pv) * per, decay * velocity * per
    in_p, in_v = back * decay - drift, 1.0 - keep * decay
    covariance = (
        diagonal(in_p * in_p * velocity + q_pp - 2.0 * back * q_pv + back * back * q_vv),
        diagonal(in_p * in_v * velocity + keep * (q_pv - back * q_vv)),
        diagonal(in_v * in_v * velocity + keep * keep * q_vv),
    )
    Kp, Kv = ZERO, ZERO
    if lever >= 0.0:
        Kp, Kv, covariance = _observe_ahead(covariance, -lever, state[2])
    arm = back + lever * keep
    J = (
        add(IDENTITY, -1.0, Kp),
        add(diagonal(-back), arm, Kp),
        scale(-1.0, Kv),
        add(diagonal(keep), arm, Kv),
    )
    return J, covariance


@inlined
def _observe(covariance: Covariance, k: float, R: Matrix) -> tuple[Matrix, Matrix, Covariance]:
    """Measure k times the first of two vectors, with error R: the gain of each, and what is left."""
    A, B, C = covariance
    U, W = decorrelate(add(R, k * k, A))
    link = times(U, B)
    weighted = transpose(times(W, link))
    first, second = times(transpose(times(W, times(U, A))), U), times(weighted, U)
    left = (
        symmetric(times(first, R)),
        transpose(times(second, R)),
        symmetric(add(C, -k * k, times(weighted, link))),
    )
    return scale(k, first), scale(k, second), left


@inlined
def _observe_ahead(covariance: Covariance, reach: float, R: Matrix) -> tuple[Matrix, Matrix, Covariance]:
    """Measure p + reach·v."""
    K, Kv, covariance = _observe(_shear(covariance, reach), 1.0, R)
    return add(K, -reach, Kv), Kv, _shear(covariance, -reach)


@inlined
def _shear(covariance: Covariance, reach: float) -> Covariance:
    A, B, C = covariance
    return predict((0j, 0j, A, B, C), (reach, 1.0, 0.0, 0.0, 0.0))[2:]


@inlined
def _swap(covariance: Covariance) -> Covariance:
    return covariance[2], transpose(covariance[1]), covariance[0]
