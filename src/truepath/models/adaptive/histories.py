"""Histories from the posterior, by Rao-Blackwellised backward simulation (Lindsten et al. 2016).

Going back from the last knot, the level of each span and the part of the fix that ends it are drawn
together, with the path integrated out. The later fixes enter exactly, given the choices already made. The
earlier ones enter first through the mixture filter, which gives a fresh history with no chain to mix. A
second pass takes them exactly given that history, and so is a Gibbs sweep (Gerlach, Carter and Kohn 2000).
It mends what merging lost, and it also draws the known places at which the animal stops.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from truepath.arrays import Floats
from truepath.kalman.compiling import compiled, inlined
from truepath.kalman.general import Evidence, Gaussian, stored_size
from truepath.kalman.lanes import WIDTH
from truepath.kalman.tracing import Traced, exp, lane_array, minimum, sqrt, traced, where
from truepath.models.adaptive import constants, mixture_filter
from truepath.models.adaptive.mixture_filter import AFTER_WILD, Beliefs, predict, switching, wild_chance
from truepath.models.adaptive.places import NOWHERE, Places, is_stop, pick, pick_place
from truepath.models.adaptive.state import (
    FIRST_WILD,
    LEVELS,
    NEXT_WILD,
    POSITION_ROWS,
    STATES,
    STEP_SIZE,
    STORED,
    Choices,
    Fix,
    Law,
    Observations,
    Part,
    Step,
)

_KNOTS_AT_ONCE = 512
_UNIFORMS = 4


class Histories(NamedTuple):
    """`WIDTH` of them, along the last axis."""

    levels: Choices  # of the span that ends at each knot
    parts: Choices  # of each fix; one past the last part is wild
    places: NDArray[np.int32]  # the known place at each knot, or NOWHERE


class _Backward(NamedTuple):
    """What a backward pass carries from knot to knot, and its working space."""

    evidence: Floats
    onward: Floats  # the chance of the choices made, after each level, then after a sound and a wild fix
    moved: Floats  # the variance of the movement since a place was last drawn
    switches: Floats
    forecasts: Floats
    agreement: Floats
    seen: Floats
    parts: Floats
    levels: Floats
    step: Floats
    state: Floats
    chosen: Floats

    @classmethod
    def new(cls, parts: int) -> Self:
        carried = (STORED,), (LEVELS + 2,), ()
        by_level = (STORED,), (4,), (stored_size(2),), (parts + 1, 2), ()
        shapes = *carried, (LEVELS**2,), *((LEVELS, *shape) for shape in by_level)
        found = cls(*(lane_array(*shape) for shape in (*shapes, (STEP_SIZE,), (STORED,), (4,))))
        found.onward[:], found.moved[:] = 1.0, 1e100
        return found


def draw_histories(
    track: Observations, law: Law, steps: Floats, places: Places, rng: np.random.Generator
) -> Histories:
    """`steps` is (LEVELS, WIDTH): the variance of each level's step over one usual interval."""
    knots, fixes, parts = len(track.fix_at), *track.parts.shape[:2]
    choices = np.empty((knots, WIDTH), np.int8), np.empty((fixes, WIDTH), np.int8)
    drawn = Histories(*choices, np.full((knots, WIDTH), NOWHERE, np.int32))

    def go_back(blocks: Iterator[tuple[int, int]], kept: Beliefs, known: Places) -> None:
        work = _Backward.new(parts)
        for first, last in blocks:
            uniforms = rng.random((last - first, _UNIFORMS, WIDTH))
            _simulate_backward(track, law, steps, known, first, last, kept, uniforms, work, drawn)

    def merged(first: int, last: int, into: Beliefs) -> None:
        mixture_filter.filter_mixture(track, law, first, last, now, into, unused, scratch)

    def exact(first: int, last: int, into: Beliefs) -> None:
        filter_history(track, law, first, last, drawn, state, into, unused, space)

    size, unused = min(knots, _KNOTS_AT_ONCE), lane_array(1, 2)
    now, kept, scratch = Beliefs.new(LEVELS), Beliefs.new(size, LEVELS), mixture_filter.Scratch.new()
    go_back(_last_block_first(merged, now, kept, knots), kept, places.none())
    state, kept, space = lane_array(STORED), Beliefs.new(size, 1), _Backward.new(parts)
    for known in [places.none()] * (constants.SWEEPS - 1) + [places]:
        state[:] = 0.0
        go_back(_last_block_first(exact, [state], kept, knots), kept, known)
    return drawn


