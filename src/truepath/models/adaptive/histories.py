"""Histories from the posterior, by Rao-Blackwellised backward simulation (Lindsten et al. 2016).

Going back from the last knot, the level of each span and the part of the fix that ends it are drawn
together, with the path integrated out. The later fixes enter exactly, given the choices already made. The
earlier ones enter first through the mixture filter, which gives a fresh history with no chain to mix. A
second pass takes them exactly given that history, and so is a Gibbs sweep (Gerlach, Carter and Kohn 2000).
It mends what merging lost, and it also draws the known places at which the animal stops.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from truepath.arrays import Floats
from truepath.kalman.compiling import compiled, inlined
from truepath.kalman.general import Evidence, Gaussian, stored_size
from truepath.kalman.lanes import WIDTH
from truepath.kalman.tracing import (
    Traced,
    exp,
    lane_array,
    minimum,
    pick,
    select,
    sqrt,
    table_of,
    traced,
    where,
)
from truepath.models.adaptive import constants, mixture_filter
from truepath.models.adaptive.mixture_filter import Beliefs, predict, switching, wild_chance
from truepath.models.adaptive.places import NOWHERE, Places, PlaceTable, is_stop, pick_place
from truepath.models.adaptive.state import (
    FIRST_WILD,
    LEVELS,
    NEXT_WILD,
    POSITION_ROWS,
    STATES,
    STEP_SIZE,
    STORED,
    Alike,
    Choices,
    Fix,
    Law,
    Observations,
    Part,
    Step,
    copy_state,
    of_level,
)

# Few enough that their forecasts stay in the cache.
_KNOTS_AT_ONCE = 192
_UNIFORMS = 4


class Histories(NamedTuple):
    """`WIDTH` of them, along the last axis."""

    levels: Choices  # of the span that ends at each knot
    parts: Choices  # of each fix; one past the last part is wild
    places: Choices  # the known place at each knot, or NOWHERE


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
    position: Floats
    chosen: Floats

    @classmethod
    def new(cls, parts: int) -> Self:
        carried = (STORED,), (LEVELS + 2,), ()
        by_level = ((LEVELS, size) for size in (STORED, 4, stored_size(2)))
        shapes = *carried, (LEVELS**2,), *by_level, (parts + 1, LEVELS, 2), (stored_size(2),), (4,)
        found = cls(*(lane_array(*shape) for shape in shapes))
        found.onward[:], found.moved[:] = 1.0, 1e100
        return found


def draw_histories(
    track: Observations,
    law: Law,
    steps: Floats,
    places: Places,
    checkpoints: Sequence[Beliefs],
    rng: np.random.Generator,
) -> Histories:
    """`steps` is (LEVELS, WIDTH): the variance of each level's step over one usual interval.

    The forward pass runs again over each block of knots as the backward one reaches it, which bounds the
    memory. It starts from `checkpoints`, which may be those of other plausible parameters.
    """
    knots, fixes, parts = len(track.fix_at), *track.parts.shape[:2]
    choices = np.empty((knots, WIDTH), np.int8), np.empty((fixes, WIDTH), np.int8)
    drawn = Histories(*choices, np.full((knots, WIDTH), NOWHERE, np.int8))
    blocks, unused, scratch = _blocks(track), lane_array(1, 2), mixture_filter.Scratch.new()

    def go_back(first: int, last: int, known: Places) -> None:
        uniforms = rng.random((last - first, _UNIFORMS, WIDTH))
        _simulate_backward(track, law, steps, known, first, last, kept, uniforms, work, drawn)

    now, kept, work = Beliefs.new(LEVELS), Beliefs.new(blocks[0][1], LEVELS), _Backward.new(parts)
    for (first, last), saved in zip(blocks[::-1], checkpoints[::-1], strict=True):
        now.states[:], now.chances[:] = saved
        mixture_filter.filter_mixture(track, law, first, last, now, kept, unused, scratch)
        go_back(first, last, places.none())

    kept, none = Beliefs.new(blocks[0][1], 1), Beliefs.new(0, 1)
    for known in [places.none()] * (constants.SWEEPS - 1) + [places]:
        starts, work = lane_array(len(blocks), STORED), _Backward.new(parts)
        for number, (first, last) in enumerate(blocks[:-1], 1):
            starts[number] = starts[number - 1]
            filter_history(track, law, first, last, drawn, starts[number], none, unused, work)
        for (first, last), state in zip(blocks[::-1], starts[::-1], strict=True):
            filter_history(track, law, first, last, drawn, state, kept, unused, work)
            go_back(first, last, known)
    return drawn


def checkpoints_of(track: Observations, law: Law) -> list[Beliefs]:
    """The mixture filter's beliefs as each block of knots begins."""
    found, none, unused = [Beliefs.new(LEVELS)], Beliefs.new(0, LEVELS), lane_array(1, 2)
    scratch = mixture_filter.Scratch.new()
    for first, last in _blocks(track)[:-1]:
        now = Beliefs.new(LEVELS)
        now.states[:], now.chances[:] = found[-1]
        mixture_filter.filter_mixture(track, law, first, last, now, none, unused, scratch)
        found.append(now)
    return found


