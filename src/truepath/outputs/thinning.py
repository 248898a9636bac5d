"""The times of a path that are worth drawing, however long its track."""

import numpy as np

from truepath.arrays import Floats, Integers, Points
from truepath.tracks import Track

MOST_POINTS = 15_000

_LEAST_GRID = 1000
_GOLDEN = (5**0.5 - 1) / 2


def path_times(track: Track) -> tuple[Floats, Integers]:
    """The fixes' times with a grid that shows the uncertainty between them, and the rows of that grid."""
    most = MOST_POINTS * 2 // 3
    at_fixes = track.time[points_to_show(track.position, track.segments.number(track.time), most)]
    first, last = track.segments
    covered = np.append(0, np.cumsum(last - first))
    count = max(len(at_fixes) // 2, _LEAST_GRID)
    # A stratified sample of the time. An even grid could keep step with the fixes, and fall only on them.
    ticks = (np.arange(count) + np.arange(count) * _GOLDEN % 1) * covered[-1] / count
    segment = np.minimum(np.searchsorted(covered, ticks, side="right"), len(first)) - 1
    grid = first[segment] + (ticks - covered[segment])
    time = np.union1d(at_fixes, grid)
    return time, np.searchsorted(time, grid)


def points_to_show(place: Points, segment: Integers, most: int) -> Integers:
    """The ends of the segments, then half evenly by number and half by distance, so that short trips show."""
    if len(place) <= most:
        return np.arange(len(place))
    cuts = np.flatnonzero(np.diff(segment))
    ends = evenly(np.union1d(cuts, cuts + 1), most // 2)
    half = (most - len(ends)) // 2
    travelled = np.append(0, np.abs(np.diff(place)).cumsum())
    by_distance = np.searchsorted(travelled, np.linspace(0, travelled[-1], half))
    return np.unique(np.concatenate([ends, by_distance, evenly(np.arange(len(place)), half)]))


def evenly(rows: Integers, most: int) -> Integers:
    return rows if len(rows) <= most else rows[np.linspace(0, len(rows) - 1, most).round().astype(int)]
