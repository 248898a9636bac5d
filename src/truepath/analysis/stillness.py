"""A tag that stops moving for good, because it was shed or the animal died.

Only the fixes are used. Those at the end must scatter no more than location error would, and must do so
for far longer than the animal ever stayed put before, so that its usual rests and spells on a nest pass.
"""

import numpy as np

from truepath.arrays import Floats, Points, running_median
from truepath.tracks import Track
from truepath.tracks.quality import Sensor
from truepath.tracks.sensors.stated import stated_errors

_FEWEST_HOURS, _FEWEST_FIXES = 48, 12
_TIMES_THE_LONGEST_REST = 3
# Metres. Any GPS may scatter this much, and its errors may drift rather than jump.
_GPS_SCATTER = 20.0
# And a poor one, under canopy or on the ground, this much.
_POOR_GPS_SCATTER = 60.0
# Metres. A whole home range could hide in more scatter than this.
_MOST_SCATTER = 2000.0
# Fixes this many apart have unrelated errors, though an Argos fix partly copies the one before it.
_LAG = 3
# More far fixes than this are outings, as from a nest, rather than errors.
_WILD_SHARE = 0.07


def still_from(track: Track) -> int | None:
    """The index of the fix from which the tag never moves again, if there is one."""
    time, position = track.time, track.position
    tail = len(time) - _FEWEST_FIXES
    if track.clock.calendar:
        tail = min(tail, int(np.searchsorted(time, time[-1] - _FEWEST_HOURS, side="right")) - 1)
    if tail < 0:
        return None
    centre = complex(np.median(position[tail:].real), np.median(position[tail:].imag))
    distance = np.abs(position - centre)
    scatter = float(np.median(distance[tail:]))
    in_metres = track.length_unit == "m"
    any_gps = _GPS_SCATTER if in_metres else 0.0
    if scatter > any_gps and (not _is_noise(position[tail:]) or (in_metres and scatter > _MOST_SCATTER)):
        return None

    radius = max(3 * scatter, 5 * track.rounding, any_gps)
    x, y = running_median(np.array([position.real, position.imag]), reach=3)
    steady = x + 1j * y
    first = int(np.flatnonzero(np.abs(steady - centre) > radius).max(initial=-1)) + 1
    if first > tail or np.mean(distance[first:] > 2 * radius) > _WILD_SHARE:
        return None
    if scatter > any_gps and not _only_error(track, first, distance):
        return None
    longest = _longest_stay(time[:first], steady[:first], 2 * radius) if first else 0.0
    return first if time[-1] - time[first] > _TIMES_THE_LONGEST_REST * longest else None


def _only_error(track: Track, first: int, distance: Floats) -> bool:
    """Whether the stay scatters no more than its best fixes should or, with errors unknown, very little."""
    if not _is_noise(track.position[first:]):
        return False
    errors = stated_errors(track)
    is_gps = track.quality is not None and (track.quality.sensors() == Sensor.GPS).any()
    if errors.tau_is_length and errors.measurements.scaled.all() and not is_gps:
        earlier = _jumps(track.position[:first], _LAG)
        return bool(len(earlier) and np.quantile(earlier, 0.75) > 10 * np.median(distance[first:]))
    stated = errors.measurements.major[first:]
    best = stated <= np.quantile(stated, 0.25)
    return bool(np.median(distance[first:][best]) < max(2 * np.median(stated[best]), _POOR_GPS_SCATTER))


def _is_noise(position: Points) -> bool:
    """Whether fixes far apart in time lie hardly farther apart than those close in time."""
    near, far = (np.median(_jumps(position, lag)) for lag in (_LAG, len(position) // 2))
    return bool(far <= (1.2 + 2 / np.sqrt(len(position))) * near)


def _jumps(position: Points, lag: int) -> Floats:
    return np.abs(position[lag:] - position[:-lag])


def _longest_stay(time: Floats, position: Points, radius: float) -> float:
    longest, arrived, place = 0.0, time[0], position[0]
    for now, here in zip(time.tolist(), position.tolist(), strict=True):
        if abs(here - place) > radius:
            arrived, place = now, here
        longest = max(longest, now - arrived)
    return longest
