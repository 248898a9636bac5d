"""The times at which a path is held to the barrier, and the barrier on a map about that path."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from truepath.arrays import Flags, Floats, Integers, Points
from truepath.earth import Frame, Unrolled
from truepath.earth.barriers import Barrier, Shape
from truepath.earth.sheets import Sheet
from truepath.earth.walls import Walls, are_clear, nearest_edges
from truepath.inference.fits.base import TrackFit
from truepath.tracks import Track

_SCOUTS = 8
# A path may stray this many times as far as the furthest scout, and a way round this many.
_STRAYING, _ROUNDING = 2.0, 6.0
_FURTHEST = 1e6  # metres
# Near the barrier a track gets this many steps for each interval, and this many more in all.
_STEPS_AN_INTERVAL, _SPARE_STEPS, _MOST_STEPS = 1.5, 400, 24
# A fix is plainly in the barrier if it is this many times as far in as its 95% region is long.
_PLAINLY = 2.0
# No way round may need more than this multiple of the fastest speed that the track shows.
_SPRINT = 4.0


class Chart(NamedTuple):
    """One map for the whole track. Unless it migrates, the track's own plane is such a map."""

    plane: Frame
    map: Frame

    @classmethod
    def of(cls, track: Track) -> Self:
        if not isinstance(track.frame, Unrolled) or track.frame.is_a_map:
            return cls(track.frame, track.frame)
        sheet = Sheet.around(*track.frame.from_plane(track.time, track.position)[:2])
        return cls(track.frame, Unrolled(np.zeros(1), np.array([sheet.lon]), np.array([sheet.lat])))

    def project(self, east: Floats, north: Floats) -> Points:
        return self.map.to_plane(np.zeros(east.shape), east, north)[0]

    def from_plane(self, time: Floats, points: Points) -> Points:
        if self.map is self.plane:
            return np.ascontiguousarray(points)
        return self.project(*self.plane.from_plane(time, points)[:2])

    def to_plane(self, time: Floats, points: Points) -> Points:
        if self.map is self.plane:
            return points
        east, north, _ = self.map.from_plane(time, points)
        return self.plane.to_plane(np.broadcast_to(time, points.shape), east, north)[0]


@dataclass(frozen=True)
class Ground:
    """The barrier about one track. An interval is the time from one fix to the next."""

    chart: Chart
    allowed: Shape
    time: Floats  # of the fixes, each once
    inside: Flags  # the fixes that lie plainly in the barrier
    counted: Flags  # the intervals that are not gaps
    near: Flags  # those in which a path may meet the barrier
    reach: Floats  # how far it may go in each
    top_speed: float

    @classmethod
    def about(cls, fit: TrackFit, barrier: Barrier) -> Self | None:
        """None if nothing is barred near the track."""
        track, chart, time = fit.track, Chart.of(fit.track), np.unique(fit.track.time)
        segment, middles = track.segments.number(time), (time[1:] + time[:-1]) / 2
        if not (counted := segment[1:] == segment[:-1]).any():
            return None
        both = np.insert(time, np.arange(1, len(time)), middles)
        scouts = fit.draw(both, _SCOUTS, np.random.default_rng(0))
        centres = scouts[:, 1::2].mean(axis=0)
        reach = np.abs([scouts[:, :-1:2], scouts[:, 1::2], scouts[:, 2::2]] - centres).max(axis=(0, 1))
        wide = _ROUNDING * np.maximum(reach, np.quantile(reach[counted], 0.95))
        wide = np.minimum(wide, np.maximum(_FURTHEST / 4, np.minimum(_STRAYING * reach, _FURTHEST)))
        east, north, _ = track.frame.from_plane(middles[counted], centres[counted])
        region, barred = barrier.around(east, north, wide[counted], chart.project)
        if barred.is_empty:
            return None
        steps = np.abs(np.diff(scouts))
        speeds = np.median(steps[:, ::2] + steps[:, 1::2], axis=0) / np.diff(time)
        top_speed = _SPRINT * float(np.quantile(speeds[counted], 0.99))
        allowed = region - barred
        if allowed.is_empty:
            return cls(chart, allowed, time, np.ones(len(time), bool), counted, counted, reach, top_speed)
        walls, centres = Walls.of(allowed), chart.from_plane(middles, centres)
        near = np.abs(nearest_edges(walls, centres) - centres) < _STRAYING * reach
        near = counted & (near | ~are_clear(walls, centres, centres))
        if not near.any():
            return None
        located = fit.locate(time)
        places, (xx, _, yy) = chart.from_plane(time, located.position), located.region
        rows, inside = np.flatnonzero(~are_clear(walls, places, places)), np.zeros(len(time), bool)
        depth = np.abs(nearest_edges(walls, places[rows]) - places[rows])
        inside[rows] = depth > _PLAINLY * np.sqrt(np.abs(xx + yy)[rows])
        inside &= np.append(counted, False) | np.append(False, counted)
        ground = cls(chart, allowed, time, inside, counted, near, reach, top_speed)
        vars(ground)["walls"] = walls
        return ground

    @cached_property
    def walls(self) -> Walls:
        return Walls.of(self.allowed)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "walls"}

    def pieces(self) -> Integers:
        """The steps in each interval. Those near the barrier share them by how far the animal goes."""
        steps = _STEPS_AN_INTERVAL * self.near.sum() + _SPARE_STEPS
        share = self.reach * self.near / self.reach[self.near].sum()
        return np.asarray(np.clip(np.ceil(steps * share), 1, _MOST_STEPS), int)


class Course(NamedTuple):
    """The knots: times between which a path is taken to be straight when it is tested."""

    time: Floats
    fixes: Integers  # the knot of each fix
    held: Flags  # the steps to which the barrier applies

    @classmethod
    def of(cls, ground: Ground, pieces: Integers) -> Self:
        fixes = np.append(0, pieces.cumsum())
        time = np.interp(np.arange(fixes[-1] + 1), fixes, ground.time)
        return cls(time, fixes, np.repeat(ground.counted & ~ground.inside[1:] & ~ground.inside[:-1], pieces))

    def blocked(self, walls: Walls, paths: Points) -> Flags:
        return np.array([~are_clear(walls, path[:-1], path[1:]) for path in paths]) & self.held
