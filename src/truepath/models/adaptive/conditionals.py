"""Two exact likelihoods of the parameters, each given half of what is hidden.

Given a history, the Kalman filter integrates the path out. Given a path, the levels are a hidden Markov
chain and the fixes are independent, so the history can be summed out, or drawn afresh.

Each kernel adds its log densities into `terms`, which cuts the track into equal blocks.
"""

import math

from truepath.arrays import Floats, Points
from truepath.kalman.compiling import compiled
from truepath.kalman.lanes import every, lanes_at, least, total
from truepath.kalman.matrices import adjugate, apply, dot
from truepath.kalman.state import predict, update
from truepath.models.adaptive.course import (
    LEVELS,
    Choices,
    Course,
    Law,
    anywhere,
    density,
    part_of,
    step_at,
    steps_at,
)


@compiled
def fixes_given_history(
    course: Course, law: Law, leaps: Floats, levels: Choices, parts: Choices, terms: Floats
) -> None:
    """The density of the fixes and of the history itself, less what no parameter changes."""
    table, groups, fix_at, mixing = course.parts, course.group, course.fix_at, law.mixing
    steps, switches, rows, switch_at = law.steps, law.switches, course.step_at, course.switch_at
    state, blocks = anywhere(table, 0, course.far), len(terms) / len(fix_at)
    for i in range(len(fix_at)):
        fix, chance, square = fix_at[i], 1.0, 0.0
        if i > 0:
            level = levels[i - 1]
            state = predict(state, step_at(steps, rows[i - 1], level, leaps[i - 1]))
            chance = switches[switch_at[i - 1], levels[i - 2], level] if i > 1 else law.share[level]
        if fix >= 0 and parts[fix] < table.shape[1]:
            group, part = groups[fix], parts[fix]
            state, size, square = update(state, part_of(table, fix, part, mixing[group, part, 0]))
            chance *= mixing[group, part, 1] * density(0.0, size, course.planar)
        terms[int(i * blocks)] += math.log(chance) - square / 2


@compiled
def path_density(
    course: Course, law: Law, leaps: Floats, path: Points, terms: Floats, chances: Floats
) -> None:
    """The density of `path`, (knots, 2) positions and headings, with the levels summed out.

    Also fills in `chances`: those of each span's level, given the path up to its end.
    """
    steps, switches, rows, switch_at = law.steps, law.switches, course.step_at, course.switch_at
    chance, blocks = lanes_at(law.share, ()), len(terms) / len(leaps)
    for i in range(len(leaps)):
        # Where no time passes, every level agrees.
        if steps[rows[i], 4, 0] > 0.0:
            drift, decay, q_pp, q_pv, q_vv = steps_at(steps, rows[i], leaps[i])
            heading, per_turn = path[i, 1], 1.0 / q_vv
            turn, rest = path[i + 1, 1] - decay * heading, q_pp - q_pv * q_pv * per_turn
            miss = path[i + 1, 0] - path[i, 0] - drift * heading - q_pv * per_turn * turn
            square, area = dot(turn, turn) * per_turn + dot(miss, miss) / rest, q_vv * rest
            closest = least(square)
            chance = chance * density(square - closest, area * area, course.planar)
            forecast = total(chance)
            chance = chance * (1 / forecast)
            terms[int(i * blocks)] += math.log(forecast) - closest / 2
        leaving, chance = chance, every(0.0)
        for k in range(LEVELS):
            chances[i, k] = leaving[k]
            chance = chance + leaving[k] * lanes_at(switches, (switch_at[i + 1], k))


@compiled
def fixes_given_path(course: Course, mixing: Floats, places: Points, terms: Floats, chances: Floats) -> None:
    """The density of the fixes, given the true `places`, with the parts summed out.

    Also fills in `chances`: in proportion to those of each fix's parts, with wild last.
    """
    table, groups, count = course.parts, course.group, course.parts.shape[1]
    blocks = len(terms) / len(places)
    for fix in range(len(places)):
        chances[fix, count] = course.wild
        for j in range(count):
            chance = mixing[groups[fix], j, 1] * table[fix, j, 6]
            if chance > 0.0:
                z, R, size = part_of(table, fix, j, mixing[groups[fix], j, 0])
                miss = z - places[fix]
                chance *= density(abs(dot(miss, apply(adjugate(R), miss))) / size, size, course.planar)
            chances[fix, j] = chance
        terms[int(fix * blocks)] += math.log(chances[fix].sum())
