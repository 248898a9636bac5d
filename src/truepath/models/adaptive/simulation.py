"""Fixes of a new animal that follows the adaptive model, at one track's times and with its kinds of error."""

from collections.abc import Iterator

import numpy as np

from truepath.arrays import Floats, Points
from truepath.kalman.compiling import compiled
from truepath.kalman.matrices import apply, diagonal, root
from truepath.kalman.reverse import deviate
from truepath.models.adaptive.course import COPYING, LEVELS, Course, Law, part_of, pick, step_at
from truepath.models.adaptive.model import AdaptiveModel


def simulate_fixes(
    model: AdaptiveModel, values: Floats, rng: np.random.Generator
) -> Iterator[tuple[Points, Points]]:
    """The true positions and the fixes of one new animal after another, without end."""
    course, (law,) = model.course(exact=False), model.laws(values[None], exact=False)
    table, _, along, across = model.parts
    chances = law.mixing[course.group, :, 1] * table[..., 6] / (along * across)
    knots, direction = len(model.knots), np.array(model.errors.stated.direction)
    while True:
        path = _walk(course, law, rng.random(knots), rng.standard_normal((knots, 4)).view(complex))
        path, uniforms = path[model.fix_knots], rng.random(len(model))
        normals = rng.standard_normal((len(path), 2)).view(complex)[:, 0]
        fixes = _observe(course, law, path, chances, uniforms, normals, direction, along, across)
        yield (path, fixes) if course.planar else (path.real.astype(complex), fixes.real.astype(complex))


@compiled
def _walk(course: Course, law: Law, uniforms: Floats, normals: Points) -> Points:
    path = np.zeros(len(uniforms), np.complex128)
    level, heading = pick(law.share, LEVELS, uniforms[0]), normals[0, 1]
    for i in range(1, len(path)):
        drift, decay, q_pp, q_pv, q_vv = step_at(law.steps, course.step_at[i - 1], level, 0.0)
        dp, dv = deviate((diagonal(q_pp), diagonal(q_pv), diagonal(q_vv)), normals[i, 0], normals[i, 1])
        path[i], heading = path[i - 1] + drift * heading + dp, decay * heading + dv
        level = pick(law.switches[course.switch_at[i], level], LEVELS, uniforms[i])
    return path


@compiled
def _observe(
    course: Course,
    law: Law,
    path: Points,
    chances: Floats,
    uniforms: Floats,
    normals: Points,
    direction: Points,
    along: Floats,
    across: Floats,
) -> Points:
    fixes, previous, started = np.empty_like(path), path[0], False
    for i in range(len(path)):
        part = pick(chances[i], chances.shape[1], uniforms[i])
        R = part_of(course.parts, i, part, law.mixing[course.group[i], part, 0])[1]
        jump = (path[i] + apply(root(R), normals[i]) - previous) / direction[i]
        fixes[i] = previous + direction[i] * complex(jump.real / along[i, part], jump.imag / across[i, part])
        # The first Argos fix copies nothing, but is itself copied.
        started |= course.group[i] == COPYING
        if course.group[i] == COPYING or not started:
            previous = fixes[i]
    return fixes
