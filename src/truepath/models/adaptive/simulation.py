"""Fixes of a new animal that follows the adaptive model, at one track's times and with its kinds of error."""

import math
from collections.abc import Iterator

import numpy as np

from truepath.arrays import Floats, Points
from truepath.kalman.compiling import compiled, inlined
from truepath.kalman.lanes import WIDTH
from truepath.kalman.tracing import Traced, pick, traced
from truepath.models.adaptive.errors import COPYING
from truepath.models.adaptive.mixture_filter import switching
from truepath.models.adaptive.model import AdaptiveModel, FixTables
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
    (law,), stated = model.laws(values[None]), model.errors.stated
    direction = np.array(stated.direction if stated.axes == 2 else np.ones(len(model), complex))
    found = np.empty((WIDTH, 2, len(model)), complex)
    while True:
        _walk(model.observations, law, model.fix_tables, direction, rng, found)
        for path, fixes in found if stated.axes == 2 else found.real:
            yield path.astype(complex), fixes.astype(complex)


@compiled
def _walk(
    track: Observations,
    law: Law,
    tables: FixTables,
    direction: Points,
    rng: np.random.Generator,
    found: Points,
) -> None:
    """For each lane, its positions and its fixes."""
    state, normals = np.zeros((STATES, WIDTH)), np.empty((STATES, WIDTH))
    switches, uniforms = np.empty((LEVELS * LEVELS, WIDTH)), np.empty((1, WIDTH))
    levels, seen = np.zeros(WIDTH, np.int8), np.empty((4, WIDTH))
    chances, copied, started = np.empty(track.parts.shape[1]), -1, False
    for knot in range(len(track.fix_at)):
        switching(law.switches[track.switch_at[knot]], law.responses, track.cues[knot], switches)
        for lane in range(WIDTH):
            uniforms[0, lane] = rng.random()
            for entry in range(STATES):
                normals[entry, lane] = rng.standard_normal()
        _advance(switches, law.steps[track.step_at[knot]], uniforms, normals, levels, state)
        fix = track.fix_at[knot]
        if fix < 0:
            continue
        _observe(track.fixes[fix], law.errors, state, seen)
        group = track.group[fix]
        total = _chances(tables, fix, law.mixing[group, :, 1, 0], chances)
        for lane in range(WIDTH):
            part, point = 0, total * rng.random()
            for bound in chances[:-1]:
                part += bound < point
            factor = law.mixing[group, part, 0, 0]
            along = math.sqrt(factor * tables.parts[fix, part, 2] + track.fixes[fix, 8])
            across = math.sqrt(factor * tables.parts[fix, part, 3] + track.fixes[fix, 9])
            fresh = complex(
                seen[2, lane] + along * rng.standard_normal(), seen[3, lane] + across * rng.standard_normal()
            )
            if group == COPYING and copied >= 0:
                # An Argos fix is drawn back towards the one before, which is the reverse of `argos.uncopy`.
                before = found[lane, 1, copied] * direction[fix].conjugate()
                jump = fresh - before
                fresh = before + complex(
                    jump.real / tables.stretch[fix, part].real, jump.imag / tables.stretch[fix, part].imag
                )
            found[lane, 0, fix] = complex(seen[0, lane], seen[1, lane])
            found[lane, 1, fix] = fresh * direction[fix]
        # The first Argos fix copies nothing, but is itself copied.
        started |= group == COPYING
        if group == COPYING or not started:
            copied = fix


@inlined
def _chances(tables: FixTables, fix: int, mixing: Floats, sums: Floats) -> float:
    """The running sums of each part's chance. A fix that was dropped as wild has lost its own shares."""
    total, dropped = 0.0, tables.parts[fix, -1, 4] == 0.0
    for part in range(len(sums)):
        stretch = tables.stretch[fix, part]
        share = tables.parts[fix, part, 4] / (stretch.real * stretch.imag)
        total += mixing[part] * (1.0 if dropped else share)
        sums[part] = total
    return total


@traced
def _advance(
    switches: Traced, steps: Traced, uniforms: Traced, normals: Traced, levels: Traced, state: Traced
) -> None:
    levels[0] = pick(of_level(switches, levels, LEVELS), uniforms[0])
    transition, root = Step.unpack(of_level(steps, levels, STEP_SIZE)).planar_with_root()
    state[:] = transition @ state[:STATES] + root @ normals[:STATES]


@traced
def _observe(geometry: Traced, errors: Traced, state: Traced, out: Traced) -> None:
    """The position, and then that with the slow error, along and across the fix's ellipse."""
    out[:] = np.vstack([POSITION_ROWS, Fix.unpack(geometry, errors).rows]) @ state[:STATES]
