"""The times of the fixes, merged with the times asked for."""

from typing import NamedTuple

import numpy as np

from truepath import kalman
from truepath.arrays import Floats, Integers

# A silence this many times as long as the whole track before it counts as following a first burst.
_LONG_SILENCE = 1e3


class Schedule(NamedTuple):
    timeline: kalman.Timeline
    intervals: Floats  # those that the timeline's steps refer to
    clock: Floats  # the time of each row
    rows: Integers | slice  # of the times asked for


def distinct(intervals: Floats) -> tuple[Floats, Integers]:
    """Work out each repeated interval's step once, where a glance shows that they do repeat."""
    glance = intervals[:64].tolist()
    if 2 * len(set(glance)) > len(glance):
        return intervals, np.arange(len(intervals))
    found = np.unique(intervals)
    return found, np.searchsorted(found, intervals)


def merge(clock: Floats, intervals: Floats, timeline: kalman.Timeline, wanted: Floats) -> Schedule:
    if np.array_equal(wanted, clock):
        return Schedule(timeline, intervals, clock, slice(None))
    nearest = np.minimum(np.searchsorted(clock, wanted), len(clock) - 1)
    extra = np.unique(wanted[clock[nearest] != wanted])
    if not len(extra):
        return Schedule(timeline, intervals, clock, nearest)
    before = np.searchsorted(clock, extra)
    clock = np.insert(clock, before, extra)
    intervals, step = distinct(np.diff(clock))
    fixes = np.insert(timeline.fixes, before, 0.0, axis=1)
    merged = kalman.Timeline(fixes, np.insert(timeline.kind, before, kalman.UNSEEN), step, timeline.round)
    return Schedule(merged, intervals, clock, np.searchsorted(clock, wanted))


def lags(schedule: Schedule) -> Floats:
    """For rows in the silence after a first burst, the time since the last fix. Elsewhere zero.

    A burst says almost nothing of a diffuse velocity, so in that silence position and velocity are
    too closely tied for their covariance to be held. Position − lag · velocity is not.
    """
    clock, seen = schedule.clock, schedule.timeline.kind != kalman.UNSEEN
    times, lag = clock[seen], np.zeros(len(clock))
    elapsed, ends = times - times[0], np.append(times[1:], times[-1])
    for fix in np.flatnonzero((elapsed > 0) & (ends - times > _LONG_SILENCE * elapsed)):
        inside = (clock > times[fix]) & (clock < ends[fix])
        lag[inside] = clock[inside] - times[fix]
    return lag


def lagged(steps: Floats, lag: Floats) -> Floats:
    """Tables with a step for each row, rewritten for the state (position − lag · velocity, velocity)."""
    drift, decay, q_pp, q_pv, q_vv = steps.swapaxes(0, 1)
    before, after = lag[:-1], lag[1:]
    shared = q_pv - after * q_vv
    entries = before + drift - after * decay, decay, q_pp - after * (q_pv + shared), shared, q_vv
    return np.ascontiguousarray(np.stack(entries, axis=1))
