"""As much of one animal's fit as is worth drawing, however long its track."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import shapely

from truepath.analysis.along import Along
from truepath.analysis.study import FittedAnimal
from truepath.arrays import Columns, Floats, Integers, Points
from truepath.earth.sheets import Lines
from truepath.inference.barriers.course import Chart
from truepath.inference.fits.base import TrackFit
from truepath.outputs.answers import Answers
from truepath.outputs.tables import position_columns
from truepath.reading.polygons import polygons_in
from truepath.tracks import Track
from truepath.tracks.sensors.stated import error_sources

MOST_POINTS = 15_000
# A fix with less weight than this is shown as doubted.
LOW_WEIGHT = 0.25

DRAWS = 6

_LEAST_GRID = 1000
_WIDEST_BARRIER = 500_000.0  # metres
_GOLDEN = (5**0.5 - 1) / 2


@dataclass(frozen=True)
class PlotData:
    id: str
    path: Columns  # as in positions.csv
    fixes: Columns  # time, coordinates and weight
    draws: Columns  # each coordinate of a few posterior paths, as draws × the path's times
    doubted_count: int  # before any thinning
    usual_error: float  # the median over time, outside gaps, of the 95% region's long semi-axis
    gaps: Floats  # the length of each
    error_sources: list[str]
    length_unit: str
    time_unit: str
    resolution: float = np.nan  # of the path's speed
    answers: Answers = field(default_factory=Answers)
    barred: Lines | None = None  # the rings of a user's barrier, as east + i·north

    @classmethod
    def of(cls, fit: TrackFit, along: Along | None = None, seed: int | None = None) -> Self:
        """Without a seed there are no draws, which a map of many animals does not show."""
        track, weight = fit.track, fit.weights()
        time, on_grid = _path_times(track)
        stamps = track.clock.stamps(time)
        path = position_columns(fit, stamps) | (along.at(track, stamps) if along else {})
        # A time can cross the end of its segment as it is rounded to the microsecond.
        path["segment"] = np.maximum.accumulate(path["segment"])
        shown = _fixes_to_show(weight, MOST_POINTS)
        places = _coordinates(track, track.time[shown], track.position[shown])
        draws = np.zeros((0, len(time)), complex)
        if seed is not None:
            draws = fit.draw(time, DRAWS, track.generator(seed))
        return cls(
            id=track.id,
            path=path,
            fixes={"time": track.stamps[shown], **places, "weight": weight[shown]},
            draws=_coordinates(track, time, draws),
            doubted_count=int(np.count_nonzero(weight < LOW_WEIGHT)),
            usual_error=float(np.median(path["major_95"][on_grid])),
            gaps=track.segments.first[1:] - track.segments.last[:-1],
            error_sources=error_sources(track),
            length_unit=track.length_unit,
            time_unit=track.clock.unit,
            resolution=along.resolution if along else np.nan,
            barred=_barred_rings(fit),
        )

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
            draws={name: column[:, points] for name, column in self.draws.items()},
        )


def plot_data(animal: FittedAnimal) -> list[PlotData]:
    data = PlotData.of(animal.fit, animal.movement.along, animal.settings.seed)
    if animal.settings.behaviour:
        data.path["state"] = animal.movement.behaviour.at(animal.track, data.path["time"])["state"]
    return [replace(data, answers=Answers.of(animal, data.path))]


def _barred_rings(fit: TrackFit) -> Lines | None:
    """Out to the edge of any view of the track. The built-in shore is on every map already."""
    if not (barrier := fit.barrier and fit.barrier.polygons):
        return None
    track, chart = fit.track, Chart.of(fit.track)
    places = _coordinates(track, track.time, track.position).values()
    east, north = (each[:: len(each) // _LEAST_GRID + 1] for each in places)
    points = chart.project(east, north)
    reach = max(min(2 * float(np.abs(points - points.mean()).max()), _WIDEST_BARRIER), 100.0)
    region, barred = barrier.around(east, north, np.full(len(east), reach), chart.project)
    barred, detail = shapely.multipolygons(polygons_in(barred & region)[0]), reach / 4000
    while (
        shapely.get_num_coordinates(barred := barred.simplify(detail, preserve_topology=False))
        > MOST_POINTS // 3
    ):
        detail *= 2
    rings = shapely.get_rings(polygons_in(shapely.orient_polygons(barred.segmentize(50_000 + reach)))[0])
    corners, owner = shapely.get_coordinates(rings, return_index=True)
    east, north, _ = chart.map.from_plane(np.zeros(len(owner)), corners.view(complex)[:, 0])
    return Lines(east + 1j * north, np.flatnonzero(np.diff(owner)) + 1) if len(owner) else None


def _coordinates(track: Track, time: Floats, position: Points) -> Columns:
    east, north, _ = track.frame.from_plane(time, position)
    return dict(zip(track.frame.names, (east, north), strict=False))


def _path_times(track: Track) -> tuple[Floats, Integers]:
    """The fixes' times with a grid that shows the uncertainty between them, and the rows of that grid."""
    most = MOST_POINTS * 2 // 3
    at_fixes = track.time[_points_to_show(track.position, track.segments.number(track.time), most)]
    first, last = track.segments
    covered = np.append(0, np.cumsum(last - first))
    count = min(max(len(at_fixes), _LEAST_GRID), MOST_POINTS - len(at_fixes))
    # A stratified sample of the time. An even grid could keep step with the fixes, and fall only on them.
    ticks = (np.arange(count) + np.arange(count) * _GOLDEN % 1) * covered[-1] / count
    segment = np.minimum(np.searchsorted(covered, ticks, side="right"), len(first)) - 1
    grid = first[segment] + (ticks - covered[segment])
    time = np.union1d(at_fixes, grid)
    return time, np.searchsorted(time, grid)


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
