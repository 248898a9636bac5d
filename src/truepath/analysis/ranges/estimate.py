"""One animal's range over one period, of either kind, and its rows of the table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any, Literal, NamedTuple, Protocol

import numpy as np
import shapely

from truepath.analysis.ranges.density import Chart, Density, Moments, Shape
from truepath.analysis.windows import Window
from truepath.arrays import Columns, Floats, Points
from truepath.earth.barriers import Barrier
from truepath.earth.equal_area import unit_vectors
from truepath.earth.space import Lift
from truepath.errors import InputError
from truepath.limits import MAX_RANGE_WINDOWS
from truepath.tracks import Track
from truepath.tracks.clock import Stamps

_LEVELS = (0.01, 0.99)


class Source(Protocol):
    """What a range keeps in place of its grid, which is many times larger."""

    @property
    def chart(self) -> Chart: ...

    @property
    def barrier(self) -> Barrier | None: ...

    def density(self) -> Density: ...


class Period(NamedTuple):
    rows: slice  # of the times that it was cut from
    ends: Stamps  # its start and its end


@dataclass(frozen=True, eq=False)
class Range:
    id: str
    kind: Literal["home range", "occurrence"]
    ends: Stamps
    levels: Sequence[float]
    message: str = ""
    source: Source | None = None  # None if there is no estimate, and the message says why
    contours: Sequence[Shape] = ()  # on the source's chart, one for each level
    effective_fixes: float = np.nan
    bounds: Floats | None = None  # (2, levels): the ends of each area's 95% interval
    moments: Moments | None = None  # of a home range

    @property
    def doubted(self) -> bool:
        """Whether the animal shows no one settled range, so that the area has no upper limit."""
        return self.bounds is not None and bool(np.isinf(self.bounds[1]).any())

    def polygons(self, detail: float = 0.0) -> list[Shape]:
        """The contours in longitude and latitude, or x and y, with their outer rings anticlockwise.

        For drawing, they may be off by `detail`, as a share of the root of each one's area.
        """
        if self.source is None:
            return [None] * len(self.levels)
        chart, shapes = self.source.chart, np.array(self.contours)
        if detail:
            shapes = shapely.simplify(shapes, detail * np.sqrt(shapely.area(shapes)), preserve_topology=False)
        oriented = shapely.orient_polygons(shapes, exterior_cw=bool(np.linalg.det(chart.shear) < 0))
        return list(
            shapely.transform(oriented, lambda corners: np.column_stack(chart.coordinates(corners @ [1, 1j])))
        )

    def columns(self) -> Columns:
        count = len(self.levels)
        area = np.array([contour.area for contour in self.contours] or np.full(count, np.nan))
        low, high = np.full((2, count), np.nan) if self.bounds is None else self.bounds
        return {
            "kind": np.full(count, self.kind),
            "start": np.repeat(self.ends[:1], count),
            "end": np.repeat(self.ends[1:], count),
            "level": np.array(self.levels),
            "area": area,
            "area_low": low,
            "area_high": high,
            "effective_fixes": np.full(count, self.effective_fixes),
            "message": np.full(count, self.message),
        }


def contours_of(source: Source, levels: Sequence[float]) -> list[Shape]:
    density = source.density()
    return [density.contour(level) for level in levels]


def checked_levels(levels: Any) -> tuple[float, ...]:
    given = list(levels) if np.ndim(levels) == 1 else [levels]
    if not given or not all(
        isinstance(each, Real) and _LEVELS[0] <= float(each) <= _LEVELS[1] for each in given
    ):
        raise InputError(
            f"Levels are shares from {_LEVELS[0]} to {_LEVELS[1]}, such as [0.5, 0.95], not {levels!r}."
        )
    return tuple(sorted(set(map(float, given))))


def ground_of(track: Track, time: Floats, points: Points) -> Floats:
    """From points on the track's plane, with time on the last axis, to places fixed to the ground."""
    paths = np.atleast_2d(points)
    places = Lift(track.frame, time, paths.mean(axis=0))(paths).reshape(-1, 3)
    return unit_vectors(places) if "lon" in track.frame.names else places.T[:2]


def periods(track: Track, time: Floats, window: Window | None) -> Iterator[Period]:
    """Each window that holds any of these times, or with no window the whole track."""
    if window is None:
        yield Period(slice(None), track.stamps[[0, -1]])
        return
    numbers, firsts, counts = np.unique(window.keys(track, time), return_index=True, return_counts=True)
    if len(numbers) > MAX_RANGE_WINDOWS:
        raise InputError(
            f"That would make {len(numbers):,} ranges for {track.id}, and the limit is "
            f"{MAX_RANGE_WINDOWS:,}. Use a longer window."
        )
    for ends, first, count in zip(window.ends(track, numbers).T, firsts, counts, strict=True):
        yield Period(slice(first, first + count), ends)
