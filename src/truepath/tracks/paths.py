"""Paths drawn from an animal's posterior, and the times at which they are drawn."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from truepath.arrays import Flags, Floats, Integers, Points
from truepath.earth.frames import WGS84
from truepath.errors import InputError
from truepath.tracks.clock import Stamps
from truepath.tracks.layout import Track
from truepath.tracks.measurements import nearest

# A tick this share of a step from a fix moves onto it, since a tag on a schedule is never quite punctual.
_JITTER = 0.05


class Grid(NamedTuple):
    time: Floats
    counted: Flags  # for each step, whether it lies outside the gaps

    @property
    def hours(self) -> Floats:
        """How long each time stands for."""
        intervals = np.pad(np.diff(self.time) * self.counted, 1)
        return (intervals[1:] + intervals[:-1]) / 2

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


@dataclass(frozen=True, eq=False)
class Paths:
    """Some of the paths that one animal may have taken, all at the same times. `Fit.measure` hands these out.

    Lengths are metres and durations are hours, unless the fixes have units of their own.

    Attributes:
        id: The animal.
        time: (times,) in UTC, or plain numbers if the fixes' times are.
        segment: (times,) 1, and one more after each gap.
        hours: (times,) how long each time stands for. Gaps count for nothing.
        lon, lat: (draws, times) in degrees. Fixes on a plane give `x` and `y` instead.
        steps: (draws, times − 1) the length of each step, round any barrier, and 0 across a gap.
        speed: (draws, times) the SD of the velocity that the draw's level of activity implies, in metres an
            hour. None under the Gaussian models, which have no levels.

    Example:
        >>> def hours_near_colony(paths):
        ...     return (paths.distance_to(70.2, -49.3) < 2000) @ paths.hours
    """

    track: Track
    elapsed: Floats  # (times,) on the track's clock
    points: Points  # (draws, times) on the track's plane, which is true to steps but is not a map
    speed: Floats | None = None
    detours: Floats | None = None  # (draws, times − 1) what going round a barrier adds to each step

    def __len__(self) -> int:
        return len(self.points)

    def __getitem__(self, draws: slice) -> Self:
        speed, detours = (None if each is None else each[draws] for each in (self.speed, self.detours))
        return replace(self, points=self.points[draws], speed=speed, detours=detours)

    @property
    def id(self) -> str:
        return self.track.id

    @cached_property
    def time(self) -> Stamps:
        return self.track.clock.stamps(self.elapsed)

    @cached_property
    def segment(self) -> Integers:
        return self.track.segments.number(self.elapsed)

    @cached_property
    def grid(self) -> Grid:
        return Grid.at(self.track, self.elapsed)

    @cached_property
    def hours(self) -> Floats:
        return self.grid.hours

    @cached_property
    def steps(self) -> Floats:
        straight = np.abs(np.diff(self.points))
        return np.asarray((straight if self.detours is None else straight + self.detours) * self.grid.counted)

    @cached_property
    def coordinates(self) -> dict[str, Floats]:
        """Under the names that the fixes have."""
        east, north, _ = self.track.frame.from_plane(self.elapsed, self.points)
        return dict(zip(self.track.frame.names, (east, north), strict=False))

    @property
    def lon(self) -> Floats:
        return self._coordinate("lon")

    @property
    def lat(self) -> Floats:
        return self._coordinate("lat")

    @property
    def x(self) -> Floats:
        return self._coordinate("x")

    @property
    def y(self) -> Floats:
        return self._coordinate("y")

    def distance_to(self, east: Floats | float, north: Floats | float = 0.0) -> Floats:
        """The distance over the ground, as (draws, times), to a longitude and latitude or an x and y.

        Arrays give a place for each time, or for each draw and time.
        """
        if "lon" not in self.coordinates:
            return np.asarray(np.abs(self.points - (east + 1j * north)))
        lon, lat, east, north = map(np.array, np.broadcast_arrays(self.lon, self.lat, east, north))
        return np.asarray(WGS84.inv(lon, lat, east, north)[2])

    def _coordinate(self, name: str) -> Floats:
        if name not in self.coordinates:
            raise InputError(f"These paths have {' and '.join(self.coordinates)}, and no {name}.")
        return self.coordinates[name]
