"""A tag that stops moving for good, because it was shed or the animal died.

Only the fixes are used. Those at the end must scatter no more than location error would, and must do so
for far longer than the animal ever stayed put before, so that its usual rests and spells on a nest pass.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from truepath.arrays import Floats, Points
from truepath.sensors.stated import stated_errors
from truepath.track import Track

_FEWEST_HOURS, _FEWEST_FIXES = 48, 12
_TIMES_THE_LONGEST_REST = 3
# Metres. Any GPS may scatter this much, and its errors may drift rather than jump.
_GPS_SCATTER = 20.0


def still_from(track: Track) -> int | None:
    """The index of the fix from which the tag never moves again, if there is one."""
    time, position = track.time, track.position
    tail = len(time) - _FEWEST_FIXES
    if track.clock.calendar:
        tail = min(tail, int(np.searchsorted(time, time[-1] - _FEWEST_HOURS, side="right")) - 1)
    if tail < 0:
        return None
    centre = complex(np.median(position[tail:].real), np.median(position[tail:].imag))
    scatter = float(np.median(np.abs(position[tail:] - centre)))
    if not _only_error(track, tail, scatter):
        return None
    radius = max(3 * scatter, 5 * track.rounding, _GPS_SCATTER if track.length_unit == "m" else 0.0)
    steady = _running_median(position)
    away = np.flatnonzero(np.abs(steady - centre) > radius)
    if not len(away):
        return 0
    first = int(away[-1]) + 1
    if first > tail:
        return None
    longest = _longest_stay(time[:first], steady[:first], 2 * radius)
    return first if time[-1] - time[first] > _TIMES_THE_LONGEST_REST * longest else None


def _only_error(track: Track, tail: int, scatter: float) -> bool:
    if scatter <= (_GPS_SCATTER if track.length_unit == "m" else 0.0):
        return True
    # Three fixes apart, as an Argos fix partly copies the one before it.
    jumps = np.abs(track.position[3:] - track.position[:-3])
    jump = np.median(jumps[tail:])
    if scatter > jump:
        return False
    errors = stated_errors(track)
    if errors.tau_is_length and errors.measurements.scaled.all():
        return bool(tail > 0 and np.quantile(jumps[:tail], 0.75) > 10 * jump)
    return bool(scatter < 2 * np.median(errors.measurements.major[tail:]))


def _running_median(position: Points) -> Points:
    padded = np.pad([position.real, position.imag], [(0, 0), (3, 3)], "reflect")
    x, y = np.sort(sliding_window_view(padded, 7, axis=1))[..., 3]
    return np.asarray(x + 1j * y)


def _longest_stay(time: Floats, position: Points, radius: float) -> float:
    longest, arrived, place = 0.0, time[0], position[0]
    for now, here in zip(time.tolist(), position.tolist(), strict=True):
        if abs(here - place) > radius:
            arrived, place = now, here
        longest = max(longest, now - arrived)
    return longest
