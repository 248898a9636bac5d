"""The adaptive model joined to one animal's fixes, or to some of them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from truepath.arrays import Floats, Integers
from truepath.kalman.lanes import WIDTH
from truepath.kalman.tracing import in_lanes, lane_array
from truepath.models.adaptive import constants
from truepath.models.adaptive.cues import cues_of
from truepath.models.adaptive.errors import Errors
from truepath.models.adaptive.knots import Knots
from truepath.models.adaptive.levels import Levels
from truepath.models.adaptive.mixture_filter import Beliefs, Scratch, filter_mixture
from truepath.models.adaptive.movement import tabulate_steps
from truepath.models.adaptive.parameters import Column, Prior
from truepath.models.adaptive.places import Sightings
from truepath.models.adaptive.priors import prior_for, usual_tau
from truepath.models.adaptive.screening import Outline
from truepath.models.adaptive.state import APART, BOTH_ALIKE, LEVELS, STEP_SIZE, Law, Observations
from truepath.threads import in_threads
from truepath.tracks import Track
from truepath.tracks.sensors.argos import ArgosSettings, argos_settings
from truepath.tracks.sensors.stated import stated_errors

_FIXES_AT_ONCE = 8192


class FixTables(NamedTuple):
    """What is kept of the parts of each fix's error."""

    parts: Floats  # as `Parts.table`
    trust: NDArray[np.float32]
    stretch: NDArray[np.complex64]  # along and across
    usual_variances: Floats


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
        prior = prior_for(told, errors, outline, interval, copying)
        rough = errors.roughly_known
        worth = len(stated) / (1 + rough / constants.ROUGH_WORTH + (len(stated) - rough) / constants.WORTH)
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
    def knots(self) -> Knots:
        may_sleep = bool(self.prior.sd[Column.SLEEPING])
        return Knots.of(self.errors.stated.time, self.interval, self.outline.abrupt, may_sleep)

    @cached_property
    def fix_tables(self) -> FixTables:
        """A block at a time, since the working takes several times the room of the result."""
        count, parts = len(self), self.errors.part_count
        trust, stretch = np.empty((count, parts + 1), np.float32), np.empty((count, parts), np.complex64)
        found = FixTables(np.empty((count, parts, 5)), trust, stretch, np.empty(count))

        def fill(first: int) -> None:
            rows = slice(first, first + _FIXES_AT_ONCE)
            errors = self.errors.take(rows)
            own = errors.parts(self.table, self.origin)
            found.parts[rows], trust[rows], stretch[rows] = own.table, own.trust, own.along + 1j * own.across
            found.usual_variances[rows] = errors.usual_variances(own)

        in_threads(fill, range(0, count, _FIXES_AT_ONCE))
        found.parts[self.outline.dropped, :, -1] = 0.0
        return found

    @property
    def sightings(self) -> Sightings:
        """The fixes that can show places. Coarse rounding would make one of every cell."""
        errors, stated = self.errors, self.errors.stated
        variances = self.fix_tables.usual_variances + self.least_error**2
        phase = np.exp(2j * np.pi / 24 * stated.time) * self.on_ground
        tightness = constants.ARGOS_TIGHTNESS if errors.copies else 1.0
        every = Sightings(stated.time, stated.position - self.origin, variances, phase, tightness)
        return every.take(~self.outline.dropped & (stated.axes == 2 and not errors.slow.is_rounding))

    @cached_property
    def observations(self) -> Observations:
        errors, outline, knots = self.errors, self.outline, self.knots
        fix_at, counts = np.full(len(knots.time), -1), np.diff(knots.of_fix, prepend=-1)
        fix_at[knots.of_fix] = np.arange(len(self))
        leaps = np.repeat(outline.leaps / counts, counts)
        # The animal starts anywhere near the guide, or near the first sound fix.
        leaps[0] = (
            outline.reach**2 + abs(errors.stated.position[outline.dropped.argmin()] - self.origin) ** 2 / 100
        )
        fixes = errors.geometry(outline.wild_densities(errors.stated, self.interval), self.least_error)
        cues = cues_of(knots.time, errors.stated.time, self.interval, errors.goodness)
        spans = knots.steps.at, knots.switches.at, knots.silent, leaps, cues
        return Observations(
            fixes, self.fix_tables.parts, errors.group, fix_at, *spans, BOTH_ALIKE if errors.round else APART
        )

    def levels(self, values: Floats) -> Levels:
        least_step, least_forgetting = np.full(len(values), 0.01 * self.least_error), 0.0
        if self.on_ground:
            largest = min(constants.REST_SHIFT, self.outline.fast / constants.FAST_OVER_REST)
            shift = 1 / np.hypot(
                1 / largest, 1 / (constants.REST_OVER_ERROR * self.errors.usual_size(values))
            )
            settled = self.interval / (self.interval + constants.REST_SHIFT_TIME)
            least_step += np.exp(values[:, Column.REST]) * shift * math.sqrt(settled)
            least_forgetting = 1 / max(
                constants.LONGEST_HEADING / self.interval, constants.LONGEST_HEADING_INTERVALS
            )
        return Levels.of(values, least_step, least_forgetting)

    def laws(self, values: Floats) -> Iterator[Law]:
        """One for each `WIDTH` rows of values. The last is filled up with the first rows."""
        values = values[np.arange(-(-len(values) // WIDTH) * WIDTH) % len(values)]
        levels, (spans, silent, _) = self.levels(values), self.knots.steps
        from_home = 4 * (levels.share * levels.step**2).sum(axis=1, keepdims=True)
        switches = levels.switches_in(self.knots.switches)
        tables = [from_home, levels.motions, switches, levels.responses.reshape(len(values), -1)]
        tables += self.errors.mixing(values), self.errors.settings(values)
        for first in range(0, len(values), WIDTH):
            start, motions, *rest = (in_lanes(table[first : first + WIDTH]) for table in tables)
            steps = lane_array(len(spans) + 1, LEVELS, STEP_SIZE)
            tabulate_steps(motions, spans, silent, start, steps)
            yield Law(steps, motions, *rest)

    def log_densities(self, values: Floats, tables: Floats | None = None) -> Floats:
        """(rows of values, fixes): each fix's log density given those before it, less its 2π.

        `tables` gives each row Argos coefficients of its own.
        """
        track, laws = self.observations, list(self.laws(values))
        densities, knots = lane_array(len(laws), len(self), 1), len(track.fix_at)

        def run(number: int) -> None:
            own = track
            if tables is not None:
                chosen = tables.take(number * WIDTH + np.arange(WIDTH), axis=0, mode="wrap")
                parts = in_lanes(np.array([self.errors.parts(each, self.origin).table for each in chosen]))
                parts[self.outline.dropped, :, -1] = 0.0
                own = track._replace(parts=parts)
            beliefs = Beliefs.new(LEVELS), Beliefs.new(0, LEVELS)
            filter_mixture(own, laws[number], 0, knots, *beliefs, densities[number], Scratch.new())

        in_threads(run, range(len(laws)))
        found = densities[:, :, 0].swapaxes(1, 2).reshape(-1, len(self))[: len(values)]
        return np.log(np.fmax(found, 1e-300))

    def log_posterior(self, values: Floats) -> Floats:
        """Of each row of values, up to a constant."""
        fit = self.weight * self.log_densities(values).sum(axis=1)
        return np.asarray(fit + self.prior.log_density(values))