def residuals_given(track: Observations, law: Law, histories: Histories) -> Floats:
    """(fixes, 2, WIDTH): each fix's standardised innovation, along and across its ellipse."""
    fixes, parts = track.parts.shape[:2]
    found, state, work = lane_array(fixes, 2), lane_array(STORED), _Backward.new(parts)
    filter_history(track, law, 0, len(track.fix_at), histories, state, Beliefs.new(0, 1), found, work)
    return found


def _blocks(track: Observations) -> list[tuple[int, int]]:
    return list(pairwise([*range(0, len(track.fix_at), _KNOTS_AT_ONCE), len(track.fix_at)]))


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
    """The exact filter given histories.

    `kept` takes the state before each span, while it has room. Where `residuals` has one row, that is
    overwritten.
    """
    switches, chosen, count, alike = work.switches, work.chosen, track.parts.shape[1], track.alike
    for knot in range(first, last):
        row, fix = knot - first, track.fix_at[knot]
        if row < len(kept.states):
            copy_state(alike, state, kept.states[row, 0])
            switching(law.switches[track.switch_at[knot]], law.responses, track.cues[knot], switches)
            wild = count if fix > 0 else count + 1
            _chances_after(
                switches,
                drawn.levels[max(knot - 1, 0)],
                drawn.parts[max(fix - 1, 0)],
                wild,
                kept.chances[row],
            )
        _predict_own(alike, state, law.steps[track.step_at[knot]], drawn.levels[knot], track.leaps[knot])
        if fix >= 0:
            choose_parts(track, law, fix, drawn.parts[fix], chosen)
            _condition(alike, track.fixes[fix], law.errors, chosen, state, residuals[fix % len(residuals)])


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
    evidence, onward, moved, switches, spare, agreement, seen, parts, position, chosen = work
    count, alike = track.parts.shape[1], track.alike
    for knot in range(last - 1, first - 1, -1):
        row, fix, levels = knot - first, track.fix_at[knot], drawn.levels[knot]
        geometry, group = track.fixes[max(fix, 0)], track.group[max(fix, 0)]
        errors, mixing = law.errors, law.mixing[group]
        steps, chances, leap = law.steps[track.step_at[knot]], kept.chances[row], track.leaps[knot]
        forecasts = kept.states[row]
        if len(forecasts) == 1:
            for k in range(LEVELS):
                _predict(alike, forecasts[0], steps[k], leap, spare[k])
            forecasts = spare
        for k in range(LEVELS):
            _meet(alike, forecasts[k], evidence, geometry, errors, agreement[k], seen[k])
        if fix >= 0:
            for k in range(LEVELS):
                _weigh_wild(chances, geometry, errors, onward, parts[count, k], agreement[k])
            for j in range(count):
                part = track.parts[fix, j]
                for k in range(LEVELS):
                    _weigh_part(seen[k], geometry, errors, part, mixing[j], parts[j, k], agreement[k])
            for j in range(count + 1):
                for k in range(LEVELS):
                    _share_part(parts[j, k], agreement[k])

        switching(law.switches[track.switch_at[knot]], law.responses, track.cues[knot], switches)
        _pick_level(agreement, chances, switches, uniforms[row], onward, levels)
        if fix >= 0:
            _begin_pick(agreement, levels, uniforms[row], chosen)
            for j in range(count):
                _pass_part(parts[j], levels, chosen)
            _end_pick(chosen, count, errors, onward, drawn.parts[fix])
        include_fix(track, law, knot, drawn, chosen, evidence)

        if len(places.use) and places.use[knot, 0] > 0.0:
            _locate(alike, forecasts, levels, evidence, position)
            for lane in range(WIDTH):
                size, own = sizes[levels[lane], lane], position[:, lane]
                if is_stop(places, own, size, moved[lane], uniforms[row, 2, lane]):
                    drawn.places[knot, lane] = pick_place(places, knot, lane, own, uniforms[row, 3, lane])
                    moved[lane] = 0.0
                moved[lane] += size * places.spans[knot]
            include_place(alike, places.table, knot, drawn.places[knot], chosen, evidence)
        _step_back(alike, steps, levels, leap, evidence)


