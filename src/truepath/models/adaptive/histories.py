"""Histories of one stretch of a track: drawing them, and the Kalman core given each."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from truepath import kalman
from truepath.arrays import Floats, Integers, Points
from truepath.inference.schedule import Schedule
from truepath.kalman import backward, forward
from truepath.models.adaptive.activity import level_steps
from truepath.models.adaptive.course import Choices, Law
from truepath.models.adaptive.model import AdaptiveModel
from truepath.models.adaptive.sampler import first_history, sweep

# Steps carry their own noise, errors are as given, position starts diffuse, and the heading has variance 1.
SETTINGS = np.array([1.0, 1.0, np.inf, 1.0, 1.0])


class Effort(NamedTuple):
    """For each chain: the sweeps to discard, the histories to keep, and the sweeps between those."""

    burn_in: int
    kept: int
    spacing: int


class History(NamedTuple):
    values: Floats  # the parameters
    levels: Choices  # of each span
    parts: Choices  # of each fix
    leaps: tuple[Integers, Floats]  # spans, and the variance that each adds

    @property
    def leap_variances(self) -> Floats:
        """For every span."""
        return np.bincount(*self.leaps, minlength=len(self.levels)).astype(float)


def run_chains(
    model: AdaptiveModel, values: Floats, effort: Effort, rng: np.random.Generator
) -> Iterator[list[History]]:
    """A chain for each row of values."""
    course = model.course(exact=True)
    for row, law in zip(values, model.laws(values, exact=True), strict=True):
        filtered, uniforms = model.filter(course, law), rng.random((2, len(model.knots)))
        levels, parts = np.empty(len(model.spans), np.int8), np.empty(len(model), np.int8)
        first_history(course, law, filtered.levels, filtered.parts, uniforms, levels, parts)
        leaps = np.flatnonzero(filtered.leaps)
        first = History(row, levels, parts, (leaps, filtered.leaps[leaps]))
        yield continue_chain(model, law, first, effort, rng)


def continue_chain(
    model: AdaptiveModel, law: Law, history: History, effort: Effort, rng: np.random.Generator
) -> list[History]:
    course, leaps, kept = model.course(exact=True), history.leap_variances, []
    for turn in range(effort.kept):
        history = history._replace(levels=history.levels.copy(), parts=history.parts.copy())
        sweeps = effort.spacing + (0 if turn else effort.burn_in)
        sweep(course, law, leaps, rng.random((2 * sweeps, len(model.knots))), history.levels, history.parts)
        kept.append(history)
    return kept


class Given:
    """The linear Gaussian model that each history leaves, on the knots and the times asked for."""

    def __init__(self, model: AdaptiveModel, time: Floats) -> None:
        self.model, knots = model, model.knots
        blank = kalman.Timeline(
            np.zeros((6, len(knots))), np.ones(len(knots), np.int8), np.arange(len(knots) - 1), False
        )
        (clock, _, timeline, _), rows = Schedule(knots, np.diff(knots), blank).including(time)
        self.rows = np.arange(len(clock))[rows]
        self.fix_rows = np.flatnonzero(timeline.kind)[model.fix_knots]
        self.intervals = np.diff(clock) / model.interval
        spans = np.cumsum(timeline.kind[:-1], dtype=int) - 1
        self.spans = spans.clip(0, len(knots) - 2)
        lengths = model.spans[self.spans]
        inside = spans == self.spans
        self.fraction = np.divide(self.intervals, lengths, np.ones(len(spans)), where=lengths > 0) * inside
        self.timeline = timeline._replace(kind=np.zeros(len(clock), np.int8), step=np.arange(len(clock) - 1))
        self.states = np.empty((len(clock), forward.FILTERED_SIZE))

    def smooth(self, histories: list[History]) -> Floats:
        """(times, histories, 5): the position's x and y, and its covariance's xx, xy and yy."""
        found = np.empty((len(self.rows), len(histories), 5))
        for column, steps in enumerate(self._load(histories)):
            forward.filter_into(self.timeline, steps, SETTINGS, self.states)
            backward.smooth_into(self.timeline, steps, SETTINGS, self.states, self.states)
            states = self.states[self.rows]
            found[:, column, :2], found[:, column, 2:] = states[:, :2], states[:, 4:7]
        # Where an error is a billionth of a step, rounding can leave a covariance that is not one.
        xx, xy, yy = found[..., 2], found[..., 3], found[..., 4]
        if not ((xx > 0) & (xx * yy > xy * xy)).all():
            found[..., 2::2] = np.abs(found[..., 2::2]) + (0.01 * self.model.least_error) ** 2
            xy *= xx * yy > xy * xy
        return found

    def draw(
        self, histories: list[History], rng: np.random.Generator, pins: tuple[int, Points] | None = None
    ) -> Iterator[Points]:
        """A path for each. `pins` give their positions at one of the times, to join the stretch before."""
        for j, steps in enumerate(self._load(histories)):
            if pins is not None:
                row, pin, least = self.rows[pins[0]], pins[1][j], self.model.least_error**2
                self.timeline.fixes[:, row] = pin.real, pin.imag, least, 0.0, least, least**2
                self.timeline.kind[row] = kalman.FIXED
            paths = rng.standard_normal((1, len(self.states), 4)).view(complex)
            forward.filter_into(self.timeline, steps, SETTINGS, self.states)
            kalman.draw_paths(self.timeline, steps, SETTINGS, self.states, paths)
            yield paths[0, self.rows, 0]

    def residuals(self, history: History) -> Points:
        """Each fix's whitened innovation. Given a history from the posterior, these are standard normal."""
        (steps,) = self._load([history])
        table = kalman.filter_states(self.timeline, steps, SETTINGS)[self.fix_rows].T
        residual = table[forward.RESIDUAL_X] + 1j * table[forward.RESIDUAL_Y]
        return np.where(table[forward.COUNTED] > 0, residual, complex(np.nan, np.nan))

    def _load(self, histories: list[History]) -> Iterator[Floats]:
        """For each history in turn, put its measurements on the timeline, and give its steps."""
        model, table = self.model, self.model.parts.table
        count, values = table.shape[1], np.array([history.values for history in histories])
        ladder, mixings = model.ladder(values), model.errors.mixing(values, model.least_tau)
        firsts, groups = np.arange(len(model)) * count, model.errors.group * count
        for j, history in enumerate(histories):
            parts = np.minimum(history.parts, count - 1)
            fixes = table.reshape(-1, 7).take(firsts + parts, axis=0).T
            factor = mixings[j, ..., 0].take(groups + parts)
            fixes[2:6] *= factor
            fixes[5] *= factor
            self.timeline.fixes[:, self.fix_rows] = fixes[:6]
            tame = history.parts < count
            self.timeline.kind[self.fix_rows] = tame | ~tame.any()
            levels = history.levels[self.spans]
            level = (each[j].take(levels) for each in (ladder.speed, ladder.rate, ladder.diffusion))
            steps = np.array(level_steps(self.intervals, *level))
            if len(history.leaps[0]):
                steps[2] += history.leap_variances[self.spans] * self.fraction
            yield steps
