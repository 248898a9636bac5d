"""A map on which areas are true anywhere on Earth: Lambert's azimuthal one, on the authalic sphere.

That sphere has the ellipsoid's areas. Places are unit vectors on it, so that passing from one animal's map
to another's is only a rotation.
"""

import math
from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np
from pyproj import Proj

from truepath.arrays import Floats, Points
from truepath.earth.frames import WGS84

RADIUS = 6_371_007.181  # of the authalic sphere of WGS84
# The map is a disc. This is half the side of a square inside it.
HALF_SIDE = 1.4 * RADIUS


def unit_vectors(places: Floats) -> Floats:
    """(3, places), from points in space as in space.py."""
    x, y, z = places.T
    radial = np.maximum(np.sqrt(x * x + y * y), 1e-100)
    sine = z / np.sqrt(z * z + ((1 - WGS84.es) * radial) ** 2)
    up = np.clip(_zone(sine) / _zone(1.0), -1, 1)
    scale = np.sqrt(1 - up * up) / radial
    return np.array([x * scale, y * scale, up])


def _zone(sine: Floats | float) -> Floats:
    """In proportion to the ellipsoid's area from the equator to the latitude with this sine."""
    eccentricity = math.sqrt(WGS84.es)
    return np.asarray(sine / (1 - WGS84.es * sine * sine) + np.arctanh(eccentricity * sine) / eccentricity)


def degrees(vectors: Floats) -> tuple[Floats, Floats]:
    """A cylindrical equal-area northing is proportional to the sine of the authalic latitude."""
    cylinder, pole = _cylinder()
    x, y, up = vectors
    lat = cylinder(np.zeros_like(up), np.clip(up, -1, 1) * pole, inverse=True)[1]
    return np.degrees(np.arctan2(y, x)), lat


@dataclass(frozen=True, eq=False)
class EqualArea:
    axes: Floats  # (3, 3): east, north and up at the map's middle

    @classmethod
    def around(cls, vectors: Floats) -> Self:
        x, y, z = vectors.mean(axis=1)
        lon, lat = math.atan2(y, x), math.atan2(z, math.hypot(x, y))
        east = np.array([-math.sin(lon), math.cos(lon), 0.0])
        up = np.array([math.cos(lat) * math.cos(lon), math.cos(lat) * math.sin(lon), math.sin(lat)])
        return cls(np.array([east, np.cross(up, east), up]))

    def project(self, vectors: Floats) -> Points:
        east, north, up = self.axes @ vectors
        return np.asarray(RADIUS * np.sqrt(2 / np.maximum(1 + up, 1e-12)) * (east + 1j * north))

    def unproject(self, points: Points) -> Floats:
        squares = np.minimum(np.abs(points / RADIUS) ** 2, 4.0)
        across = points / RADIUS * np.sqrt(1 - squares / 4)
        return np.asarray(self.axes.T @ np.array([across.real, across.imag, 1 - squares / 2]))


@cache
def _cylinder() -> tuple[Proj, float]:
    cylinder = Proj(proj="cea", ellps="WGS84")
    return cylinder, cylinder(0.0, 90.0)[1]
