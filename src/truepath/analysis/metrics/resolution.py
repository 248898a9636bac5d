"""The time between the points at which a path is measured.

Like a coastline, a path grows longer the finer it is measured, so all the animals of a run share one
resolution. By default it is their usual interval between fixes. That is snapped to a round duration, so
that one more animal seldom changes it.
"""

import math
import statistics
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from truepath.arrays import Floats
from truepath.errors import InputError
from truepath.tracks import Animal
from truepath.tracks.clock import Clock, Duration
from truepath.tracks.gaps import Segments
from truepath.tracks.measurements import typical
from truepath.tracks.selection import FEWEST_TIMES, distinct_times

_UNITS = {"d": 24.0, "h": 1.0, "min": 1 / 60, "s": 1 / 3600}
_ROUND_HOURS = np.concatenate(
    [
        np.array([0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 20, 30]) / 3600,
        np.array([1, 2, 5, 10, 15, 20, 30]) / 60,
        [1, 2, 3, 4, 6, 12],
        np.array([1, 2, 4, 7, 14, 30, 60, 180, 365]) * 24,
    ]
)
# A tag keeps a schedule if half of its intervals are this close to the usual one.
_ON_SCHEDULE = 0.03
# The default resolution gives a long track no more steps than this, or than twice its fixes.
_PLENTY_OF_STEPS = 1_000_000


class Scales(NamedTuple):
    """The lengths of time that a run measures by, on the tracks' clock."""

    resolution: float
    window: float | None = None

    @classmethod
    def of(
        cls,
        animals: Sequence[Animal],
        resolution: Duration | None = None,
        window: Duration | None = None,
        gap: Duration | None = None,
    ) -> Self:
        clock = Clock.of(animals[0].stamps)
        step = _default(animals, gap) if resolution is None else clock.span(resolution)
        length = None if window is None else clock.span(window)
        if length is not None and length < step * (1 - 1e-9):
            raise InputError(
                f"The window, {window}, is shorter than the resolution, {spelled(step, clock)}. "
                "Lengthen the window, or set a finer resolution."
            )
        return cls(step, length)


def usual_interval(time: Floats, segments: Segments, clock: Clock) -> float:
    """The median time between fixes, as a round duration. A burst of fixes counts as one."""
    intervals = np.diff(time)
    inside = intervals[(intervals > 0) & ~np.isin(time[:-1], segments.last)]
    intervals = inside if len(inside) else intervals[intervals > 0]
    # The longest silence is left out of the mean, as with numeric time nothing marks it as a gap.
    mean = (intervals.sum() - intervals.max()) / len(intervals)
    between_bursts = intervals[intervals > mean / 10]
    finest = intervals.sum() / max(_PLENTY_OF_STEPS, 2 * len(intervals))
    usual = max(typical(between_bursts), finest)
    return _rounded(usual, between_bursts, clock)


def spelled(duration: float, clock: Clock) -> str:
    """A duration as a user would type it, such as 15min."""
    if not clock.calendar:
        return f"{duration:g}"
    whole = (
        unit for unit, hours in _UNITS.items() if math.isclose(round(duration / hours) * hours, duration)
    )
    unit = next(whole, "s")
    return f"{duration / _UNITS[unit]:g}{unit}"


def _default(animals: Sequence[Animal], gap: Duration | None) -> float:
    usual = []
    for animal in animals:
        clock = Clock.of(animal.stamps)
        time = clock.elapsed(animal.stamps)
        if distinct_times(time) >= FEWEST_TIMES:
            usual.append(usual_interval(time, Segments.of(time, clock, gap), clock))
    # With no animal that can be fitted, nothing will be measured.
    return statistics.median_high(usual) if usual else math.ulp(0.0)


def _rounded(usual: float, intervals: Floats, clock: Clock) -> float:
    """The nearest round duration, unless the tag keeps to a schedule of its own, such as five hours."""
    choices = _ROUND_HOURS if clock.calendar else np.array([1, 2, 5, 10]) * 10 ** np.floor(np.log10(usual))
    nearest = float(choices[np.abs(np.log(choices / usual)).argmin()])
    if abs(nearest / usual - 1) < _ON_SCHEDULE or np.median(np.abs(intervals / usual - 1)) > _ON_SCHEDULE:
        return nearest
    if clock.calendar and usual > _UNITS["s"]:
        unit = _UNITS["h" if usual > 24 else "min" if usual > 0.25 else "s"]
        return round(usual / unit) * unit
    return float(f"{usual:.9g}")
