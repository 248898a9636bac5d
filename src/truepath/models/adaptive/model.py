"""The adaptive model joined to one animal's fixes, or to some of them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from truepath.arrays import Floats, Integers
from truepath.kalman.lanes import WIDTH
from truepath.kalman.tracing import in_lanes, lane_array
from truepath.models.adaptive import constants
from truepath.models.adaptive.cues import cues_of
from truepath.models.adaptive.errors import COPYING, Errors, Parts
from truepath.models.adaptive.levels import Levels
from truepath.models.adaptive.mixture_filter import Beliefs, Scratch, filter_mixture
from truepath.models.adaptive.movement import tabulate_steps
from truepath.models.adaptive.parameters import Column, Prior
from truepath.models.adaptive.places import Sightings
from truepath.models.adaptive.priors import prior_for, usual_tau
from truepath.models.adaptive.screening import Outline
from truepath.models.adaptive.state import LEVELS, STEP_SIZE, Law, Observations
from truepath.tracks import Track
from truepath.tracks.measurements import typical
from truepath.tracks.quality import Sensor
from truepath.tracks.sensors.argos import ArgosSettings, argos_settings
from truepath.tracks.sensors.stated import stated_errors


@dataclass(frozen=True)
class AdaptiveModel:
    errors: Errors
    table: Floats  # the Argos coefficients
    outline: Outline
    prior: Prior
    interval: float  # the usual one between fixes, which is the kernels' unit of time
    least_error: float  # that the machine's digits allow
    tau_is_length: bool
    on_ground: bool  # in metres and hours
    worth: float  # how many fixes' worth of evidence the whole track gives on the parameters

    @classmethod
    def of(cls, track: Track, argos: ArgosSettings | None = None) -> Self:
        (table, copying), told = argos or argos_settings(), stated_errors(track)
        stated = told.measurements
        # Above the median, so that fixes which come in pairs do not set the pace.
        interval = float(np.quantile(stated.intervals[stated.intervals > 0], 0.6, method="higher"))
        least = max(1e-7 * stated.typical_step, 1e-13 * float(np.abs(stated.position).max()))
        tau = usual_tau(told, least)
        error = np.hypot(stated.major * np.where(stated.scaled, tau, 1.0), stated.rounding)
        outline = Outline.of(stated, error, interval, told.on_ground)
        errors = Errors.of(track, told, tau, interval)
        prior = prior_for(told, errors, outline, interval, tau, copying)
        rough = (
            len(stated)
            if errors.sensor == Sensor.LIGHT or errors.coarse
            else int(np.sum(errors.group == COPYING))
        )
        worth = len(stated) / (1 + rough / constants.ARGOS_WORTH)
        return cls(errors, table, outline, prior, interval, least, told.tau_is_length, told.on_ground, worth)

    def __len__(self) -> int:
        return len(self.errors.group)

    def __reduce__(self) -> tuple[Any, ...]:
        """Without its tables, which are large and quick to make again."""
        return type(self), tuple(getattr(self, field.name) for field in fields(self))

    def take(self, rows: Integers) -> Self:
        return replace(self, errors=self.errors.take(rows), outline=self.outline.take(rows))

    @property
    def weight(self) -> float:
        """Of each fix in learning the parameters."""
        return min(self.worth / len(self), 1.0)

    @property
    def origin(self) -> complex:
        return complex(self.outline.guide[0])

    @cached_property
    def fix_knots(self) -> Integers:
        lengths = self.errors.stated.intervals / self.interval
        spans = np.minimum(lengths + 0.501, 2 * np.sqrt(lengths)).clip(1, constants.MOST_SPANS)
        spans = np.maximum(spans, 3 * self.outline.abrupt[1:])
        return np.append(0, spans.astype(np.int64).cumsum())

    @cached_property
    def knots(self) -> Floats:
        """Their times, on the track's own clock. A long silence has a short span at each end."""
        time, counts = self.errors.stated.time, np.diff(self.fix_knots)
        long = np.flatnonzero((counts > 3) & (np.diff(time) > 1.3 * self.interval * counts))
        anchors = np.concatenate([self.fix_knots, self.fix_knots[long] + 1, self.fix_knots[long + 1] - 1])
        times = np.concatenate([time, time[long] + self.interval, time[long + 1] - self.interval])
        return np.interp(np.arange(self.fix_knots[-1] + 1), np.sort(anchors), np.sort(times))

    @cached_property
    def parts(self) -> Parts:
        return self._parts_under(self.table)

    @property
    def sightings(self) -> Sightings:
        """The fixes that can show places. Coarse rounding would make one of every cell."""
        stated, tau = self.errors.stated, self.errors.usual_tau
        variances = self.errors.usual_variances(self.parts, tau) + self.least_error**2
        phase = np.exp(2j * np.pi / 24 * stated.time) * self.on_ground
        tightness = constants.ARGOS_TIGHTNESS if self.errors.sensor == Sensor.ARGOS else 1.0
        every = Sightings(stated.time, stated.position - self.origin, variances, phase, tightness)
        return every.take(~self.outline.dropped & (stated.axes == 2 and not self.errors.coarse))

    @cached_property
    def observations(self) -> Observations:
        stated, outline = self.errors.stated, self.outline
        fix_at, counts = np.full(len(self.knots), -1), np.diff(self.fix_knots, prepend=-1)
        fix_at[self.fix_knots] = np.arange(len(self))
        # Wild fixes are spread evenly over the logarithm of their distance, through three decades. After a
        # silence or a stride they spread as widely as sound ones, or the filter would never find the animal.
        stride, lapse = (
            np.abs(np.diff(outline.guide, prepend=self.origin)),
            np.append(1, stated.intervals / self.interval),
        )
        spread = (
            np.abs(stated.position - outline.guide) ** 2 + stride**2 + outline.reach**2 * lapse.clip(min=1)
        )
        wild = 0.15 / spread ** (stated.axes / 2)
        leaps = np.repeat(outline.leaps / counts, counts)
        leaps[0] = outline.reach**2 + abs(stated.position[outline.dropped.argmin()] - self.origin) ** 2 / 100
        step_at, switch_at = (np.append(len(sizes), bins) for sizes, bins in (self._steps, self._switches))
        cues = cues_of(self.knots, stated.time, self.interval, self.errors.goodness)
        geometry = self.errors.geometry(wild, self.least_error)
        return Observations(
            geometry, self.parts.table, self.errors.group, fix_at, step_at, switch_at, leaps, cues
        )

    def levels(self, values: Floats) -> Levels:
        least_step = np.full(len(values), 0.01 * self.least_error)
        if self.on_ground:
            scale = np.exp(values[:, Column.TAU if self.errors.stated.scaled.any() else Column.STATED_SCALE])
            shift = 1 / np.hypot(
                1 / min(constants.REST_SHIFT, self.outline.fast / 10),
                constants.JIT / (scale * self.usual_error),
            )
            least_step += (
                np.exp(values[:, Column.REST])
                * shift
                * math.sqrt(self.interval / (self.interval + constants.REST_SHIFT_TIME))
            )
        return Levels.of(values, least_step)

    def laws(self, values: Floats) -> Iterator[Law]:
        """One for each `WIDTH` rows of values. The last is filled up with the first rows."""
        values = values[np.arange(-(-len(values) // WIDTH) * WIDTH) % len(values)]
        levels, spans = self.levels(values), self._steps[0]
        from_home = 4 * (levels.share * levels.step**2).sum(axis=1, keepdims=True)
        switches = levels.switches(np.append(self._switches[0], 1e12))
        tables = [from_home, levels.motions, switches, levels.responses.reshape(len(values), -1)]
        tables += self.errors.mixing(values), self.errors.settings(values)
        for first in range(0, len(values), WIDTH):
            start, motions, *rest = (in_lanes(table[first : first + WIDTH]) for table in tables)
            steps = lane_array(len(spans) + 1, LEVELS, STEP_SIZE)
            tabulate_steps(motions, spans, start, steps)
            yield Law(steps, motions, *rest)

    def log_densities(self, values: Floats, tables: Floats | None = None) -> Floats:
        """(rows of values, fixes): each fix's log density given those before it, less its 2π.

        `tables` gives each row Argos coefficients of its own.
        """
        track, scratch, unused = self.observations, Scratch.new(), Beliefs.new(1, LEVELS)
        densities = lane_array(-(-len(values) // WIDTH), len(self), 1)
        for number, law in enumerate(self.laws(values)):
            if tables is not None:
                own = tables.take(number * WIDTH + np.arange(WIDTH), axis=0, mode="wrap")
                track = track._replace(
                    parts=in_lanes(np.array([self._parts_under(each).table for each in own]))
                )
            filter_mixture(
                track, law, 0, len(self.knots), Beliefs.new(LEVELS), unused, densities[number], scratch
            )
        found = np.moveaxis(densities[:, :, 0], 2, 1).reshape(-1, len(self))[: len(values)]
        return np.log(np.fmax(found, 1e-300))

    def log_posterior(self, values: Floats) -> Floats:
        """Of each row of values, up to a constant."""
        return np.asarray(
            self.weight * self.log_densities(values).sum(axis=1) + self.prior.log_density(values)
        )

    def _parts_under(self, table: Floats) -> Parts:
        parts = self.errors.parts(table, self.origin)
        parts.table[self.outline.dropped, :, -1] = 0.0
        return parts

    @cached_property
    def usual_error(self) -> float:
        stated = self.errors.stated
        return typical(stated.minor[stated.scaled] if stated.scaled.any() else stated.minor)

    @cached_property
    def _steps(self) -> tuple[Floats, Integers]:
        """Spans share a table of steps, in the narrowest bins that keep the table short."""
        spans = np.diff(self.knots) / self.interval
        for width in (1e-6, 1e-3, 5e-3, 0.02, 0.04, 0.08):
            found = _binned(spans, width)
            if len(found[0]) <= max(100, len(spans) // 20):
                break
        return found

    @cached_property
    def _switches(self) -> tuple[Floats, Integers]:
        """A switch covers the time from the middle of one span to the middle of the next."""
        spans = np.diff(self.knots) / self.interval
        return _binned((spans + np.append(spans[0], spans[:-1])) / 2, 0.25)


def _binned(spans: Floats, width: float) -> tuple[Floats, Integers]:
    """The mean of each bin of equal relative width, and each span's bin. No edge falls on a round span."""
    _, bins = np.unique(np.floor(np.log(spans + 1e-9) / width + 0.382), return_inverse=True)
    return np.bincount(bins, spans) / np.bincount(bins), bins
