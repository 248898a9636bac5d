"""A sketch laid on a flat page. The report and the matplotlib figures both draw from this."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from truepath.arrays import Columns, Flags, Floats, Integers, Points
from truepath.earth.sheets import RADIUS, Sheet
from truepath.outputs.plot_data import LOW_WEIGHT, Sketch
from truepath.quantiles import CHI_SQUARED_95
from truepath.tracks.clock import Stamps


class Box(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float

    @classmethod
    def around(cls, points: Points, margin: float = 0.0) -> Self:
        x, y = points.real, points.imag
        margin = (margin + 0.06 * max(np.ptp(x), np.ptp(y))) or 1.0
        return cls(x.min() - margin, x.max() + margin, y.min() - margin, y.max() + margin)

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def middle(self) -> complex:
        return complex(self.left + self.right, self.bottom + self.top) / 2

    def shaped(self, shape: float) -> "Box":
        """Grown until its height is this share of its width."""
        half, middle = max(self.width, self.height / shape) / 2, self.middle
        return Box(
            middle.real - half, middle.real + half, middle.imag - half * shape, middle.imag + half * shape
        )


@dataclass(frozen=True)
class Scene:
    sketch: Sketch
    sheet: Sheet | None  # none for a planar track
    path: Points
    major: Points  # the 95% region's longer semi-axis, as a vector
    minor: Floats
    fixes: Points

    @classmethod
    def of(cls, sketch: Sketch, sheet: Sheet | None) -> Self:
        path = sketch.path
        north = sheet.north(sheet.nearby(path["lon"]), path["lat"]) if sheet else np.array(1j)
        major = path["major_95"] * north * np.exp(-1j * np.radians(path["orientation"]))
        minor = path["minor_95"] * np.abs(north)
        return cls(sketch, sheet, _places(path, sheet), major, minor, _places(sketch.fixes, sheet))

    @property
    def doubted(self) -> Flags:
        return np.asarray(self.sketch.fixes["weight"] < LOW_WEIGHT)

    @property
    def breaks(self) -> Integers:
        """The points that start a new line: after a gap, or at the other edge of a map of the world."""
        wraps = np.abs(np.diff(self.path.real)) > np.pi * RADIUS if self.sheet else False
        return np.flatnonzero((np.diff(self.sketch.path["segment"]) != 0) | wraps) + 1

    @property
    def time(self) -> Stamps:
        """The path's times, to go with `broken` values."""
        time = self.sketch.path["time"]
        return np.insert(time, self.breaks, time[self.breaks])

    def broken(self, values: Floats) -> Floats:
        return np.insert(values, self.breaks, np.nan)

    @property
    def bands(self) -> Points:
        """Half the width of the 95% interval across the page, and up it."""
        longer, shorter = self.major, 1j * self.minor * np.exp(1j * np.angle(self.major))
        shrink = np.sqrt(CHI_SQUARED_95[1] / CHI_SQUARED_95[len(self.sketch.axes)])
        return np.asarray(
            shrink * (np.hypot(longer.real, shorter.real) + 1j * np.hypot(longer.imag, shorter.imag))
        )

    @property
    def view(self) -> Box:
        """The whole path and the bulk of the fixes. A wild one does not shrink the rest to a dot."""
        x, y = (np.quantile(values, [0.02, 0.98]) for values in (self.fixes.real, self.fixes.imag))
        margin = max(float(np.median(np.abs(self.major))), 1.0 if self.sheet else 0.0)
        return Box.around(np.append(self.path, x + 1j * y), margin)

    def rulers(self) -> list["Ruler"]:
        """How to read each coordinate against time: on the Earth, from where the path starts."""
        unit, view = self.sketch.length_unit, self.view
        size = 1.0
        if self.sheet:
            size = self.sheet.stretch(complex(np.median(self.path.real), np.median(self.path.imag)))
            if max(view.width, view.height) > 5000 * size:
                size, unit = 1000 * size, "km"
        names = ("Easting", "Northing") if self.sheet else self.sketch.axes
        zeros = (self.path[0].real, self.path[0].imag) if self.sheet else (0.0, 0.0)
        suffix = "" if unit == "length" else f" ({unit})"
        return [Ruler(name + suffix, zero, size) for name, zero in zip(names, zeros, strict=False)]

    def paces(self) -> list["Pace"]:
        """Speed and persistence, unless the fixes are too sparse to tell them."""
        speed = self.sketch.path["speed"]
        if np.isnan(speed).all():
            return []
        label, size = "Speed", 1.0
        if (self.sketch.length_unit, self.sketch.time_unit) == ("m", "h"):
            label, size = ("Speed (km/h)", 1000.0) if np.nanmax(speed) > 2000 else ("Speed (m/h)", 1.0)
        return [Pace("speed", label, size, None), Pace("persistence", "Persistence", 1.0, 1.03)]


class Pace(NamedTuple):
    column: str
    label: str
    size: float  # of one unit
    most: float | None

    def values(self, sketch: Sketch) -> list[Floats]:
        return [sketch.path[self.column + end] / self.size for end in ("", "_low", "_high")]


class Ruler(NamedTuple):
    label: str
    zero: float
    size: float  # of one unit, on the sheet

    def read(self, values: Floats) -> Floats:
        return (values - self.zero) / self.size


def sheet_for(sketches: Sequence[Sketch], mercator: bool = False) -> Sheet | None:
    if "lon" not in sketches[0].path:
        return None
    lon, lat = (np.concatenate([sketch.path[name] for sketch in sketches]) for name in ("lon", "lat"))
    return Sheet.around(lon, lat, mercator)


def joined(lines: Sequence[Points]) -> Points:
    """Several lines as one, with a NaN wherever the pen lifts."""
    blank = np.array([complex(np.nan, np.nan)])
    return np.concatenate([blank[:0], *(part for line in lines for part in (line, blank))])


def _places(columns: Columns, sheet: Sheet | None) -> Points:
    if sheet:
        return sheet.project(sheet.nearby(columns["lon"]), columns["lat"])
    return np.asarray(columns["x"] + 1j * columns.get("y", 0))
