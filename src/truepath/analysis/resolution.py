"""The time between the points at which a path is measured, and whether the fixes can support it.

Like a coastline, a path grows longer the finer it is measured, so all the animals of a run share one
resolution. By default it is their usual interval between fixes. That is snapped to a round duration, so
that one more animal seldom changes it.

Fixes pin the path only at their own interval. If the animal keeps its direction from one such step to the
next, its path is smooth between them, and can be measured more finely too. If it does not, it turned unseen
between fixes. Straight steps of about that interval are then still measured, though they understate the true
speed, while anything much finer would be the model's invention.
"""

import math
import statistics
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from truepath.analysis.windows import Window
from truepath.arrays import Floats, Points
from truepath.errors import InputError
from truepath.limits import MAX_METRIC_STEPS
from truepath.tracks import Animal, Track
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
    window: Window | None = None

    @property
    def periods(self) -> Window | None:
        """The window, for the questions that need one unbroken spell."""
        return None if self.window and self.window.pooled else self.window

    @classmethod
    def of(
        cls,
        animals: Sequence[Animal],
        resolution: Duration | None = None,
        window: Duration | None = None,
        gap: Duration | None = None,
        local_time: str | None = None,
    ) -> Self:
        clock = Clock.of(animals[0].stamps)
        step = _default(animals, gap) if resolution is None else clock.span(resolution)
        on_earth = "lon" in animals[0].coordinates
        periods = None if window is None else Window.of(window, local_time, clock, on_earth)
        if periods is not None and periods.hours < step * (1 - 1e-9):
            raise InputError(
                f"The window, {window}, is shorter than the resolution, {spelled(step, clock)}. "
                "Lengthen the window, or set a finer resolution."
                if not periods.pooled
                else f"The window {window} needs steps of {spelled(periods.hours, clock)} or less, and the "
                f"resolution is {spelled(step, clock)}. Set a finer resolution."
            )
        return cls(step, periods)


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


def round_duration(length: float, clock: Clock) -> float:
    choices = _ROUND_HOURS if clock.calendar else np.array([1, 2, 5, 10]) * 10 ** np.floor(np.log10(length))
    return float(choices[np.abs(np.log(choices / length)).argmin()])


def _rounded(usual: float, intervals: Floats, clock: Clock) -> float:
    """The nearest round duration, unless the tag keeps to a schedule of its own, such as five hours."""
    nearest = round_duration(usual, clock)
    if abs(nearest / usual - 1) < _ON_SCHEDULE or np.median(np.abs(intervals / usual - 1)) > _ON_SCHEDULE:
        return nearest
    if clock.calendar and usual > _UNITS["s"]:
        unit = _UNITS["h" if usual > 24 else "min" if usual > 0.25 else "s"]
        return round(usual / unit) * unit
    return float(f"{usual:.9g}")


# Without a kept direction, steps this many times finer than the fixes are not measured.
_FINER_THAN_FIXES = 3
# Nor, whatever the direction, are steps of which fewer than one in this many holds a fix.
_STEPS_A_FIX = 50
# A velocity that is forgotten five times over between fixes leaves about this much alignment.
_LEAST_ALIGNMENT = 0.1


def mostly_unseen(track: Track, resolution: float, usual: float) -> bool:
    """Whether a grid at this resolution would be nearly all guesswork. This also bounds the work."""
    steps = (track.segments.last - track.segments.first).sum() / resolution
    seen = 1 + int(np.count_nonzero(np.diff(track.time // resolution)))
    return bool(resolution < usual and steps > min(_STEPS_A_FIX * seen, max(MAX_METRIC_STEPS, 4 * seen)))


def keeps_direction(paths: Points) -> bool:
    """Whether successive steps align more than by chance. Long steps count most, so rest does not hide it."""
    steps = np.diff(paths)
    turns = steps[:, 1:] * steps[:, :-1].conj()
    sizes = np.abs(turns)
    chance = 2 * np.sqrt((sizes**2).sum(axis=1).mean() / 2)
    return bool(turns.real.sum(axis=1).mean() > max(chance, _LEAST_ALIGNMENT * sizes.sum(axis=1).mean()))


def speed_is_resolved(track: Track, paths: Points, resolution: float, usual: float) -> tuple[bool, str]:
    """From a few draws on the grid: whether speed is to be given, and a sentence if it needs one."""
    if resolution > 2 * usual or keeps_direction(paths[:, :: max(round(usual / resolution), 1)]):
        return True, ""
    if usual > _FINER_THAN_FIXES * resolution:
        return False, unresolved(track, resolution, usual)
    return True, (
        "True speed cannot be estimated, as the fixes are too sparse to show a direction that is kept from "
        f"one to the next: distance and speed are for straight steps of {spelled(resolution, track.clock)}."
    )


def unresolved(track: Track, resolution: float, usual: float) -> str:
    return (
        f"Speed and distance cannot be estimated: fixes about {spelled(usual, track.clock)} apart are too "
        f"sparse for a resolution of {spelled(resolution, track.clock)}. Set a coarser resolution."
    )
