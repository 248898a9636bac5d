"""An approximate likelihood: a Kalman filter that keeps one Gaussian for each level of activity.

The exact filter would need a Gaussian for every history. This one merges, by their moments, all that
end at the same level: the interacting multiple model filter of Blom and Bar-Shalom (1988). Loops over
the levels are kept free of branches, so that each compiles to one pass of vector instructions.
"""

import math

import numpy as np

from truepath.adaptive.activity import LEVELS
from truepath.adaptive.course import Course, Law, anywhere, density, part_of, step_at
from truepath.arrays import Floats
from truepath.compiling import compiled, inlined
from truepath.kalman.matrices import add, dot, outer, scale
from truepath.kalman.state import STATE_SIZE, State, load, predict, store, update

_WEIGHT = STATE_SIZE

# After this many wild fixes in a row, it is the filter that is lost: the tag was carried, say, from the
# laboratory to the field. It then goes back and allows a leap, at this cost in log-likelihood.
_LOST, _LEAP_COST = 6, 12.0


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
    work = np.zeros((32, LEVELS))
    before, after = work[:16].T, work[16:].T
    chances = np.zeros((count + 1, LEVELS))
    for k in range(LEVELS):
        store(before, k, anywhere(table, 0, course.far))
        before[k, _WEIGHT] = law.share[k]
    leaps[:] = 0.0
    patience = min(_LOST, max(len(groups) // 2, 2))
    i, lost, lost_since = 0, 0, 0
    while i < len(fix_at):
        fix = fix_at[i]
        if i > 0:
            row, leap = course.step_at[i - 1], leaps[i - 1]
            for k in range(LEVELS):
                store(before, k, predict(load(before, k), step_at(steps, row, k, leap)))
        for k in range(LEVELS):
            store(after, k, load(before, k))
            after[k, _WEIGHT] = 1.0 if fix < 0 else wild if i > 0 else 1e-300
        if fix >= 0:
            for j in range(count):
                chance = mixing[groups[fix], j, 1] * table[fix, j, 6]
                if chance == 0.0:
                    chances[j] = 0.0
                    continue
                part = part_of(table, fix, j, mixing[groups[fix], j, 0])
                for k in range(LEVELS):
                    state, size, square = update(load(before, k), part)
                    weight = chance * density(square, size, planar)
                    _absorb(after, k, state, weight)
                    chances[j, k] = weight * before[k, _WEIGHT]
        total = 0.0
        for k in range(LEVELS):
            after[k, _WEIGHT] *= before[k, _WEIGHT]
            total += after[k, _WEIGHT]
        for k in range(LEVELS):
            after[k, _WEIGHT] /= total
        if keep:
            for k in range(LEVELS):
                levels[i, k] = after[k, _WEIGHT]

        if fix >= 0:
            leapt = i > 0 and leaps[i - 1] > 0.0
            log_densities[fix] = math.log(total) - _LEAP_COST * leapt if i > 0 else 0.0
            if keep:
                for j in range(count):
                    parts[fix, j] = chances[j].sum()
                parts[fix, count] = wild if i > 0 else 0.0
            lost = lost + 1 if i > 0 and 2 * wild > total and not leapt else 0
            if lost == 1:
                lost_since = i
            if lost == patience:
                jump = part_of(table, fix_at[lost_since], count - 1, 1.0)[0] - load(after, 0)[0]
                i, lost, leaps[lost_since - 1] = lost_since, 0, dot(jump, jump) + 1e-300
                continue

        row = course.switch_at[i]
        for k in range(LEVELS):
            store(before, k, load(after, k))
            before[k, _WEIGHT] = 1e-100
        for j in range(LEVELS):
            state, weight = load(after, j), after[j, _WEIGHT]
            for k in range(LEVELS):
                _absorb(before, k, state, weight * switches[row, j, k])
        i += 1


@inlined
def _absorb(mixtures: Floats, k: int, state: State, weight: float) -> None:
    """Merge a weighted state into row k, keeping the mean and covariance of the two together."""
    total = mixtures[k, _WEIGHT] + weight
    new = weight / total
    old = mixtures[k, _WEIGHT] / total
    p, v, A, B, C = load(mixtures, k)
    dp, dv = state[0] - p, state[1] - v
    merged = (
        p + new * dp,
        v + new * dv,
        add(scale(old, add(A, new, outer(dp, dp))), new, state[2]),
        add(scale(old, add(B, new, outer(dp, dv))), new, state[3]),
        add(scale(old, add(C, new, outer(dv, dv))), new, state[4]),
    )
    store(mixtures, k, merged)
    mixtures[k, _WEIGHT] = total
