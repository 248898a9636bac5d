"""The adaptive model joined to one animal's fixes, or to some of them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import NamedTuple, Self

import numpy as np

from truepath.arrays import Floats, Integers
from truepath.models.adaptive.activity import Ladder
from truepath.models.adaptive.bins import SpanBins
from truepath.models.adaptive.course import COPYING, LEVELS, SCALED, Course, Law
from truepath.models.adaptive.errors import Errors, Parts
from truepath.models.adaptive.mixture_filter import filter_mixture
from truepath.models.adaptive.parameters import Column, Prior
from truepath.tracks import Track
from truepath.tracks.sensors.argos import ArgosSettings, argos_settings
from truepath.tracks.sensors.plausibility import makes_trips
from truepath.tracks.sensors.stated import StatedErrors, stated_errors

# An interval is cut into spans of about the usual interval, but into no more than this many.
_MOST_SPANS = 4
# One fix in 10,000 is wild, and lands anywhere within some 30 of the fastest steps.
_WILD_SHARE, _WILD_REACH = 1e-4, 30.0
# Metres within which an animal comes back to its nest or den.
_RETURN = 10.0
# With classes alone, a fit can shrink the top level and blame every trip on error. So it is held at this
# shift from the prior's centre, which is where it ends up on tracks with ellipses.
_FAST_FOR_CLASSES = -0.8
# Few enough that numpy's temporaries stay in the processor's cache.
_SPANS_AT_ONCE = 1000


class Filtered(NamedTuple):
    log_densities: Floats
    leaps: Floats
    levels: Floats
    parts: Floats


@dataclass(frozen=True)
class AdaptiveModel:
    errors: Errors
    table: Floats  # the Argos coefficients
    prior: Prior
    interval: float  # the usual one between fixes, which is the unit of time from here on
    least_error: float
    least_tau: float
    told: StatedErrors  # of the whole track, even in a part of it
    in_hours: bool
    wild_share: float

    @classmethod
    def of(cls, track: Track, argos: ArgosSettings | None = None) -> Self:
        table, copying = argos or argos_settings()
        told = stated_errors(track)
        stated = told.measurements
        errors = Errors.of(track, stated)
        # Above the median, so that fixes which come in pairs do not set the pace.
        interval = float(np.quantile(stated.intervals[stated.intervals > 0], 0.6, method="higher"))
        prior = Prior.of(stated, interval, told.tau_is_length, told.usual_tau)
        if not (errors.group == SCALED).any():
            prior = prior.holding(Column.TAU, Column.TAILS)
        if not (errors.group == COPYING).any():
            prior = prior.holding(Column.ARGOS_SCALE, Column.COPYING)
        elif copying is not None:
            prior = prior.holding(Column.COPYING, at=math.log((copying + 1e-300) / (1 - copying + 1e-300)))
        if errors.class_share > 0.5:
            prior = prior.holding(Column.FAST, at=prior.mean[Column.FAST] + _FAST_FOR_CLASSES)
        least_tau = stated.least_error / stated.minor.min(where=stated.scaled, initial=np.inf)
        least_error, in_hours = stated.least_error, track.clock.calendar
        wild_share = _WILD_SHARE
        if makes_trips(told):
            # The model takes a return to the very spot for a coincidence. This cancels the odds against it.
            wild_share *= min(_RETURN / math.exp(prior.mean[Column.FAST]), 1.0) ** 2 / 100
        return cls(errors, table, prior, interval, least_error, least_tau, told, in_hours, wild_share)

    def __len__(self) -> int:
        return len(self.errors.group)

    def take(self, rows: Integers | slice) -> Self:
        return replace(self, errors=self.errors.take(rows))

    @cached_property
    def fix_knots(self) -> Integers:
        spans = np.clip(np.floor(self.errors.stated.intervals / self.interval + 0.501), 1, _MOST_SPANS)
        return np.append(0, spans.cumsum()).astype(np.int64)

    @cached_property
    def knots(self) -> Floats:
        """Their times, on the track's own clock."""
        return np.interp(np.arange(self.fix_knots[-1] + 1), self.fix_knots, self.errors.stated.time)

    @cached_property
    def spans(self) -> Floats:
        return np.diff(self.knots) / self.interval

    @cached_property
    def parts(self) -> Parts:
        return self.errors.parts(self.table)

    def silence(self, time: Floats) -> Floats:
        """The time between the fixes on either side of each of these, in usual intervals."""
        stated = self.errors.stated
        after = np.searchsorted(stated.time, time).clip(1, len(self) - 1)
        return np.asarray(stated.intervals[after - 1] / self.interval)

    def course(self, exact: bool) -> Course:
        return self._course._replace(step_at=self._bins.steps(exact)[1])

    @cached_property
    def _course(self) -> Course:
        fix_at = np.full(len(self.knots), -1)
        fix_at[self.fix_knots] = np.arange(len(self))
        stated, reach = self.errors.stated, _WILD_REACH * math.exp(self.prior.mean[Column.FAST])
        if not stated.scaled.all():
            reach = max(reach, _WILD_REACH * float(np.median(stated.minor[~stated.scaled][:1000])))
        far = 1e3 * (reach + float(np.ptp(stated.table[:2])))
        wild = self.wild_share / reach**stated.axes
        rows = self._bins.distinct[1], self._bins.switches[1]
        return Course(self.parts.table, self.errors.group, fix_at, *rows, wild, far**2, stated.axes == 2)

    def ladder(self, values: Floats) -> Ladder:
        return Ladder.of(values, 0.01 * self.least_error)

    def laws(self, values: Floats, exact: bool) -> Iterator[Law]:
        """For each row of values, the tables that `course(exact)` refers to."""
        ladder, spans = self.ladder(values), self._bins.steps(exact)[0]
        size = max(_SPANS_AT_ONCE // len(spans), 1)
        blocks = (ladder.take(slice(first, first + size)) for first in range(0, len(values), size))
        steps = chain.from_iterable(block.steps(spans) for block in blocks)
        mixing = self.errors.mixing(values, self.least_tau)
        return map(Law, steps, ladder.switches(self._bins.switches[0]), ladder.share, mixing)

    def log_densities(self, values: Floats) -> Floats:
        """(rows of values, fixes): each fix's approximate log density given those before it, less its 2π."""
        course, nothing = self.course(exact=False), np.empty((0, 0))
        found, leaps = np.empty((len(values), len(self))), np.empty(len(self.spans))
        for law, row in zip(self.laws(values, exact=False), found, strict=True):
            filter_mixture(course, law, row, leaps, nothing, nothing)
        return np.nan_to_num(found, nan=-1e3, posinf=-1e3, neginf=-1e3)

    def filter(self, course: Course, law: Law) -> Filtered:
        found = Filtered(
            np.empty(len(self)),
            np.empty(len(self.spans)),
            np.empty((len(self.knots), LEVELS)),
            np.empty((len(self), course.parts.shape[1] + 1)),
        )
        filter_mixture(course, law, *found)
        # One or two fixes before a first leap are not a place where the animal was, but wild fixes.
        leapt = found.leaps[self.fix_knots[1:3] - 1] > 0
        if leapt.any():
            stray = leapt.argmax() + 1
            found.leaps[: self.fix_knots[stray]], found.parts[:stray] = 0.0, np.eye(found.parts.shape[1])[-1]
        return found

    @cached_property
    def _bins(self) -> SpanBins:
        return SpanBins(self.spans)
