"""Fixes that may not belong with the rest, judged without a model: the tag was carried, or only tested."""

from collections.abc import Iterator

import numpy as np

from truepath.arrays import running_median
from truepath.tracks import Track
from truepath.tracks.measurements import typical

_FEWEST_FIXES = 30
# A journey by road may span a few fixes, so it is held against the fastest step after that many.
_STEPS_OF_A_JOURNEY, _TIMES_FASTER = 3, 20
_MOST_STRAYS, _MOST_STRAY_SHARE = 10, 0.1


def sudden_moves(track: Track) -> list[float]:
    """The end of the fastest step, if it is out of all proportion and the tag then stays there."""
    if len(track.time) < _FEWEST_FIXES:
        return []
    intervals = np.diff(track.time)
    east, north = np.diff(running_median(np.array([track.position.real, track.position.imag])))
    steps = east + 1j * north
    speeds = np.abs(steps) / np.maximum(intervals, typical(intervals))
    *journey, rival = np.argsort(-speeds)[: _STEPS_OF_A_JOURNEY + 1]
    # A running median can stand still for long, so the fixes' own steps set a floor.
    usual = typical(np.abs(np.diff(track.position))) / typical(intervals)
    sudden = speeds[journey[0]] > _TIMES_FASTER * max(speeds[rival], usual)
    one_way = 2 * abs(steps[journey].sum()) > abs(steps[journey[0]])
    return [float(track.time[journey[0] + 1])] if sudden and one_way else []


def stray_ends(track: Track) -> Iterator[tuple[str, int, float]]:
    """A first or last segment of very few fixes: which end, how many, and its time."""
    counts = np.bincount(track.segments.number(track.time))[1:]
    for name, end in (("first", 0), ("last", -1)):
        if counts[end] < min(_MOST_STRAYS, _MOST_STRAY_SHARE * len(track.time)):
            yield name, int(counts[end]), float(track.time[end])
