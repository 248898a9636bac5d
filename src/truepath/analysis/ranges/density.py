"""A probability density over the ground, held on a grid, and its contours."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import contourpy
import numpy as np
import shapely
from numpy.typing import ArrayLike

from truepath.arrays import Flags, Floats, Integers, Points
from truepath.earth.barriers import ROUGH, Barrier
from truepath.earth.equal_area import HALF_SIDE, EqualArea, degrees, unit_vectors
from truepath.earth.space import in_space

type Shape = Any  # a shapely geometry

_BISECTIONS = 12


@dataclass(frozen=True, eq=False)
class Chart:
    """A plane on which areas are true, in metres. Its axes may be sheared to suit one range.

    Places pass between charts as `ground`: unit vectors on the Earth, or else the track's own x and y.
    """

    earth: EqualArea | None
    origin: complex
    shear: Floats  # (2, 2), with a determinant of ±1

    @classmethod
    def around(cls, ground: Floats) -> Self:
        if len(ground) == 3:
            return cls(EqualArea.around(ground), 0j, np.eye(2))
        return cls(None, complex(*ground.mean(axis=1)), np.eye(2))

    def sheared(self, origin: complex, shear: Floats) -> Self:
        """From a chart with plain axes, one with this origin and these axes."""
        return replace(self, origin=self.origin + origin, shear=shear)

    def place(self, ground: Floats) -> Points:
        points = self.earth.project(ground) if self.earth else ground[0] + 1j * ground[1]
        return transformed(self.shear, points - self.origin)

    def ground(self, points: Points) -> Floats:
        points = self.origin + transformed(inverse(self.shear), points)
        return self.earth.unproject(points) if self.earth else np.array([points.real, points.imag])

    def coordinates(self, points: Points) -> tuple[Floats, Floats]:
        """Longitude and latitude, or x and y."""
        ground = self.ground(points)
        return degrees(ground) if self.earth else (ground[0], ground[1])

    @property
    def room(self) -> Floats:
        """How far a grid may reach along each axis, and stay on the Earth."""
        return HALF_SIDE / np.linalg.norm(inverse(self.shear), axis=0) if self.earth else np.full(2, np.inf)


class Moments(NamedTuple):
    """Of a range whose chart has its mean at the origin, and its principal axes along x and y."""

    variances: Floats
    centre_variance: float  # how unsure that mean is, along either axis


def on_ground(east: Floats, north: Floats, on_earth: bool) -> Floats:
    return unit_vectors(in_space(["lon"], east, north)) if on_earth else np.array([east, north])


def transformed(matrix: Floats, points: Points) -> Points:
    (xx, xy), (yx, yy) = matrix
    return np.asarray(complex(xx, yx) * points.real + complex(xy, yy) * points.imag)


def inverse(matrix: ArrayLike) -> Floats:
    return np.asarray(np.linalg.inv(np.asarray(matrix, float)), float)


def covariance_of(points: Points, weights: Floats) -> Floats:
    return np.cov(points.real, points.imag, aweights=weights, ddof=0)


def widths_of(lines: Floats) -> Floats:
    """The length that each line of a grid stands for."""
    return np.asarray(np.gradient(lines))


@dataclass(frozen=True, eq=False)
class Density:
    chart: Chart
    x: Floats  # the grid's lines, which need not be evenly spaced
    y: Floats
    values: Floats  # (len(x), len(y)), per unit area. They run on smoothly under a barrier.
    ground: OpenGround | None = None  # where a barrier cuts the grid

    @classmethod
    def normalised(
        cls, chart: Chart, x: Floats, y: Floats, values: Floats, ground: OpenGround | None = None
    ) -> Self:
        density = cls(chart, x, y, values, ground)
        return replace(density, values=values / density.masses.sum())

    @property
    def nodes(self) -> Points:
        return np.asarray(self.x[:, None] + 1j * self.y)

    @property
    def masses(self) -> Floats:
        masses = self.values * np.outer(widths_of(self.x), widths_of(self.y))
        return masses * self.ground.nodes if self.ground else masses

    def at(self, points: Points, exact: bool = False) -> Floats:
        """By bilinear interpolation, and zero off the grid and where `OpenGround.allows` says no."""
        (i, across), (j, up) = _cell(self.x, points.real), _cell(self.y, points.imag)
        v = self.values
        found = (1 - across) * (v[i, j] + up * (v[i, j + 1] - v[i, j]))
        found += across * (v[i + 1, j] + up * (v[i + 1, j + 1] - v[i + 1, j]))
        if self.ground:
            found *= self.ground.allows(points, exact)
        return np.where((np.abs(across - 0.5) > 0.5) | (np.abs(up - 0.5) > 0.5), 0.0, found)

    def level_of(self, values: Floats) -> Floats:
        """The probability within the contour at each of these densities."""
        ordered, held = self._ranked
        return np.where(values <= 0, 1.0, np.interp(-values, -ordered, held))

    def threshold(self, level: float) -> float:
        """The density on the smallest contour that holds this probability."""
        ordered, held = self._ranked
        return float(np.interp(level, held, ordered))

    def contour(self, level: float) -> Shape:
        """A MultiPolygon on the chart."""
        shape = _filled(self.x, self.y, self.values, self.threshold(level))
        if not self.ground:
            return shape
        parts = shapely.get_parts(shapely.make_valid(shape).intersection(self.ground.shape))
        return shapely.MultiPolygon([part for part in parts if part.geom_type == "Polygon"])

    def sample(self, count: int, level: float = 1.0) -> Points:
        """A systematic sample of the grid's nodes, from within a contour."""
        held = np.where(self.values >= self.threshold(level), self.masses, 0.0).cumsum()
        i, j = np.divmod(np.searchsorted(held, held[-1] * (np.arange(count) + 0.5) / count), len(self.y))
        return np.asarray(self.x[i] + 1j * self.y[j])

    @cached_property
    def _ranked(self) -> tuple[Floats, Floats]:
        """The nodes' densities from the highest down, and the probability held down to each."""
        order = np.argsort(-self.values, axis=None)
        masses = self.masses.ravel()[order]
        return self.values.ravel()[order], masses.cumsum() - masses / 2