@inlined
def choose_parts(track: Observations, law: Law, fix: int, parts: Choices, chosen: Floats) -> None:
    """The value and the variances of each lane's part. A wild one says nothing."""
    _take_wild(chosen)
    for j in range(track.parts.shape[1] - 1, -1, -1):
        _take_part(j, parts, track.parts[fix, j], law.mixing[track.group[fix], j], chosen)


@inlined
def include_fix(
    track: Observations, law: Law, knot: int, drawn: Histories, chosen: Floats, evidence: Floats
) -> None:
    """Add to each lane's evidence the part of the knot's fix that it chose."""
    fix = track.fix_at[knot]
    if fix >= 0:
        choose_parts(track, law, fix, drawn.parts[fix], chosen)
        _include_part(track.alike, track.fixes[fix], law.errors, chosen, evidence)


@inlined
def include_place(
    alike: Alike, table: PlaceTable, knot: int, places: Choices, chosen: Floats, evidence: Floats
) -> None:
    """A stop at a known place is a measurement of the position."""
    stops = 0
    for lane in range(WIDTH):
        stops += places[lane] != NOWHERE
    if stops:
        for lane in range(WIDTH):
            row = table.rows[table.first[knot] + max(places[lane], 0)]
            chosen[0, lane], chosen[1, lane] = row[0], row[1]
            chosen[2, lane] = row[2] if places[lane] != NOWHERE else 1e100
        _include_point(alike, chosen, evidence)


@traced
def _take_wild(chosen: Traced) -> None:
    chosen[:] = 0.0, 0.0, 1e100, 1e100


@traced
def _take_part(number: Traced, parts: Traced, part: Traced, mixing: Traced, chosen: Traced) -> None:
    value, variances, _ = Part.unpack(part, mixing, 0.0)
    chosen[:] = where(parts[0] < number + 0.5, np.append(value, variances), chosen[:4])


@traced
def _chances_after(switches: Traced, levels: Traced, parts: Traced, wild: Traced, out: Traced) -> None:
    out[:] = *of_level(switches, levels, LEVELS), where(parts[0] < wild, 0.0, 1.0)


@traced
def _predict(alike: Traced, state: Traced, step: Traced, leap: Traced, out: Traced) -> None:
    out[:] = predict(Gaussian.unpack(state, STATES, alike), step, leap).pack(alike)


@traced
def _predict_own(alike: Traced, state: Traced, steps: Traced, levels: Traced, leap: Traced) -> None:
    state[:] = predict(Gaussian.unpack(state, STATES, alike), of_level(steps, levels, STEP_SIZE), leap).pack(
        alike
    )


