"""As much of one animal's fit as is worth drawing, however long its track."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from truepath.analysis.along import Along
from truepath.analysis.study import FittedAnimal
from truepath.arrays import Columns, Floats, Integers, Points
from truepath.inference.fits.base import TrackFit
from truepath.outputs.tables import position_columns
from truepath.tracks import Track

MOST_POINTS = 15_000
# A fix with less weight than this is shown as doubted.
LOW_WEIGHT = 0.25

_LEAST_GRID = 1000


@dataclass(frozen=True)
class Sketch:
    id: str
    path: Columns  # as in positions.csv
    fixes: Columns  # time, coordinates and weight
    doubted_count: int  # before any thinning
    length_unit: str
    time_unit: str

    @classmethod
    def of(cls, fit: TrackFit, along: Along | None = None) -> Self:
        track, weight = fit.track, fit.weights()
        stamps = track.clock.stamps(_path_times(track))
        path = position_columns(fit, stamps) | (along.at(track, stamps) if along else {})
        # A time can cross the end of its segment as it is rounded to the microsecond.
        path["segment"] = np.maximum.accumulate(path["segment"])
        shown = _fixes_to_show(weight, MOST_POINTS)
        east, north, _ = track.frame.from_plane(track.time[shown], track.position[shown])
        coordinates = dict(zip(track.frame.names, (east, north), strict=False))
        fixes = {"time": track.stamps[shown], **coordinates, "weight": weight[shown]}
        doubted = int(np.count_nonzero(weight < LOW_WEIGHT))
        return cls(track.id, path, fixes, doubted, track.length_unit, track.clock.unit)

    @property
    def axes(self) -> list[str]:
        return [name for name in ("lon", "lat", "x", "y") if name in self.path]

    def thinned(self, most: int) -> Self:
        """With no more than this many fixes, and as many points of the path."""
        east, *north = (self.path[name] for name in self.axes)
        place = np.unwrap(east, period=360) if "lon" in self.path else east
        points = _points_to_show(place + 1j * sum(north), self.path["segment"], most)
        fixes = _fixes_to_show(self.fixes["weight"], most)
        return replace(
            self,
            path={name: column[points] for name, column in self.path.items()},
            fixes={name: column[fixes] for name, column in self.fixes.items()},
        )


def plot_data(animal: FittedAnimal) -> list[Sketch]:
    return [Sketch.of(animal.fit, animal.movement.along)]


def _path_times(track: Track) -> Floats:
    """The fixes' times, and an even grid that shows the doubt growing between them."""
    most = MOST_POINTS * 2 // 3
    at_fixes = track.time[_points_to_show(track.position, track.segments.number(track.time), most)]
    first, last = track.segments
    covered = np.append(0, np.cumsum(last - first))
    count = min(max(len(at_fixes), _LEAST_GRID), MOST_POINTS - len(at_fixes))
    ticks = np.linspace(0, covered[-1], count, endpoint=False)
    segment = np.minimum(np.searchsorted(covered, ticks, side="right"), len(first)) - 1
    return np.union1d(at_fixes, first[segment] + ticks - covered[segment])


def _points_to_show(place: Points, segment: Integers, most: int) -> Integers:
    """The ends of the segments, then half evenly by number and half by distance, so that short trips show."""
    if len(place) <= most:
        return np.arange(len(place))
    cuts = np.flatnonzero(np.diff(segment))
    ends = _evenly(np.union1d(cuts, cuts + 1), most // 2)
    half = (most - len(ends)) // 2
    travelled = np.append(0, np.abs(np.diff(place)).cumsum())
    by_distance = np.searchsorted(travelled, np.linspace(0, travelled[-1], half))
    return np.unique(np.concatenate([ends, by_distance, _evenly(np.arange(len(place)), half)]))


def _fixes_to_show(weight: Floats, most: int) -> Integers:
    """Doubted fixes come first, up to a quarter of the room."""
    low = weight < LOW_WEIGHT
    trusted = np.flatnonzero(~low)
    doubted = _evenly(np.flatnonzero(low), max(most // 4, most - len(trusted)))
    return np.union1d(doubted, _evenly(trusted, most - len(doubted)))


def _evenly(rows: Integers, most: int) -> Integers:
    return rows if len(rows) <= most else rows[np.linspace(0, len(rows) - 1, most).round().astype(int)]
