"""A movement model joined to one animal's measurements, ready for the Kalman core.

Parameter values are arrays whose last axis follows `StateSpace.parameters`. Methods that take many
rows of values work through them in one compiled call.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from truepath import kalman
from truepath.arrays import Floats, Integers, Points
from truepath.inference.schedule import EvenSteps, Schedule, distinct
from truepath.kalman import forward
from truepath.models import Model, Parameter
from truepath.threads import in_threads
from truepath.tracks.measurements import Measurements

TAU = Parameter("tau", "scale", length_power=1)

# Steps held in memory at once, over all the rows of values.
_MOST_STEPS = 8_000_000
# Drawing is divided into tasks for threads. Each holds a filtered state for every time.
_STEPS_A_TASK, _MOST_TASKS = 1_000_000, 2


@dataclass(frozen=True)
class Start:
    """The belief at the first fix: centred on it and at rest, with these variances.

    By default the position is diffuse and the velocity has the model's own stationary law.
    """

    position_variance: float = math.inf
    velocity_variance: float | None = None
    first_fix_counts: bool = True


class Smoothed(NamedTuple):
    position: Points
    covariance: Floats  # (3, n): xx, xy, yy


class Forecasts(NamedTuple):
    """How each fix compares with its forecast from the fixes before it; NaN where there is none."""

    residual: Points  # standard normal on each axis if the model is right
    log_density: Floats


class Room(NamedTuple):
    """What one draw hands on to the next, since fresh memory costs more than the filter."""

    filtered: Floats
    states: Points
    steps: Floats | None  # if they are the same for all values


class StateSpace:
    def __init__(self, model: Model, measurements: Measurements, start: Start | None = None) -> None:
        self.model, self.measurements, self.start = model, measurements, start or Start()
        self.has_tau = bool(measurements.scaled.any())
        self.parameters = (*model.shape_parameters, model.sigma, *([TAU] if self.has_tau else []))
        self.names = [parameter.name for parameter in self.parameters]
        self.sigma_column = len(model.shape_parameters)
        self.even_steps = EvenSteps(measurements.time) if model.even_steps else None
        self.clock = self.even_steps.numbers if self.even_steps else measurements.time

    def part(self, rows: Integers) -> Self:
        """The same model on some of the fixes, with the clock of the whole."""
        measurements = replace(self.measurements.take(rows), time=self.clock[rows])
        return type(self)(self.model, measurements, self.start)

    def log_likelihood(self, values: Floats) -> Floats:
        return self.log_likelihood_of(*self.innovations(values))

    def innovations(self, values: Floats) -> tuple[Floats, Floats, Floats]:
        """For each row of values: the log-determinant, the sum of squares, and the scalars counted."""
        values = np.atleast_2d(values)
        rows = max(_MOST_STEPS // len(self.at_fixes.intervals), 1) if self.sigma_column else len(values)
        batches = [self._sums(values[first : first + rows]) for first in range(0, len(values), rows)]
        log_determinant, squares, fixes = np.concatenate(batches, axis=1)
        axes = self.measurements.axes
        return log_determinant * (axes / 2), squares, fixes * axes

    @staticmethod
    def log_likelihood_of(log_determinant: Floats, squares: Floats, count: Floats) -> Floats:
        return -0.5 * (log_determinant + squares + count * math.log(2 * math.pi))

    def smooth(self, values: Floats, time: Floats) -> Smoothed:
        """The position's mean and covariance at any times, given one row of values."""
        schedule, rows, lead = self._with_times(values, time)
        states = self._smoothed(schedule, values)
        position, covariance = states["position"][rows].copy(), states["position_covariance"][rows].T.copy()
        if lead is not None:
            xx, xy, yx, yy = states["cross_covariance"][rows].T
            position += lead * states["velocity"][rows]
            covariance += lead * (
                np.array([2 * xx, xy + yx, 2 * yy]) + lead * states["velocity_covariance"][rows].T
            )
        return Smoothed(position, covariance)

    def draw(self, values: Floats, time: Floats, count: int, rng: np.random.Generator) -> Points:
        """`count` paths at any times, shared in order among the rows of values."""
        values = np.atleast_2d(values)
        paths = np.empty((count, len(time)), complex)
        schedule, rows, lead = self._with_times(values[0], time)
        shares = np.array_split(paths, len(values))
        steps = None if self.sigma_column else self._arguments(schedule, values[0])[1]

        def draw_rows(task: tuple[Integers, np.random.Generator]) -> None:
            size = len(schedule.clock)
            room = Room(
                np.empty((size, forward.LEVER + 1)), np.empty((len(shares[0]), size, 2), complex), steps
            )
            for row in task[0]:
                share = shares[row]
                positions, velocities = self._draw(schedule, rows, values[row], len(share), task[1], room)
                share[:] = positions if lead is None else positions + lead * velocities

        tasks = min(count * len(schedule.clock) // _STEPS_A_TASK + 1, len(values), _MOST_TASKS)
        generators = np.random.default_rng(rng.integers(2**63)).spawn(tasks) if tasks > 1 else [rng]
        in_threads(draw_rows, zip(np.array_split(np.arange(len(values)), tasks), generators, strict=True))
        return paths if self.measurements.axes == 2 else paths.real + 0j

    def forecasts(self, values: Floats) -> Forecasts:
        states = self._filtered(self.at_fixes, values)
        residual = np.where(states["counted"] > 0, states["residual"], complex(np.nan, np.nan))
        return self._forecasts(residual, states["log_determinant"])

    @cached_property
    def at_fixes(self) -> Schedule:
        intervals, step = distinct(np.diff(self.clock))
        kind = self.measurements.scaled.astype(np.int8) + np.int8(kalman.FIXED)
        timeline = kalman.Timeline(self.measurements.table, kind, step, self.measurements.round)
        return Schedule(self.clock, intervals, timeline)

    def steps(self, intervals: Floats, values: Floats) -> tuple[Floats, Integers]:
        """Tables of steps, and the one for each row of values. Rows of one shape share a table."""
        seen: dict[tuple[float, ...], int] = {}
        which = [seen.setdefault(tuple(row), len(seen)) for row in values[:, : self.sigma_column].tolist()]
        steps = self.model.steps(intervals, *np.array(list(seen)).T[..., None])
        return steps.reshape(len(seen), -1, len(intervals)), np.array(which)

    def settings(self, values: Floats) -> kalman.Settings:
        """For rows of values."""
        noise, start = values[:, self.sigma_column] ** 2, self.start
        stationary = noise * self.model.velocity_variance(*values.T[: self.sigma_column])
        return kalman.Settings(
            noise=noise,
            error=values[:, -1] ** 2 if self.has_tau else 1.0,
            position_variance=start.position_variance,
            velocity_variance=stationary if start.velocity_variance is None else start.velocity_variance,
            first_fix_counts=start.first_fix_counts,
        )

    def _sums(self, values: Floats) -> Floats:
        """(3, rows): the innovations' log-determinants on two axes, their squares, and the fixes counted."""
        steps, which = self.steps(self.at_fixes.intervals, values)
        return kalman.score(self._near_origin, steps, which, self.settings(values).table()).T

    @cached_property
    def _near_origin(self) -> kalman.Timeline:
        """Far from the origin, rounding would roughen the likelihood of a precise track and stall a climb."""
        timeline = self.at_fixes.timeline
        if abs(self.measurements.position[0]) < 1e3 * self.measurements.typical_step:
            return timeline
        origin = np.append(timeline.fixes[:2, 0], np.zeros(4))
        return timeline._replace(fixes=timeline.fixes - origin[:, None])

    def _filtered(self, schedule: Schedule, values: Floats) -> NDArray[np.void]:
        return kalman.named(kalman.filter_states(*self._arguments(schedule, values)))

    def _smoothed(self, schedule: Schedule, values: Floats) -> NDArray[np.void]:
        arguments = self._arguments(schedule, values)
        states = np.empty((len(schedule.clock), forward.FILTERED_SIZE))
        forward.filter_into(*arguments, states)
        kalman.smooth_into(*arguments, states, states)
        return kalman.named(states)

    def _draw(
        self,
        schedule: Schedule,
        rows: Integers | slice,
        values: Floats,
        count: int,
        rng: np.random.Generator,
        room: Room,
    ) -> tuple[Points, Points]:
        """Positions and velocities at these rows, by forward filtering and backward sampling."""
        states, arguments = room.states[:count], self._arguments(schedule, values, room.steps)
        rng.standard_normal(out=states.view(float))
        forward.filter_into(*arguments, room.filtered)
        kalman.draw_paths(*arguments, room.filtered, states)
        return states[:, rows, 0], states[:, rows, 1]

    def _forecasts(self, residual: Points, log_determinant: Floats) -> Forecasts:
        axes = np.asarray(float(self.measurements.axes))
        return Forecasts(
            residual, self.log_likelihood_of(log_determinant * axes / 2, np.abs(residual) ** 2, axes)
        )

    def _with_times(self, values: Floats, time: Floats) -> tuple[Schedule, Integers | slice, Floats | None]:
        """A schedule that holds these times too, the row of each, and how far it lies past that row."""
        lead = None
        if self.even_steps:
            time, lead = np.divmod(self.even_steps(time), 1)
        schedule, rows = self.at_fixes.including(time)
        if np.isinf(self.model.velocity_variance(*values[: self.sigma_column])):
            schedule = schedule.with_lags()
        if schedule.lag is not None:
            lead = schedule.lag[rows] + (0.0 if lead is None else lead)
        return schedule, rows, lead

    def _arguments(
        self, schedule: Schedule, values: Floats, steps: Floats | None = None
    ) -> tuple[kalman.Timeline, Floats, Floats]:
        if steps is None:
            steps = schedule.lagged(self.model.steps(schedule.intervals, *values[: self.sigma_column]))
        return schedule.timeline, steps, self.settings(values[None]).table()[0]
