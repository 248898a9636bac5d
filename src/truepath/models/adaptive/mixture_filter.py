"""A Kalman filter that keeps one Gaussian for each level.

The exact filter would need a Gaussian for every history. This one merges, by their moments, all that
end at the same level: the interacting multiple model filter of Blom and Bar-Shalom (1988).
"""

from typing import NamedTuple, Self

import numpy as np

from truepath.arrays import Floats
from truepath.kalman.compiling import compiled
from truepath.kalman.general import Gaussian, stored_size, upper_entries
from truepath.kalman.lanes import WIDTH
from truepath.kalman.tracing import Traced, exp, lane_array, maximum, minimum, table_of, traced
from truepath.models.adaptive.cues import CUES
from truepath.models.adaptive.state import (
    FIRST_WILD,
    HEADING,
    HOME,
    LEVELS,
    NEXT_WILD,
    POSITION,
    STATES,
    STORED,
    Fix,
    Law,
    Observations,
    Part,
    Step,
    copy_state,
)

# After the chance of each level comes the chance that the last fix was wild.
AFTER_WILD = LEVELS
_LEAST_CHANCE = 1e-60
_ENTRIES_USED = stored_size(STATES, 1), stored_size(STATES, 2)


class Beliefs(NamedTuple):
    """At one knot, or with one more axis at each of several."""

    states: Floats  # (LEVELS or 1, STORED)
    chances: Floats  # (LEVELS + 1,)

    @classmethod
    def new(cls, *shape: int) -> Self:
        beliefs = cls(lane_array(*shape, STORED), lane_array(*shape[:-1], LEVELS + 1))
        beliefs.chances[..., :LEVELS, :] = 1 / LEVELS
        return beliefs


class Scratch(NamedTuple):
    switches: Floats
    inflows: Floats
    centre: Floats
    seen: Floats
    sums: Floats

    @classmethod
    def new(cls) -> Self:
        return cls(
            lane_array(LEVELS * LEVELS),
            lane_array(LEVELS, LEVELS),
            lane_array(2),
            lane_array(LEVELS, stored_size(2)),
            lane_array(LEVELS, 6),
        )


@compiled
def filter_mixture(
    track: Observations,
    law: Law,
    first: int,
    last: int,
    now: Beliefs,
    kept: Beliefs,
    densities: Floats,
    scratch: Scratch,
) -> None:
    """Carry the beliefs `now` over the knots from `first` up to `last`, and fill in each fix's density.

    `kept` takes the forecast of each knot, while it has room. Where `densities` has one row, that is
    overwritten.
    """
    switches, inflows, centre, seen, sums = scratch
    states, chances = now
    alike, entries = track.alike, states.reshape(-1, WIDTH)
    used = _ENTRIES_USED[len(alike) - 1]
    for knot in range(first, last):
        row, fix = knot - first, track.fix_at[knot]
        switching(law.switches[track.switch_at[knot]], law.responses, track.cues[knot], switches)
        _flows(states, chances, switches, inflows, centre)
        for k in range(LEVELS):
            _raw_moments(alike, states[k], centre)
        for entry in range(used):
            _mix(entries[entry:], inflows)
        steps, leap = law.steps[track.step_at[knot]], track.leaps[knot]
        for k in range(LEVELS):
            _forecast(alike, states[k], centre, steps[k], leap)
        if row < len(kept.states):
            _copy_chances(chances, kept.chances[row])
            for k in range(LEVELS):
                copy_state(alike, states[k], kept.states[row, k])
        if fix < 0:
            continue
        geometry, group = track.fixes[fix], track.group[fix]
        errors, mixing = law.errors, law.mixing[group]
        for k in range(LEVELS):
            _look(alike, states[k], geometry, errors, seen[k], sums[k])
        for j in range(track.parts.shape[1]):
            for k in range(LEVELS):
                _add_part(seen[k], geometry, errors, track.parts[fix, j], mixing[j], sums[k])
        for k in range(LEVELS):
            _update(alike, states[k], geometry, errors, chances, sums[k])
        _reweigh(sums, geometry, errors, chances, densities[fix % len(densities)])


@traced
def switching(plain: Traced, responses: Traced, cues: Traced, switches: Traced) -> None:
    """The chance of each level after each level, given what the cues say of the coming span."""
    odds = table_of(responses, LEVELS, CUES) @ cues[:CUES]
    tilted = table_of(plain, LEVELS, LEVELS) * np.array([exp(each) for each in odds])
    switches[:] = (tilted * (1 / tilted.sum(axis=1, keepdims=True))).ravel()