@dataclass(frozen=True, eq=False)
class OpenGround:
    """What a barrier leaves of a grid."""

    barrier: Barrier
    chart: Chart
    x: Floats
    y: Floats

    @classmethod
    def of(cls, barrier: Barrier | None, chart: Chart, x: Floats, y: Floats) -> Self | None:
        """None if it bars no node. Also if it bars them all, since the fixes then contradict it."""
        ground = barrier and cls(barrier, chart, x, y)
        return ground if ground and ground.nodes.any() and not ground.nodes.all() else None

    def allows(self, points: Points, exact: bool = False) -> Flags:
        """Unless `exact`, a wide cell gets a rough shore, since the grid may span a hemisphere."""
        flat, allowed = points.ravel(), np.empty(points.size, bool)
        east, north = self.chart.coordinates(flat)
        rough = np.zeros(len(flat), bool) if exact or not self.chart.earth else self._cell_sizes(flat) > ROUGH
        for barrier, rows in ((self.barrier, ~rough), (self.barrier.rough, rough)):
            if rows.any():
                allowed[rows] = barrier.allows(east[rows], north[rows])
        return allowed.reshape(points.shape)

    def _cell_sizes(self, points: Points) -> Floats:
        """The longer side on the ground."""
        along_x, along_y = np.linalg.norm(inverse(self.chart.shear), axis=0)
        wide = along_x * np.interp(points.real, self.x, widths_of(self.x))
        return np.asarray(np.maximum(wide, along_y * np.interp(points.imag, self.y, widths_of(self.y))))

    @cached_property
    def nodes(self) -> Flags:
        return self.allows(self.x[:, None] + 1j * self.y)

    @cached_property
    def shape(self) -> Shape:
        """Its outline passes between open and barred nodes, and each corner is bisected on to the barrier."""

        def on_barrier(corners: Floats) -> Floats:
            i, j = (np.array([np.floor(each), np.ceil(each)], int) for each in corners.T.round(6))
            ends = self.x[i] + 1j * self.y[j]
            inside, outside = np.where(self.nodes[i[0], j[0]], ends, ends[::-1])
            for _ in range(_BISECTIONS):
                middle = (inside + outside) / 2
                allowed = self.allows(middle)
                inside, outside = np.where(allowed, middle, inside), np.where(allowed, outside, middle)
            return np.column_stack([inside.real, inside.imag])

        columns, rows = (np.arange(len(lines), dtype=float) for lines in (self.x, self.y))
        outline = _filled(columns, rows, self.nodes.astype(float), 0.5)
        return shapely.make_valid(shapely.transform(outline, on_barrier))


def _filled(x: Floats, y: Floats, values: Floats, least: float) -> Shape:
    """The MultiPolygon within which the values are at least this, by marching squares."""
    lines = contourpy.contour_generator(x, y, values.T, fill_type="ChunkCombinedOffsetOffset")
    (corners,), (rings,), (polygons,) = lines.filled(least, np.inf)  # type: ignore[misc]
    if polygons is None:
        return shapely.MultiPolygon()
    offsets = [np.asarray(each, np.int64) for each in (rings, polygons, [0, len(polygons) - 1])]
    return shapely.from_ragged_array(shapely.GeometryType.MULTIPOLYGON, corners, offsets)[0]


def _cell(lines: Floats, places: Floats) -> tuple[Integers, Floats]:
    before = np.clip(np.searchsorted(lines, places) - 1, 0, len(lines) - 2)
    return before, (places - lines[before]) / (lines[before + 1] - lines[before])
