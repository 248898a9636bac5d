"""Maps to look at. Both kinds keep shapes true, so an error ellipse is only turned and scaled.

A stereographic map about the track's own middle has no trouble with a pole or the antimeridian. Mercator's
serves what spans more than that can, and goes with web tiles.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
import shapely
from pyproj import Proj

from truepath.arrays import Floats, Integers, Points
from truepath.earth.frames import WGS84

RADIUS = WGS84.a  # the sphere of web tiles
_WIDEST_STEREOGRAPHIC = 80
_LAST_MERCATOR_LATITUDE = 85.05


class Lines(NamedTuple):
    """Lines or rings on a sheet, end to end."""

    points: Points
    breaks: Integers = np.zeros(0, int)  # the first point of each after the first

    @classmethod
    def of(cls, pieces: Sequence[Points]) -> Self:
        ends = np.cumsum([len(piece) for piece in pieces], dtype=int)
        return cls(np.concatenate([np.zeros(0, complex), *pieces]), ends[:-1])

    @classmethod
    def rings_of(cls, polygons: Any) -> Self:
        rings = shapely.get_rings(shapely.get_parts(polygons))
        corners, owner = shapely.get_coordinates(rings, return_index=True)
        return cls(corners.view(complex)[:, 0], np.flatnonzero(np.diff(owner)) + 1)

    def pieces(self) -> list[Points]:
        return np.split(self.points, self.breaks) if len(self.points) else []

    def broken(self) -> Points:
        """As one line, with a NaN wherever the pen lifts."""
        return np.insert(self.points, self.breaks, complex(np.nan, np.nan))


@dataclass(frozen=True)
class Sheet:
    lon: float
    lat: float
    span: float  # degrees of arc from the middle to the farthest point of interest
    mercator: bool = False

    @classmethod
    def around(cls, lon: Floats, lat: Floats, mercator: bool = False) -> Self:
        """The middle and span are rounded, so that the animals of one colony share a sheet."""
        equator = np.cos(np.radians(lat)) * np.exp(1j * np.radians(lon))
        points = np.array([equator.real, equator.imag, np.sin(np.radians(lat))])
        x, y, z = middle = points.min(axis=1) + points.max(axis=1)
        span = math.degrees(math.acos(np.clip((middle @ points).min() / (math.hypot(x, y, z) or 1), -1, 1)))
        east, north = math.degrees(math.atan2(y, x)), math.degrees(math.atan2(z, math.hypot(x, y)))
        if span > _WIDEST_STEREOGRAPHIC:
            return cls(round(_opposite_widest_gap(lon)), 0, 180, mercator=True)
        span = min(2.0 ** math.ceil(math.log2(max(span, 1e-3))), _WIDEST_STEREOGRAPHIC)
        step = min(span / 2, 2)
        return cls(round(east / step) * step, round(north / step) * step, span, mercator)

    @cached_property
    def _projection(self) -> Proj:
        if self.mercator:
            return Proj(proj="merc", R=RADIUS, over=True)
        return Proj(proj="stere", R=RADIUS, lon_0=self.lon, lat_0=self.lat)

    @property
    def name(self) -> str:
        return "Mercator" if self.mercator else "Stereographic"

    def nearby(self, lon: Floats) -> Floats:
        """The same longitudes, within 180° of the middle."""
        return (lon - self.lon + 180) % 360 - 180 + self.lon

    def project(self, lon: Floats, lat: Floats) -> Points:
        """On a Mercator sheet, longitudes go on past ±180°."""
        last = _LAST_MERCATOR_LATITUDE if self.mercator else 90
        x, y = self._projection(lon, np.clip(lat, -last, last))
        # The far side of the Earth lies at infinity.
        return np.asarray(np.clip(x, -1e10, 1e10) + 1j * np.clip(y, -1e10, 1e10))

    def north(self, lon: Floats, lat: Floats) -> Points:
        """What a metre northwards becomes on the sheet."""
        step = np.where(lat > 0, -1e-5, 1e-5)
        return (self.project(lon, lat + step) - self.project(lon, lat)) / (np.radians(step) * RADIUS)

    def stretch(self, place: complex) -> float:
        """The length on the sheet of a metre on the ground."""
        return math.cosh(place.imag / RADIUS) if self.mercator else 1 + abs(place / (2 * RADIUS)) ** 2

    def bounds(self, reach: float) -> tuple[float, float, float, float]:
        """West, east, south and north of all that lies within `reach` degrees of the middle."""
        wide = 180.0
        if abs(self.lat) + reach < 90:
            wide = math.degrees(math.asin(math.sin(math.radians(reach)) / math.cos(math.radians(self.lat))))
        return self.lon - wide, self.lon + wide, max(self.lat - reach, -90), min(self.lat + reach, 90)


def _opposite_widest_gap(lon: Floats) -> float:
    ordered = np.sort(lon)
    gaps = np.diff(ordered, append=ordered[0] + 360)
    return float((ordered + gaps / 2)[gaps.argmax()] % 360 - 180)
