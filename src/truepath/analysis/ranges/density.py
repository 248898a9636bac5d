"""A probability density over the ground, held on a grid, and its contours."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import contourpy
import numpy as np
import shapely
from numpy.typing import ArrayLike

from truepath.arrays import Floats, Integers, Points
from truepath.earth.equal_area import HALF_SIDE, EqualArea, degrees, unit_vectors

Shape = Any  # a shapely geometry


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
    return unit_vectors(east, north) if on_earth else np.array([east, north])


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
    values: Floats  # (len(x), len(y)), per unit area

    @classmethod
    def normalised(cls, chart: Chart, x: Floats, y: Floats, values: Floats) -> Self:
        return cls(chart, x, y, values / (widths_of(x) @ values @ widths_of(y)))

    @property
    def nodes(self) -> Points:
        return np.asarray(self.x[:, None] + 1j * self.y)

    @property
    def masses(self) -> Floats:
        return self.values * np.outer(widths_of(self.x), widths_of(self.y))

    def at(self, points: Points) -> Floats:
        """By bilinear interpolation, and zero off the grid."""
        (i, across), (j, up) = _cell(self.x, points.real), _cell(self.y, points.imag)
        v = self.values
        found = (1 - across) * (v[i, j] + up * (v[i, j + 1] - v[i, j]))
        found += across * (v[i + 1, j] + up * (v[i + 1, j + 1] - v[i + 1, j]))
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
        lines = contourpy.contour_generator(
            self.x, self.y, self.values.T, fill_type="ChunkCombinedOffsetOffset"
        )
        (corners,), (rings,), (polygons,) = lines.filled(self.threshold(level), np.inf)  # type: ignore[misc]
        if polygons is None:
            return shapely.MultiPolygon()
        offsets = [np.asarray(each, np.int64) for each in (rings, polygons, [0, len(polygons) - 1])]
        return shapely.from_ragged_array(shapely.GeometryType.MULTIPOLYGON, corners, offsets)[0]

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


def _cell(lines: Floats, places: Floats) -> tuple[Integers, Floats]:
    before = np.clip(np.searchsorted(lines, places) - 1, 0, len(lines) - 2)
    return before, (places - lines[before]) / (lines[before + 1] - lines[before])
