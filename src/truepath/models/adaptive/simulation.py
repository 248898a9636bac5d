"""Fixes of a new animal that follows the adaptive model, at one track's times and with its kinds of error."""

from collections.abc import Iterator

import numpy as np

from truepath.arrays import Flags, Floats, Points
from truepath.kalman.compiling import compiled
from truepath.kalman.lanes import WIDTH
from truepath.kalman.tracing import Traced, lane_array, pick, traced
from truepath.models.adaptive.errors import COPYING
from truepath.models.adaptive.mixture_filter import switching
from truepath.models.adaptive.model import AdaptiveModel
from truepath.models.adaptive.state import (
    LEVELS,
    POSITION_ROWS,
    STATES,
    STEP_SIZE,
    Fix,
    Law,
    Observations,
    Step,
    of_level,
)


def simulate_fixes(
    model: AdaptiveModel, values: Floats, rng: np.random.Generator
) -> Iterator[tuple[Points, Points]]:
    """The true positions and the fixes of one new animal after another, without end. None is wild."""
    track, (law,), stated = model.observations, model.laws(values[None]), model.errors.stated
    (table, _, along, across), rows = model.errors.parts(model.table, 0j), np.arange(len(model))
    factors, chances = law.mixing[track.group, :, :, 0].transpose(2, 0, 1)
    chances = (chances * table[..., 4] / (along * across)).cumsum(axis=1)
    sds = np.sqrt(table[..., 2:4] * factors[..., None] + track.fixes[:, None, 8:10])
    direction = np.array(stated.direction if stated.axes == 2 else np.ones(len(model), complex))
    while True:
        walked = lane_array(len(model), 4)
        _walk(track, law, rng, walked)
        for path, drifted in walked.transpose(2, 0, 1).copy().view(complex).swapaxes(1, 2):
            part = (chances < chances[:, -1:] * rng.random((len(model), 1))).sum(axis=1)
            noise = (sds[rows, part] * rng.standard_normal((len(model), 2))).view(complex)[:, 0]
            stretch = along[rows, part] + 1j * across[rows, part]
            fixes = _copied((drifted + noise) * direction, direction, stretch, track.group == COPYING)
            yield (
                (path, fixes) if stated.axes == 2 else (path.real.astype(complex), fixes.real.astype(complex))
            )


@compiled
def _walk(track: Observations, law: Law, rng: np.random.Generator, found: Floats) -> None:
    """At each fix the position, and then that with the slow error, along and across the fix's ellipse."""
    state, normals = np.zeros((STATES, WIDTH)), np.empty((STATES, WIDTH))
    switches, uniforms = np.empty((LEVELS * LEVELS, WIDTH)), np.empty((1, WIDTH))
    levels = np.zeros(WIDTH, np.int8)
    for knot in range(len(track.fix_at)):
        switching(law.switches[track.switch_at[knot]], law.responses, track.cues[knot], switches)
        for lane in range(WIDTH):
            uniforms[0, lane] = rng.random()
            for entry in range(STATES):
                normals[entry, lane] = rng.standard_normal()
        _advance(switches, law.steps[track.step_at[knot]], uniforms, normals, levels, state)
        fix = track.fix_at[knot]
        if fix >= 0:
            _observe(track.fixes[fix], law.errors, state, found[fix])


@traced
def _advance(
    switches: Traced, steps: Traced, uniforms: Traced, normals: Traced, levels: Traced, state: Traced
) -> None:
    levels[0] = pick(of_level(switches, levels, LEVELS), uniforms[0])
    transition, root = Step.unpack(of_level(steps, levels, STEP_SIZE)).planar_with_root()
    state[:] = transition @ state[:STATES] + root @ normals[:STATES]


@traced
def _observe(geometry: Traced, errors: Traced, state: Traced, out: Traced) -> None:
    out[:] = np.vstack([POSITION_ROWS, Fix.unpack(geometry, errors).rows]) @ state[:STATES]


@compiled
def _copied(fresh: Points, direction: Points, stretch: Points, copying: Flags) -> Points:
    """Draw each Argos fix back towards the one before, which is the reverse of `argos.uncopy`."""
    fixes, previous, started = fresh.copy(), fresh[0], False
    for i in range(len(fresh)):
        if copying[i]:
            jump = (fresh[i] - previous) / direction[i]
            fixes[i] = previous + direction[i] * complex(
                jump.real / stretch[i].real, jump.imag / stretch[i].imag
            )
        # The first Argos fix copies nothing, but is itself copied.
        started |= copying[i]
        if copying[i] or not started:
            previous = fixes[i]
    return fixes
