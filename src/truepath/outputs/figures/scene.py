"""An animal's plot data, laid on a flat page. The report and the matplotlib figures both draw from this."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from truepath.analysis.resolution import spelled
from truepath.arrays import Columns, Flags, Floats, Integers, Points
from truepath.earth.sheets import RADIUS, Lines, Sheet
from truepath.outputs.plot_data import LOW_WEIGHT, PlotData
from truepath.quantiles import CHI_SQUARED_95
from truepath.tracks.clock import Clock, Stamps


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

    def joined(self, other: Box) -> Box:
        return Box(*(pick(*ends) for pick, *ends in zip((min, max, min, max), self, other, strict=True)))

    def shaped(self, shape: float) -> Box:
        """Grown until its height is this share of its width."""
        half, middle = max(self.width, self.height / shape) / 2, self.middle
        return Box(
            middle.real - half, middle.real + half, middle.imag - half * shape, middle.imag + half * shape
        )


@dataclass(frozen=True)
class Scene:
    data: PlotData
    sheet: Sheet | None  # none for a planar track
    path: Points
    major: Points  # the 95% region's longer semi-axis, as a vector
    minor: Floats
    fixes: Points

    @classmethod
    def of(cls, data: PlotData, sheet: Sheet | None) -> Self:
        path = data.path
        north = sheet.north(sheet.nearby(path["lon"]), path["lat"]) if sheet else np.array(1j)
        major = path["major_95"] * north * np.exp(-1j * np.radians(path["orientation"]))
        minor = path["minor_95"] * np.abs(north)
        return cls(data, sheet, _places(path, sheet), major, minor, _places(data.fixes, sheet))

    @property
    def draws(self) -> Points:
        """Draws × the path's times. Each stays on the path's side of the edge of a map of the world."""
        draws = _places(self.data.places_of_draws(), self.sheet)
        if self.sheet and self.sheet.mercator:
            around = 2 * np.pi * RADIUS
            return draws - around * np.round((draws - self.path).real / around)
        return draws

    @property
    def barred(self) -> Lines | None:
        if (rings := self.data.barred) is None:
            return None
        corners = dict(zip(self.data.axes, plane(rings.points), strict=True))
        return Lines(_places(corners, self.sheet), rings.breaks)

    @property
    def doubted(self) -> Flags:
        return np.asarray(self.data.fixes["weight"] < LOW_WEIGHT)

    @property
    def breaks(self) -> Integers:
        """The points that start a new line: after a gap, or at the other edge of a map of the world."""
        wraps = np.abs(np.diff(self.path.real)) > np.pi * RADIUS if self.sheet else False
        return np.flatnonzero((np.diff(self.data.path["segment"]) != 0) | wraps) + 1

    @property
    def time(self) -> Stamps:
        """The path's times, to go with `broken` values."""
        time = self.data.path["time"]
        return np.insert(time, self.breaks, time[self.breaks])

    def broken(self, values: Floats) -> Floats:
        return np.insert(values, self.breaks, np.nan)

    @property
    def bands(self) -> Points:
        """Half the width of the 95% interval across the page, and up it."""
        longer, shorter = self.major, 1j * self.minor * np.exp(1j * np.angle(self.major))
        shrink = np.sqrt(CHI_SQUARED_95[1] / CHI_SQUARED_95[len(self.data.axes)])
        return np.asarray(
            shrink * (np.hypot(longer.real, shorter.real) + 1j * np.hypot(longer.imag, shorter.imag))
        )

    @property
    def view(self) -> Box:
        """The whole path and the bulk of the fixes. A wild one does not shrink the rest to a dot."""
        x, y = (np.quantile(values, [0.02, 0.98]) for values in (self.fixes.real, self.fixes.imag))
        margin = max(float(np.median(np.abs(self.major))), 1.0 if self.sheet else 0.0)
        return Box.around(np.append(self.path, x + 1j * y), margin)

    def charts(self) -> list[Chart]:
        """What is drawn against time: each coordinate, then speed and persistence if the fixes tell them."""
        return [*self._position_charts(), *self._pace_charts()]

    def _position_charts(self) -> Iterator[Chart]:
        """On the Earth, positions are read from where the path starts."""
        unit, view, size = self.data.length_unit, self.view, 1.0
        if self.sheet:
            size = self.sheet.stretch(complex(np.median(self.path.real), np.median(self.path.imag)))
            if max(view.width, view.height) > 5000 * size:
                size, unit = 1000 * size, "km"
        names = ("Easting", "Northing") if self.sheet else self.data.axes
        for name, axis, line, band in zip(names, "xy", plane(self.path), plane(self.bands), strict=False):
            label = name if unit == "length" else f"{name} ({unit})"
            yield Chart(label, line, line - band, line + band, line[0] if self.sheet else 0.0, size, axis)

    def _pace_charts(self) -> Iterator[Chart]:
        path = self.data.path
        if np.isnan(path.get("speed", np.nan)).all():
            return
        in_km = (self.data.length_unit, self.data.time_unit) == ("m", "h")
        label, size = ("Speed (km/h)", 1000.0) if in_km else ("Speed", 1.0)
        steps = spelled(self.data.resolution, Clock.of(path["time"]))
        yield Chart.of(f"{label}\nin steps of {steps}", path, "speed")._replace(size=size, least=0)
        yield Chart.of("Persistence", path, "persistence")._replace(least=0, most=1.03)


class Chart(NamedTuple):
    """A quantity at each of the path's times, with its 95% interval."""

    label: str
    line: Floats
    low: Floats
    high: Floats
    zero: float = 0.0  # the value that the axis calls 0
    size: float = 1.0  # of one of the axis's units
    axis: str = ""  # "x" or "y" for a coordinate, whose chart shows the fixes too
    least: float | None = None  # the ends of the axis, where they are fixed
    most: float | None = None

    @classmethod
    def of(cls, label: str, columns: Columns, name: str) -> Self:
        return cls(label, columns[name], columns[f"{name}_low"], columns[f"{name}_high"])

    def read(self, values: Floats) -> Floats:
        return (values - self.zero) / self.size


def plane(points: Points) -> tuple[Floats, Floats]:
    return points.real, points.imag


def sheet_for(tracks: Sequence[PlotData], mercator: bool = False) -> Sheet | None:
    if "lon" not in tracks[0].path:
        return None
    lon, lat = (np.concatenate([data.path[name] for data in tracks]) for name in ("lon", "lat"))
    return Sheet.around(lon, lat, mercator)


def _places(columns: Columns, sheet: Sheet | None) -> Points:
    if sheet:
        return sheet.project(sheet.nearby(columns["lon"]), columns["lat"])
    return np.asarray(columns["x"] + 1j * columns.get("y", 0))
