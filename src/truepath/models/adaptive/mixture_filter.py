"""An approximate likelihood: a Kalman filter that keeps one Gaussian for each level of activity.

The exact filter would need a Gaussian for every history. This one merges, by their moments, all that
end at the same level: the interacting multiple model filter of Blom and Bar-Shalom (1988).
"""

import math

from truepath.arrays import Floats
from truepath.kalman.compiling import compiled, inlined
from truepath.kalman.lanes import Lanes, every, lanes_at, on_every_lane, put_lanes, total
from truepath.kalman.matrices import (
    Matrix,
    add,
    apply,
    determinant,
    dot,
    outer,
    scale,
    symmetric,
    times,
    transpose,
)
from truepath.kalman.state import State, as_round, predict, update, whitener
from truepath.models.adaptive.course import LEVELS, Course, Law, anywhere, density, part_of, steps_at

# After this many wild fixes in a row, it is the filter that is lost: the tag was carried, say, from the
# laboratory to the field. It then goes back and allows a leap, at this cost in log-likelihood.
_LOST, _LEAP_COST = 6, 25.0


@compiled
def filter_mixture(
    course: Course, law: Law, log_densities: Floats, leaps: Floats, levels: Floats, parts: Floats
) -> None:
    """Fill in each fix's log density given those before it, and the variance of any leap over a span.

    Unless they are empty, also the chances given the fixes so far: `levels` of the span that ends at each
    knot, and `parts` of each fix, with wild last.
    """
    table, groups, fix_at, mixing = course.parts, course.group, course.fix_at, law.mixing
    steps, switches, planar, wild = law.steps, law.switches, course.planar, course.wild
    count, keep = table.shape[1], len(levels) > 0
    patience = min(_LOST, max(len(groups) // 2, 2))
    state, chance = on_every_lane(anywhere(table, 0, course.far)), lanes_at(law.share, ())
    leaps[:] = 0.0
    i, lost, lost_since, last_fix, last_found = 0, 0, 0, 0, 0
    while i < len(fix_at):
        fix, leap = fix_at[i], leaps[i - 1] if i > 0 else 0.0
        if i > 0:
            state = predict(state, steps_at(steps, course.step_at[i - 1], leap))
        if not planar:
            # Merging widened only the one axis. The other must follow, for determinants to be its square.
            state = on_every_lane(as_round(state))
        if fix >= 0:
            # With nothing to be wild against, the filter must take the fix as it comes.
            stray = wild if i > 0 and leap == 0.0 else 1e-300
            before, likelihood = state, every(stray)
            for j in range(count):
                share = mixing[groups[fix], j, 1] * table[fix, j, 6]
                weight = every(0.0)
                if share > 0.0:
                    seen, size, square = update(before, part_of(table, fix, j, mixing[groups[fix], j, 0]))
                    weight = share * density(square, size, planar)
                    state, likelihood = _merged(state, likelihood, seen, weight)
                if keep:
                    parts[fix, j] = total(chance * weight)
            state = _with_position(before, state[0], state[2])
            forecast = total(chance * likelihood)
            chance = chance * likelihood * (1 / forecast)
            log_densities[fix] = math.log(forecast) - _LEAP_COST * (leap > 0.0) if i > 0 else 0.0
            if keep:
                parts[fix, count] = stray

            lost = lost + 1 if 2 * stray > forecast and i > 0 and leap == 0.0 else 0
            if lost == 1:
                lost_since, last_found = i, last_fix
            last_fix = i
            if lost == patience:
                jump = part_of(table, fix_at[lost_since], count - 1, 1.0)[0] - _on_level(state, 0)[0]
                leaps[last_found:lost_since] = 0.25 * dot(jump, jump) / (lost_since - last_found) + 1e-300
                i, lost, last_fix = last_found + 1, 0, last_found
                continue
        if keep:
            put_lanes(levels, (i,), chance)

        state, chance = _switched(state, chance, switches, course.switch_at[i])
        i += 1


@inlined
def _with_position(state: State, position: complex, spread: Matrix) -> State:
    """The state after news of its position alone, which velocity follows by regression.

    All the parts of a fix share this regression, so the compiler drops the velocity from each one's update.
    """
    p, v, A, B, C = state
    U, W = whitener(A, max(determinant(A), 1e-15 * A[0] * A[3]))
    link = times(U, B)
    slope = times(transpose(times(W, link)), U)
    rest, shared = add(C, -1.0, times(transpose(link), times(W, link))), times(spread, transpose(slope))
    rest = (max(rest[0], 0.0), rest[1], rest[1], max(rest[3], 0.0))
    own = symmetric(add(rest, 1.0, times(slope, shared)))
    return position, v + apply(slope, position - p), spread, shared, own


@inlined
def _switched(state: State, chance: Lanes, switches: Floats, row: int) -> tuple[State, Lanes]:
    """The mean and covariance of all that arrives at each level, and its chance."""
    none = every(0.0)
    arriving, p, v = every(1e-100), none * 0j, none * 0j
    for k in range(LEVELS):
        weight, origin = chance[k] * lanes_at(switches, (row, k)), _on_level(state, k)
        arriving, p, v = arriving + weight, p + weight * (origin[0] - state[0]), v + weight * origin[1]
    per = 1.0 / arriving
    p, v = state[0] + per * p, per * v
    A = B = C = (none, none, none, none)
    for k in range(LEVELS):
        weight, origin = chance[k] * lanes_at(switches, (row, k)) * per, _on_level(state, k)
        dp, dv = origin[0] - p, origin[1] - v
        A = symmetric(add(A, weight, add(origin[2], 1.0, outer(dp, dp))))
        B = add(B, weight, add(origin[3], 1.0, outer(dp, dv)))
        C = symmetric(add(C, weight, add(origin[4], 1.0, outer(dv, dv))))
    return (p, v, A, B, C), arriving


@inlined
def _merged(state: State, weight: Lanes, other: State, others_weight: Lanes) -> tuple[State, Lanes]:
    """The Gaussian with the mean and covariance of two weighted ones together, and its weight."""
    both = weight + others_weight
    old, new = weight * (1.0 / both), others_weight * (1.0 / both)
    p, v, A, B, C = state
    dp, dv = other[0] - p, other[1] - v
    merged = (
        p + new * dp,
        v + new * dv,
        symmetric(add(scale(old, add(A, new, outer(dp, dp))), new, other[2])),
        add(scale(old, add(B, new, outer(dp, dv))), new, other[3]),
        symmetric(add(scale(old, add(C, new, outer(dv, dv))), new, other[4])),
    )
    return merged, both


@inlined
def _on_level(state: Lanes, k: int) -> State:
    p, v, A, B, C = state
    return complex(p.real[k], p.imag[k]), complex(v.real[k], v.imag[k]), _lane(A, k), _lane(B, k), _lane(C, k)


@inlined
def _lane(matrix: Lanes, k: int) -> Matrix:
    return matrix[0][k], matrix[1][k], matrix[2][k], matrix[3][k]