def residuals_given(track: Observations, law: Law, histories: Histories) -> Floats:
    """(fixes, 2, WIDTH): each fix's standardised innovation, along and across its ellipse."""
    fixes, parts = track.parts.shape[:2]
    found, state, work = lane_array(fixes, 2), lane_array(STORED), _Backward.new(parts)
    filter_history(track, law, 0, len(track.fix_at), histories, state, Beliefs.new(1, 1), found, work)
    return found


def _last_block_first(
    forward: Callable[[int, int, Beliefs], None], carried: Sequence[Floats], kept: Beliefs, knots: int
) -> Iterator[tuple[int, int]]:
    """Fill `kept` for each block of knots in turn. Running again from checkpoints bounds the memory."""
    blocks, checkpoints = list(pairwise([*range(0, knots, _KNOTS_AT_ONCE), knots])), []
    for first, last in blocks:
        checkpoints.append([each.copy() for each in carried])
        if last < knots:
            forward(first, last, Beliefs(kept.states[:1], kept.chances[:1]))
    for first, last in reversed(blocks):
        for each, saved in zip(carried, checkpoints.pop(), strict=True):
            each[:] = saved
        forward(first, last, kept)
        yield first, last


@compiled
def filter_history(
    track: Observations,
    law: Law,
    first: int,
    last: int,
    drawn: Histories,
    state: Floats,
    kept: Beliefs,
    residuals: Floats,
    work: _Backward,
) -> None:
    """The exact filter given histories. Where `kept` or `residuals` has one row, it is overwritten."""
    switches, step, chosen, count = work.switches, work.step, work.chosen, track.parts.shape[1]
    for knot in range(first, last):
        row, fix = (knot - first) % len(kept.states), track.fix_at[knot]
        _copy(state, kept.states[row, 0])
        switching(law.switches[track.switch_at[knot]], law.responses, track.cues[knot], switches)
        for lane in range(WIDTH):
            before = drawn.levels[max(knot - 1, 0), lane]
            for k in range(LEVELS):
                kept.chances[row, k, lane] = switches[before * LEVELS + k, lane]
            kept.chances[row, AFTER_WILD, lane] = fix > 0 and drawn.parts[fix - 1, lane] == count
        choose(law.steps[track.step_at[knot]], drawn.levels[knot], step)
        predict(state, step, track.leaps[knot], state)
        if fix >= 0:
            choose_parts(track, law, fix, drawn.parts[fix], chosen)
            _condition(track.fixes[fix], law.errors, chosen, state, residuals[fix % len(residuals)])


