"""As much of one animal's fit as is worth drawing, however long its track."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from truepath.analysis.along import Along
from truepath.analysis.study import FittedAnimal
from truepath.arrays import Columns, Floats, Integers, Points
from truepath.earth import Frame
from truepath.earth.sheets import Lines
from truepath.inference.barriers.course import Chart
from truepath.inference.fits.base import TrackFit
from truepath.outputs.answers import Answers
from truepath.outputs.tables import Locate, locator, position_columns
from truepath.outputs.thinning import MOST_POINTS, evenly, path_times, points_to_show
from truepath.tracks.sensors.stated import error_sources

# A fix with less weight than this is shown as doubted.
LOW_WEIGHT = 0.25

DRAWS = 6

_PLACES_FOR_BARRIER = 1000


@dataclass(frozen=True)
class PlotData:
    id: str
    path: Columns  # as in positions.csv
    fixes: Columns  # time, coordinates and weight
    frame: Frame
    elapsed: Floats  # the path's times, on the track's clock
    draws: Points  # a few posterior paths at those times, on the track's plane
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
    def of(
        cls, fit: TrackFit, along: Along | None = None, seed: int | None = None, locate: Locate | None = None
    ) -> Self:
        """Without a seed there are no draws, which a map of many animals does not show."""
        track, weight = fit.track, fit.weights()
        time, on_grid = path_times(track)
        stamps = track.clock.stamps(time)
        path = position_columns(fit, stamps, None, locate) | (along.at(track, stamps) if along else {})
        # A time can cross the end of its segment as it is rounded to the microsecond.
        path["segment"] = np.maximum.accumulate(path["segment"])
        shown = _fixes_to_show(weight, MOST_POINTS)
        places = _coordinates(track.frame, track.time[shown], track.position[shown])
        draws = np.zeros((0, len(time)), complex)
        if seed is not None:
            draws = fit.draw(time, DRAWS, track.generator(seed))
        return cls(
            id=track.id,
            path=path,
            fixes={"time": track.stamps[shown], **places, "weight": weight[shown]},
            frame=track.frame,
            elapsed=time,
            draws=draws,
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

    def places_of_draws(self) -> Columns:
        """Worked out late, as a page of many animals shows few of their points."""
        return _coordinates(self.frame, self.elapsed, self.draws)

    def thinned(self, most: int) -> Self:
        """With no more than this many fixes, and as many points of the path."""
        east, *north = (self.path[name] for name in self.axes)
        place = np.unwrap(east, period=360) if "lon" in self.path else east
        points = points_to_show(place + 1j * sum(north), self.path["segment"], most)
        fixes = _fixes_to_show(self.fixes["weight"], most)
        return replace(
            self,
            path={name: column[points] for name, column in self.path.items()},
            fixes={name: column[fixes] for name, column in self.fixes.items()},
            elapsed=self.elapsed[points],
            draws=self.draws[:, points],
        )


def plot_data(animal: FittedAnimal) -> list[PlotData]:
    data = PlotData.of(animal.fit, animal.movement.along, animal.settings.seed, locator(animal))
    if animal.settings.behaviour:
        data.path["state"] = animal.movement.behaviour.at(animal.track, data.path["time"])["state"]
    return [replace(data, answers=Answers.of(animal, data.path))]


def _barred_rings(fit: TrackFit) -> Lines | None:
    """Out to the edge of any view of the track. The built-in shore is on every map already."""
    if not (barrier := fit.barrier and fit.barrier.polygons):
        return None
    track, chart = fit.track, Chart.of(fit.track)
    places = _coordinates(track.frame, track.time, track.position).values()
    east, north = (each[:: len(each) // _PLACES_FOR_BARRIER + 1] for each in places)
    points = chart.project(east, north)
    reach = max(2 * float(np.abs(points - points.mean()).max()), 100.0)
    corners, breaks = barrier.outline(east, north, reach, chart.project, MOST_POINTS // 3)
    east, north, _ = chart.map.from_plane(np.zeros(len(corners)), corners)
    return Lines(east + 1j * north, breaks) if len(corners) else None


def _coordinates(frame: Frame, time: Floats, position: Points) -> Columns:
    east, north, _ = frame.from_plane(time, position)
    return dict(zip(frame.names, (east, north), strict=False))


def _fixes_to_show(weight: Floats, most: int) -> Integers:
    """Doubted fixes come first, up to a quarter of the room."""
    low = weight < LOW_WEIGHT
    trusted = np.flatnonzero(~low)
    doubted = evenly(np.flatnonzero(low), max(most // 4, most - len(trusted)))
    return np.union1d(doubted, evenly(trusted, most - len(doubted)))