@traced
def _condition(
    alike: Traced, geometry: Traced, errors: Traced, chosen: Traced, state: Traced, residual: Traced
) -> None:
    (rows, rounding, _), before = Fix.unpack(geometry, errors, alike), Gaussian.unpack(state, STATES, alike)
    innovation = before.predict(rows, 0.0).innovation(chosen[:2], chosen[2:4] + rounding)
    state[:] = before.update(rows, innovation.gradient, innovation.precision).pack(alike)
    residual[:] = innovation.standardised()


@traced
def _include_part(alike: Traced, geometry: Traced, errors: Traced, chosen: Traced, evidence: Traced) -> None:
    rows, rounding, _ = Fix.unpack(geometry, errors, alike)
    variances = np.repeat((chosen[2:4] + rounding)[::alike], alike)
    evidence[:] = Evidence.unpack(evidence, STATES, alike).including(rows, chosen[:2], variances).pack(alike)


@traced
def _include_point(alike: Traced, point: Traced, evidence: Traced) -> None:
    evidence[:] = (
        Evidence.unpack(evidence, STATES, alike)
        .including(POSITION_ROWS, point[:2], [point[2]] * 2)
        .pack(alike)
    )


@traced
def _locate(alike: Traced, forecasts: Traced, levels: Traced, evidence: Traced, out: Traced) -> None:
    prior = Gaussian.unpack(of_level(forecasts, levels, STORED), STATES, alike)
    out[:] = Evidence.unpack(evidence, STATES, alike).meet(prior, POSITION_ROWS)[0].pack()


@traced
def _meet(
    alike: Traced,
    forecast: Traced,
    evidence: Traced,
    geometry: Traced,
    errors: Traced,
    agreement: Traced,
    seen: Traced,
) -> None:
    """How well a level agrees with the later fixes: a square and a factor. Then the same for this fix.

    Squares stay out of the exponent until the least of them is known, so that however badly a history
    fits, its best repair is still the most likely.
    """
    rows, prior = Fix.unpack(geometry, errors, alike).rows, Gaussian.unpack(forecast, STATES, alike)
    posterior, square, determinant = Evidence.unpack(evidence, STATES, alike).meet(prior, rows)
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
def _pick_level(
    agreement: Traced, chances: Traced, switches: Traced, uniforms: Traced, onward: Traced, levels: Traced
) -> None:
    later, factors, own, likelihoods = table_of(agreement, LEVELS, 4).T
    squares = later + own
    least = squares[0]
    for square in squares[1:]:
        least = minimum(square, least)
    closeness = np.array([exp(0.5 * (least - square)) for square in squares])
    levels[0] = level = pick(
        closeness * factors * likelihoods * chances[:LEVELS] * onward[:LEVELS], uniforms[0]
    )
    onward[:] = select(level, table_of(switches, LEVELS, LEVELS).T)


@traced
def _begin_pick(agreement: Traced, levels: Traced, uniforms: Traced, tally: Traced) -> None:
    """The number of parts is not known when this is traced, so a tally is kept: weight left, parts passed."""
    tally[:] = uniforms[1] * of_level(agreement, levels, 4)[3], 0.0


@traced
def _pass_part(part: Traced, levels: Traced, tally: Traced) -> None:
    left = tally[0] - of_level(part, levels, 2)[0]
    tally[:] = left, tally[1] + where(left > 0.0, 1.0, 0.0)


@traced
def _end_pick(tally: Traced, wild: Traced, errors: Traced, onward: Traced, parts: Traced) -> None:
    chances = np.array([errors[FIRST_WILD], errors[NEXT_WILD]])
    parts[0], onward[LEVELS:] = tally[1], where(tally[1] < wild, 1 - chances, chances)


@traced
def _step_back(alike: Traced, steps: Traced, levels: Traced, leap: Traced, evidence: Traced) -> None:
    step = Step.unpack(of_level(steps, levels, STEP_SIZE)).with_leap(leap)
    evidence[:] = Evidence.unpack(evidence, STATES, alike).before(*step.planar()).pack(alike)