@compiled
def _simulate_backward(
    track: Observations,
    law: Law,
    sizes: Floats,
    places: Places,
    first: int,
    last: int,
    kept: Beliefs,
    uniforms: Floats,
    work: _Backward,
    drawn: Histories,
) -> None:
    """Draw the choices at the knots from `first` up to `last`, the last one first."""
    evidence, onward, moved, switches, forecasts, agreement, seen, parts, levels, step, state, chosen = work
    count, all_agreement = track.parts.shape[1], agreement.reshape(-1, WIDTH)
    for knot in range(last - 1, first - 1, -1):
        row, fix = knot - first, track.fix_at[knot]
        geometry, group = track.fixes[max(fix, 0)], track.group[max(fix, 0)]
        errors, mixing = law.errors, law.mixing[group]
        steps, chances, leap = law.steps[track.step_at[knot]], kept.chances[row], track.leaps[knot]
        for k in range(LEVELS):
            predict(kept.states[row, min(k, kept.states.shape[1] - 1)], steps[k], leap, forecasts[k])
            _meet(forecasts[k], evidence, geometry, errors, agreement[k], seen[k])
        if fix >= 0:
            for k in range(LEVELS):
                _weigh_wild(chances, geometry, errors, onward, parts[k, count], agreement[k])
            for j in range(count):
                part = track.parts[fix, j]
                for k in range(LEVELS):
                    _weigh_part(seen[k], geometry, errors, part, mixing[j], parts[k, j], agreement[k])
            for j in range(count + 1):
                for k in range(LEVELS):
                    _share_part(parts[k, j], agreement[k])
        _weigh_levels(all_agreement, chances, onward, levels)

        switching(law.switches[track.switch_at[knot]], law.responses, track.cues[knot], switches)
        for lane in range(WIDTH):
            drawn.levels[knot, lane] = level = pick(levels[:, lane], uniforms[row, 0, lane])
            for k in range(LEVELS):
                onward[k, lane] = switches[k * LEVELS + level, lane]
            if fix >= 0:
                drawn.parts[fix, lane] = part = pick(parts[level, :, 0, lane], uniforms[row, 1, lane])
                for before, column in enumerate((FIRST_WILD, NEXT_WILD)):
                    chance = errors[column, lane]
                    onward[LEVELS + before, lane] = chance if part == count else 1 - chance
        include_fix(track, law, knot, drawn, chosen, evidence)

        if len(places.use) and places.use[knot, 0] > 0.0:
            choose(forecasts, drawn.levels[knot], state)
            _locate(state, evidence, seen[0])
            for lane in range(WIDTH):
                size, position = sizes[drawn.levels[knot, lane], lane], seen[0, :, lane]
                if is_stop(places, position, size, moved[lane], uniforms[row, 2, lane]):
                    drawn.places[knot, lane] = pick_place(
                        places, knot, lane, position, uniforms[row, 3, lane]
                    )
                    moved[lane] = 0.0
                moved[lane] += size * places.spans[knot]
            include_place(places.table, drawn.places[knot], chosen, evidence)
        choose(steps, drawn.levels[knot], step)
        _step_back(step, leap, evidence)


@inlined
def choose(tables: Floats, levels: Choices, chosen: Floats) -> None:
    """Take each lane's numbers from the table of its own level."""
    for lane in range(WIDTH):
        for entry in range(tables.shape[1]):
            chosen[entry, lane] = tables[np.uint8(levels[lane]), entry, lane]


@inlined
def choose_parts(track: Observations, law: Law, fix: int, parts: Choices, chosen: Floats) -> None:
    """The value and the variances of each lane's part. A wild one says nothing."""
    group, count = track.group[fix], track.parts.shape[1]
    for lane in range(WIDTH):
        part = min(parts[lane], count - 1)
        factor = law.mixing[group, part, 0, lane]
        for axis in range(2):
            chosen[axis, lane] = track.parts[fix, part, axis]
            variance = factor * track.parts[fix, part, 2 + axis]
            chosen[2 + axis, lane] = variance if parts[lane] < count else 1e100


@inlined
def include_fix(
    track: Observations, law: Law, knot: int, drawn: Histories, chosen: Floats, evidence: Floats
) -> None:
    """Add to each lane's evidence the part of the knot's fix that it chose."""
    fix = track.fix_at[knot]
    if fix >= 0:
        choose_parts(track, law, fix, drawn.parts[fix], chosen)
        _include_part(track.fixes[fix], law.errors, chosen, evidence)


@inlined
def include_place(table: Floats, places: NDArray[np.int32], chosen: Floats, evidence: Floats) -> None:
    """A stop at a known place is a measurement of the position."""
    stops = 0
    for lane in range(WIDTH):
        stops += places[lane] != NOWHERE
    if stops:
        for lane in range(WIDTH):
            for column in range(3):
                chosen[column, lane] = table[places[lane], column]
        _include_point(chosen, evidence)


@traced
def _copy(state: Traced, out: Traced) -> None:
    out[:] = state[:STORED]


