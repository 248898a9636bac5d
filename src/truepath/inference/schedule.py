"""The times that the Kalman core steps through: those of the fixes, merged with those asked for."""

from typing import NamedTuple

import numpy as np

from truepath import kalman
from truepath.arrays import Floats, Integers
from truepath.errors import TrackError
from truepath.tracks.measurements import typical

# A silence this many times as long as the whole track before it counts as following a first burst.
_LONG_SILENCE = 1e3
# A tag on a schedule takes a varying time to get each fix. This share of a step is forgiven.
_JITTER = 0.1


class Schedule(NamedTuple):
    clock: Floats  # the time of each row
    intervals: Floats  # those that the timeline's steps refer to
    timeline: kalman.Timeline
    lag: Floats | None = None  # where given, each row's state is (position − lag · velocity, velocity)

    def including(self, wanted: Floats) -> tuple[Schedule, Integers | slice]:
        """With a row for each of these times, and which row that is."""
        if np.array_equal(wanted, self.clock):
            return self, slice(None)
        nearest = np.minimum(np.searchsorted(self.clock, wanted), len(self.clock) - 1)
        extra = np.unique(wanted[self.clock[nearest] != wanted])
        if not len(extra):
            return self, nearest
        before = np.searchsorted(self.clock, extra)
        clock = np.insert(self.clock, before, extra)
        intervals, step = distinct(np.diff(clock))
        fixes = np.insert(self.timeline.fixes, before, 0.0, axis=1)
        kind = np.insert(self.timeline.kind, before, kalman.UNSEEN)
        timeline = kalman.Timeline(fixes, kind, step, self.timeline.round)
        rows = slice(None) if np.array_equal(wanted, clock) else np.searchsorted(clock, wanted)
        return Schedule(clock, intervals, timeline), rows

    def with_lags(self) -> Schedule:
        """Rows in the silence after a first burst get, as their lag, the time since the last fix.

        A burst says almost nothing of a diffuse velocity. In the silence, position is then tied to velocity
        too closely for their covariance to be held in floating point. Position − lag · velocity is not.
        """
        clock, seen = self.clock, self.timeline.kind != kalman.UNSEEN
        if seen.all():
            return self
        times, lag = clock[seen], np.zeros(len(clock))
        elapsed = times[:-1] - times[0]
        for fix in np.flatnonzero((elapsed > 0) & (np.diff(times) > _LONG_SILENCE * elapsed)):
            inside = (clock > times[fix]) & (clock < times[fix + 1])
            lag[inside] = clock[inside] - times[fix]
        if not lag.any():
            return self
        return Schedule(clock, np.diff(clock), self.timeline._replace(step=np.arange(len(clock) - 1)), lag)

    def lagged(self, steps: Floats) -> Floats:
        """A model's steps over `intervals`, rewritten for the lags."""
        if self.lag is None:
            return steps
        drift, decay, q_pp, q_pv, q_vv = steps
        before, after = self.lag[:-1], self.lag[1:]
        shared = q_pv - after * q_vv
        return np.array([before + drift - after * decay, decay, q_pp - after * (q_pv + shared), shared, q_vv])


def distinct(intervals: Floats) -> tuple[Floats, Integers]:
    """Work out each repeated interval's step once, where a glance shows that they do repeat."""
    glance = intervals[:64].tolist()
    if 2 * len(set(glance)) > len(glance):
        return intervals, np.arange(len(intervals))
    found = np.unique(intervals)
    return found, np.searchsorted(found, intervals)


class EvenSteps:
    """The clock of a model that moves in even steps, as step numbers. Fixes may be missing or repeated."""

    def __init__(self, time: Floats) -> None:
        intervals = np.diff(time)
        usual = typical(intervals)
        shortest = intervals[intervals > _JITTER * usual].min(initial=usual)
        # Whole-numbered times are step numbers already, however many of them are missing.
        for guess in (usual, shortest, *([1.0] if (time % 1 == 0).all() else [])):
            counts = np.rint(intervals / guess)
            few = (counts > 0) & (counts <= 3)
            self.step = float(intervals[few].sum() / counts[few].sum()) if few.any() else guess
            counts = np.rint(intervals / self.step)
            if (np.abs(intervals / self.step - counts) <= _JITTER * (1 + 0.01 * counts)).all():
                break
        else:
            raise TrackError("This model needs evenly spaced fixes, and these are not. Use ctcrw instead.")
        self.time = time
        self.numbers: Floats = np.concatenate([[0.0], counts.cumsum()])

    def __call__(self, time: Floats) -> Floats:
        """Times as step numbers, with fractions between steps."""
        inside = np.clip(time, self.time[0], self.time[-1])
        numbers: Floats = np.interp(inside, self.time, self.numbers) + (time - inside) / self.step
        return numbers.round(9)
