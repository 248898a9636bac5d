"""A Gaussian belief about position and velocity, and the two things that change it: time and a fix.

A state is (p, v, A, B, C): the mean position and velocity, and the blocks of the covariance
[[A, B], [Bᵀ, C]].
"""

from truepath.arrays import Floats
from truepath.kalman.compiling import inlined
from truepath.kalman.matrices import (
    Matrix,
    add,
    adjugate,
    apply,
    determinant,
    diagonal,
    dot,
    scale,
    symmetric,
    times,
    transpose,
)

type State = tuple[complex, complex, Matrix, Matrix, Matrix]
type Covariance = tuple[Matrix, Matrix, Matrix]
type Step = tuple[float, float, float, float, float]
# A position, its error's covariance, and that covariance's determinant. The determinant is given
# apart because on a thin ellipse it cannot be recovered from the covariance.
type Fix = tuple[complex, Matrix, float]

STATE_SIZE = 14


@inlined
def predict(state: State, step: Step) -> State:
    p, v, A, B, C = state
    drift, decay, q_pp, q_pv, q_vv = step
    carried = add(B, drift, C)
    return (
        p + drift * v,
        decay * v,
        symmetric(add(add(add(diagonal(q_pp), 1.0, A), drift, transpose(B)), drift, carried)),
        add(diagonal(q_pv), decay, carried),
        add(diagonal(q_vv), decay * decay, C),
    )


@inlined
def contract(state: State, retention: float) -> State:
    """Multiply the position. Followed by `predict`, the transition is [[retention, drift], [0, decay]]."""
    p, v, A, B, C = state
    return retention * p, v, scale(retention * retention, A), scale(retention, B), C


@inlined
def update(state: State, fix: Fix) -> tuple[State, float, float]:
    """Condition on a fix. Also gives the innovation's determinant and squared Mahalanobis length.

    With S = A + R, the new A is (|R| A + |A| R) / |S|. Nothing is subtracted, so it stays exact when
    a year's uncertainty meets a precise fix, or when a fix says nothing along one axis.
    """
    p, v, A, B, C = state
    z, R, det_R = fix
    det_A = max(determinant(A), 0.0)
    cross = times(R, adjugate(A))
    det_S = det_A + det_R + max(cross[0] + cross[3], 0.0)
    shrink = 1.0 / det_S
    U, W = whitener(add(A, 1.0, R), det_S)
    kept = add(diagonal(det_R), 1.0, cross)
    surprise, link = apply(U, z - p), times(U, B)
    pull = apply(W, surprise)
    learnt = add(C, -1.0, times(transpose(link), times(W, link)))
    updated = (
        z - shrink * apply(kept, z - p),
        v + apply(transpose(link), pull),
        scale(shrink, add(scale(det_R, A), det_A, R)),
        scale(shrink, times(kept, B)),
        (max(learnt[0], 0.0), learnt[1], learnt[1], max(learnt[3], 0.0)),
    )
    return updated, det_S, dot(surprise, pull)


@inlined
def whitener(S: Matrix, det_S: float) -> tuple[Matrix, Matrix]:
    """`matrices.decorrelate` for an innovation, whose determinant is known better than its entries."""
    # Where errors differ a hundred million times over, rounding must not be rewarded with a negative square.
    xx = abs(S[0])
    first = 1.0 / xx
    return (1.0, 0.0, -S[1] * first, 1.0), (first, 0.0, 0.0, xx * (1.0 / det_S))


@inlined
def sandwich(left: Matrix, right: Matrix, covariance: Covariance) -> Matrix:
    """The covariance of left·p + right·v."""
    return symmetric(inner(row_times(left, right, covariance), left, right))


@inlined
def row_times(left: Matrix, right: Matrix, covariance: Covariance) -> tuple[Matrix, Matrix]:
    """The covariances of left·p + right·v with p and with v."""
    A, B, C = covariance
    return add(times(left, A), 1.0, times(right, transpose(B))), add(times(left, B), 1.0, times(right, C))


@inlined
def inner(row: tuple[Matrix, Matrix], left: Matrix, right: Matrix) -> Matrix:
    """From a vector's covariances with p and with v, that with left·p + right·v."""
    return add(times(row[0], transpose(left)), 1.0, times(row[1], transpose(right)))


@inlined
def as_round(state: State) -> State:
    """Tell the compiler that both axes share one covariance, so that it works out only one."""
    p, v, A, B, C = state
    return p, v, diagonal(A[0]), diagonal(B[0]), diagonal(C[0])


@inlined
def load(table: Floats, row: int) -> State:
    t, i = table, row
    return (
        complex(t[i, 0], t[i, 1]),
        complex(t[i, 2], t[i, 3]),
        (t[i, 4], t[i, 5], t[i, 5], t[i, 6]),
        (t[i, 7], t[i, 8], t[i, 9], t[i, 10]),
        (t[i, 11], t[i, 12], t[i, 12], t[i, 13]),
    )


@inlined
def store(table: Floats, row: int, state: State) -> None:
    t, i = table, row
    p, v, A, B, C = state
    t[i, 0], t[i, 1], t[i, 2], t[i, 3] = p.real, p.imag, v.real, v.imag
    t[i, 4], t[i, 5], t[i, 6] = A[0], A[1], A[3]
    t[i, 7], t[i, 8], t[i, 9], t[i, 10] = B
    t[i, 11], t[i, 12], t[i, 13] = C[0], C[1], C[3]