def predict(state: Gaussian, step: Traced, leap: Traced) -> Gaussian:
    return state.predict(*Step.unpack(step).with_leap(leap).planar())


def wild_chance(chances: Traced, errors: Traced) -> Traced:
    return errors[FIRST_WILD] + chances[AFTER_WILD] * (errors[NEXT_WILD] - errors[FIRST_WILD])


def _bell(square: Traced) -> Traced:
    """exp(−square / 2) out to ten SDs. Beyond, it falls ever more slowly, so that it never underflows."""
    excess = maximum(0.5 * square - 50.0, 0.0)
    return exp(-minimum(0.5 * square, 50.0) - 200.0 * excess / (200.0 + excess))


def _at_position(point: Traced) -> Traced:
    """A state with both the position and the home at a point."""
    state = np.zeros((HEADING + 1, 2), object)
    state[[POSITION, HOME]] = point
    return state.ravel()


@traced
def _flows(states: Traced, chances: Traced, switches: Traced, inflows: Traced, centre: Traced) -> None:
    before = chances[:LEVELS]
    flows = table_of(switches, LEVELS, LEVELS).T * before
    after = flows.sum(axis=1)
    centre[:] = before @ table_of(states, LEVELS, STORED)[:, 2 * POSITION : 2 * HOME]
    inflows[:] = (flows * (1 / after[:, None])).ravel()
    chances[:] = after


@traced
def _copy_chances(chances: Traced, out: Traced) -> None:
    out[:] = chances[: AFTER_WILD + 1]


@traced
def _raw_moments(alike: Traced, state: Traced, centre: Traced) -> None:
    """About the common centre, which keeps their digits."""
    mean, covariance = Gaussian.unpack(state, STATES, alike)
    offset = mean - _at_position(centre[:2])
    square = np.outer(offset, offset)
    # A level far from the centre still loses some, and must not be left with a negative variance.
    state[:] = Gaussian(offset, covariance + square + np.diag(1e-14 * np.diag(square))).pack(alike)


@traced
def _mix(entries: Traced, inflows: Traced) -> None:
    """One entry of every level's moments."""
    each = slice(0, LEVELS * STORED, STORED)
    entries[each] = table_of(inflows, LEVELS, LEVELS) @ entries[each]


@traced
def _forecast(alike: Traced, state: Traced, centre: Traced, step: Traced, leap: Traced) -> None:
    """From raw moments."""
    offset, second = Gaussian.unpack(state, STATES, alike)
    mixed = Gaussian(offset + _at_position(centre[:2]), second - np.outer(offset, offset))
    state[:] = predict(mixed, step, leap).pack(alike)


@traced
def _look(alike: Traced, state: Traced, geometry: Traced, errors: Traced, seen: Traced, sums: Traced) -> None:
    seen[:] = (
        Gaussian.unpack(state, STATES, alike).predict(Fix.unpack(geometry, errors, alike).rows, 0.0).pack()
    )
    sums[:] = [0.0] * 6


@traced
def _add_part(
    seen: Traced, geometry: Traced, errors: Traced, part: Traced, mixing: Traced, sums: Traced
) -> None:
    """Add to the density of a fix that is not wild, and to its first and second derivatives."""
    value, variances, chance = Part.unpack(part, mixing, Fix.unpack(geometry, errors).rounding)
    square, peak, precision, gradient = Gaussian.unpack(seen, 2).innovation(value, variances)
    terms = np.array([1.0, *gradient, *upper_entries(precision - np.outer(gradient, gradient))])
    sums[:] = sums[:6] + chance * peak * _bell(square) * terms


@traced
def _update(
    alike: Traced, state: Traced, geometry: Traced, errors: Traced, chances: Traced, sums: Traced
) -> None:
    (rows, _, wild), chance = Fix.unpack(geometry, errors, alike), wild_chance(chances, errors)
    gradient, second = Gaussian.unpack(sums[1:6] * (1 / (sums[0] + wild * chance / (1 - chance))), 2)
    state[:] = (
        Gaussian.unpack(state, STATES, alike)
        .update(rows, gradient, second + np.outer(gradient, gradient))
        .pack(alike)
    )


@traced
def _reweigh(sums: Traced, geometry: Traced, errors: Traced, chances: Traced, density: Traced) -> None:
    chance, before = wild_chance(chances, errors), chances[:LEVELS]
    wild = chance * Fix.unpack(geometry, errors).wild
    weights = before * ((1 - chance) * table_of(sums, LEVELS, 6)[:, 0] + wild)
    density[0] = total = weights.sum()
    chances[:] = [*(weights * (1 / total) + _LEAST_CHANCE), wild / total]
