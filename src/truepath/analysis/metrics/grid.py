"""The times at which a track's paths are measured, and the windows that they are split into."""

from typing import NamedTuple, Self

import numpy as np

from truepath.analysis.metrics.paths import Windows
from truepath.arrays import Flags, Floats, Integers, Points
from truepath.earth.bearings import heading
from truepath.earth.frames import WGS84
from truepath.tracks import Track
from truepath.tracks.measurements import nearest

# A tick this share of a step from a fix moves onto it, since a tag on a schedule is never quite punctual.
_JITTER = 0.05


class Grid(NamedTuple):
    time: Floats
    counted: Flags  # for each step, whether it lies outside the gaps

    @classmethod
    def at(cls, track: Track, time: Floats) -> Self:
        segment = track.segments.number(time)
        return cls(time, segment[1:] == segment[:-1])

    @classmethod
    def even(cls, track: Track, resolution: float) -> Self:
        """Each segment's ends, and even ticks between them that keep in phase with its fixes."""
        first, last = track.segments
        segment = track.segments.number(track.time) - 1
        angle = 2 * np.pi * (track.time - first[segment]) / resolution
        phase = np.arctan2(np.bincount(segment, np.sin(angle)), np.bincount(segment, np.cos(angle)))
        origin = first + resolution * phase / (2 * np.pi)
        counts = np.maximum(np.rint((last - origin) / resolution) - 1, 0).astype(int)
        number = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts) + 1
        ticks = np.repeat(origin, counts) + resolution * number
        fixes = track.time[nearest(track.time, ticks)]
        ticks = np.where(np.abs(fixes - ticks) < _JITTER * resolution, fixes, ticks)
        return cls.at(track, np.unique(np.concatenate([first, ticks, last])))

    def whole(self) -> tuple[Integers, Integers]:
        return np.array([0]), np.array([len(self.time) - 1])

    def split(self, track: Track, length: float) -> tuple[Floats, Integers, Integers]:
        """The start, first point and last point of each window. A step goes to the one that holds its middle.

        Windows start at round times: a day at midnight UTC.
        """
        origin, epoch = track.clock.origin, np.datetime64(0, "us")
        offset = 0.0 if origin is None else (origin - epoch) / np.timedelta64(1, "h") % length
        steps = np.flatnonzero(self.counted)
        middle = (self.time[steps] + self.time[steps + 1]) / 2
        numbers, firsts, counts = np.unique(
            np.floor((middle + offset) / length + 1e-9), return_index=True, return_counts=True
        )
        return numbers * length - offset, steps[firsts], steps[firsts + counts - 1] + 1

    def windows(self, track: Track, path: Points, first: Integers, last: Integers) -> Windows:
        """Windows in which displacement follows the Earth, for any path that runs near this one.

        The plane keeps the lengths of steps, but not the distances between the far ends of a migration.
        So each window is redrawn by the true distances and bearings from its start.
        """
        if "lon" not in track.frame.names or not len(first):
            return Windows.flat(first, last, self.counted)
        lon, lat, turn = track.frame.from_plane(self.time, path)
        start = first[np.searchsorted(first, np.arange(len(self.counted)), side="right") - 1]
        out, back, distance = WGS84.inv(lon[start], lat[start], lon[1:], lat[1:])
        reached = path[start] + distance * turn[start] * heading(out)
        twist = -turn[start] / turn[1:] * np.exp(1j * np.radians(back - out))
        return Windows(first, last, self.counted, reached - twist * path[1:], twist)