@traced
def _condition(geometry: Traced, errors: Traced, chosen: Traced, state: Traced, residual: Traced) -> None:
    (rows, rounding, _), before = Fix.unpack(geometry, errors), Gaussian.unpack(state, STATES)
    innovation = before.predict(rows, 0.0).innovation(chosen[:2], chosen[2:4] + rounding)
    state[:] = before.update(rows, innovation.gradient, innovation.precision).pack()
    residual[:] = innovation.standardised()


@traced
def _include_part(geometry: Traced, errors: Traced, chosen: Traced, evidence: Traced) -> None:
    rows, rounding, _ = Fix.unpack(geometry, errors)
    evidence[:] = Evidence.unpack(evidence, STATES).including(rows, chosen[:2], chosen[2:4] + rounding).pack()


@traced
def _include_point(point: Traced, evidence: Traced) -> None:
    evidence[:] = Evidence.unpack(evidence, STATES).including(POSITION_ROWS, point[:2], [point[2]] * 2).pack()


@traced
def _locate(forecast: Traced, evidence: Traced, out: Traced) -> None:
    out[:] = (
        Evidence.unpack(evidence, STATES).meet(Gaussian.unpack(forecast, STATES), POSITION_ROWS)[0].pack()
    )


@traced
def _meet(
    forecast: Traced, evidence: Traced, geometry: Traced, errors: Traced, agreement: Traced, seen: Traced
) -> None:
    """How well a level agrees with the later fixes: a square and a factor. Then the same for this fix.

    Squares stay out of the exponent until the least of them is known, so that however badly a history
    fits, its best repair is still the most likely.
    """
    rows, prior = Fix.unpack(geometry, errors).rows, Gaussian.unpack(forecast, STATES)
    posterior, square, determinant = Evidence.unpack(evidence, STATES).meet(prior, rows)
    seen[:] = posterior.pack()
    agreement[:] = square, 1 / sqrt(determinant), 0.0, 1.0


@traced
def _weigh_wild(
    chances: Traced, geometry: Traced, errors: Traced, onward: Traced, out: Traced, agreement: Traced
) -> None:
    """Relative to the prior chance of a sound fix."""
    chance = wild_chance(chances, errors)
    odds = chance * onward[LEVELS + 1] / ((1 - chance) * onward[LEVELS])
    density = odds * Fix.unpack(geometry, errors).wild
    out[:] = density, where(density > 0.0, 0.0, 1e200)
    agreement[2:] = out[1], 0.0


@traced
def _weigh_part(
    seen: Traced,
    geometry: Traced,
    errors: Traced,
    part: Traced,
    mixing: Traced,
    out: Traced,
    agreement: Traced,
) -> None:
    value, variances, chance = Part.unpack(part, mixing, Fix.unpack(geometry, errors).rounding)
    innovation = Gaussian.unpack(seen, 2).innovation(value, variances)
    out[:] = chance * innovation.peak, where(chance > 1e-200, innovation.square, 1e200)
    agreement[2] = minimum(agreement[2], out[1])


@traced
def _share_part(part: Traced, agreement: Traced) -> None:
    part[0] *= exp(0.5 * (agreement[2] - part[1]))
    agreement[3] += part[0]


@traced
def _weigh_levels(agreement: Traced, chances: Traced, onward: Traced, levels: Traced) -> None:
    later, factors, own, likelihoods = agreement[: 4 * LEVELS].reshape(LEVELS, 4).T
    squares = later + own
    least = squares[0]
    for square in squares[1:]:
        least = minimum(square, least)
    closeness = np.array([exp(0.5 * (least - square)) for square in squares])
    levels[:] = closeness * factors * likelihoods * chances[:LEVELS] * onward[:LEVELS]


@traced
def _step_back(step: Traced, leap: Traced, evidence: Traced) -> None:
    transition, root = Step.unpack(step).with_leap(leap).planar_with_root()
    evidence[:] = Evidence.unpack(evidence, STATES).before(transition, root)[0].pack()
