"""Exact Gibbs sampling of histories, with the path integrated out.

A backward filter first sums up what the later fixes say about the state at each knot. Going forward,
the level of each span and the part of the fix that ends it are then drawn together from their exact
law given all the rest, at a cost that does not depend on the track's length (Gerlach, Carter and Kohn
2000). The movement is reversible, so the backward filter is the forward one with velocity negated.
"""

import numpy as np

from truepath.arrays import Floats, Integers
from truepath.kalman.compiling import compiled, inlined
from truepath.kalman.lanes import every, lanes_at, least, put_lanes
from truepath.kalman.matrices import (
    IDENTITY,
    ZERO,
    Matrix,
    add,
    adjugate,
    apply,
    determinant,
    dot,
    inverse,
    scale,
    symmetric,
    times,
    transpose,
)
from truepath.kalman.state import STATE_SIZE, State, load, predict, store, update
from truepath.models.adaptive.course import (
    LEVELS,
    Choices,
    Course,
    Law,
    anywhere,
    density,
    part_of,
    pick,
    step_at,
    steps_at,
)

# The later fixes' likelihood: z = p + L·v is measured with covariance U, times exp(h·v − v·G·v / 2).
Evidence = tuple[complex, Matrix, Matrix, Matrix, complex]


@compiled
def first_history(
    course: Course,
    law: Law,
    level_chances: Floats,
    part_chances: Floats,
    uniforms: Floats,
    levels: Choices,
    parts: Choices,
) -> None:
    """A history to start from, out of the mixture filter's chances."""
    weights = np.empty(LEVELS)
    for i in range(len(levels), 0, -1):
        for k in range(LEVELS):
            onward = law.switches[course.switch_at[i], k, levels[i]] if i < len(levels) else 1.0
            weights[k] = level_chances[i, k] * onward
        levels[i - 1] = pick(weights, LEVELS, uniforms[0, i])
    for fix in range(len(parts)):
        parts[fix] = pick(part_chances[fix], part_chances.shape[1], uniforms[1, fix])


@compiled
def sweep(course: Course, law: Law, leaps: Floats, uniforms: Floats, levels: Choices, parts: Choices) -> None:
    """Redraw each of the `levels` and `parts` in turn, once for each pair of rows of `uniforms`."""
    table, groups, fix_at, mixing = course.parts, course.group, course.fix_at, law.mixing
    steps, switches, planar, wild = law.steps, law.switches, course.planar, course.wild
    rows, switch_at = course.step_at, course.switch_at
    knots, count = len(fix_at), table.shape[1]
    onward = switches.transpose(0, 2, 1).copy()
    later = np.empty((knots, STATE_SIZE))
    chances = np.empty((count + 1, LEVELS))
    for turn in range(0, len(uniforms), 2):
        state = anywhere(table, len(groups) - 1, course.far)
        for i in range(knots - 1, -1, -1):
            store(later, i, state)
            state = _seen(state, table, groups, mixing, parts, fix_at[i])
            if i > 0:
                state = predict(state, step_at(steps, rows[i - 1], levels[i - 1], leaps[i - 1]))

        state = anywhere(table, 0, course.far)
        for i in range(knots):
            # No span ends at the first knot. A step from anywhere changes nothing, so any will do.
            span, fix, evidence = max(i - 1, 0), fix_at[i], _evidence(load(later, i))
            row, leap = rows[span], leaps[span]
            p, A, square, size = _meet(predict(state, steps_at(steps, row, leap)), evidence)
            weights = density(square - least(square), size, planar)
            if i > 1:
                weights = weights * lanes_at(switches, (switch_at[span], levels[i - 2]))
            else:
                weights = weights * lanes_at(law.share, ())
            if i < knots - 1:
                weights = weights * lanes_at(onward, (switch_at[i], levels[i]))
            likelihood = every(wild)
            for j in range(count if fix >= 0 else 0):
                share, weight = mixing[groups[fix], j, 1] * table[fix, j, 6], every(0.0)
                if share > 0.0:
                    _, size, square = update(
                        (p, 0j, A, ZERO, ZERO), part_of(table, fix, j, mixing[groups[fix], j, 0])
                    )
                    weight = share * density(square, size, planar)
                likelihood = likelihood + weight
                put_lanes(chances, (j,), weight)
            level = pick(weights * likelihood, LEVELS, uniforms[turn, i])
            if fix >= 0:
                chances[count, level] = wild
                parts[fix] = pick(chances[:, level], count + 1, uniforms[turn + 1, i])
            if i > 0:
                levels[span] = level
                state = predict(state, step_at(steps, row, level, leap))
            state = _seen(state, table, groups, mixing, parts, fix)


@inlined
def _seen(state: State, table: Floats, groups: Integers, mixing: Floats, parts: Choices, fix: int) -> State:
    if fix < 0 or parts[fix] == table.shape[1]:
        return state
    return update(state, part_of(table, fix, parts[fix], mixing[groups[fix], parts[fix], 0]))[0]


@inlined
def _evidence(reversed_state: State) -> Evidence:
    """The backward filter's belief, with the heading's own prior divided out."""
    p, v, A, B, C = reversed_state
    precision = inverse(C)
    L = times(B, precision)
    U = symmetric(add(A, -1.0, times(L, transpose(B))))
    return p - apply(L, v), L, U, add(precision, -1.0, IDENTITY), -apply(precision, v)


@inlined
def _meet(state: State, evidence: Evidence) -> tuple[complex, Matrix, float, float]:
    """The position's mean and covariance given both, then the square and determinant of their agreement."""
    p, v, A, B, C = state
    z, L, U, G, h = evidence
    N = add(IDENTITY, 1.0, times(C, G))
    shrink = scale(1.0 / determinant(N), adjugate(N))
    slope = h - apply(G, v)
    pull = apply(transpose(shrink), slope)
    square = -dot(slope, apply(C, pull)) - dot(v, h + slope)
    p, v, linked = p + apply(B, pull), v + apply(C, pull), times(B, transpose(shrink))
    A, B, C = add(A, -1.0, times(linked, times(G, transpose(B)))), linked, times(shrink, C)

    with_z = add(A, 1.0, times(B, transpose(L)))
    rest = add(U, 1.0, times(add(B, 1.0, times(L, C)), transpose(L)))
    S = symmetric(add(rest, 1.0, transpose(with_z)))
    size = max(determinant(S), 1e-300)
    precision, surprise = scale(1.0 / size, adjugate(S)), z - p - apply(L, v)
    pull = apply(precision, surprise)
    # What is left of A is worked out as a product, which stays exact when the earlier fixes say little.
    kept = add(times(with_z, times(precision, rest)), -1.0, times(B, transpose(L)))
    return (
        p + apply(with_z, pull),
        symmetric(kept),
        square + dot(surprise, pull),
        size * max(determinant(N), 1e-300),
    )
