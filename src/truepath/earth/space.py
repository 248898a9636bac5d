"""Places as points in space, where a distance needs no map, and so no care at a pole or the antimeridian.

On the Earth they are metres from its centre. The straight line between two is within 0.1% of the way over the
ground up to 1,000 km. Places on a plane keep their own coordinates. The last axis always has length 3.
"""

from collections.abc import Sequence

import numpy as np

from truepath.arrays import Floats, Points
from truepath.earth.frames import WGS84, Frame
from truepath.kalman.compiling import compiled


def in_space(names: Sequence[str], east: Floats, north: Floats | float = 0.0) -> Floats:
    """From coordinates with these names."""
    if "lon" not in names:
        return np.stack(np.broadcast_arrays(east, north, 0.0), axis=-1)
    up = _up(east, north)
    return np.asarray(WGS84.a * up * [1, 1, 1 - WGS84.es] / np.sqrt(1 - WGS84.es * up[..., 2:] ** 2))


def coordinates_of(names: Sequence[str], places: Floats) -> tuple[Floats, Floats]:
    x, y, z = np.moveaxis(places, -1, 0)
    if "lon" not in names:
        return x, y
    return np.degrees(np.arctan2(y, x)), np.degrees(np.arctan2(z, (1 - WGS84.es) * np.sqrt(x * x + y * y)))


def apart(places: Floats, others: Floats) -> Floats:
    offsets = places - others
    return np.asarray(np.sqrt(np.einsum("...i,...i->...", offsets, offsets)))


class Lift:
    """Takes paths from a track's plane into space, by a second-order expansion about one path near them.

    That needs one geodesic for each time, and not one for each draw.
    """

    def __init__(self, frame: Frame, time: Floats, near: Points) -> None:
        east, north, turn = frame.from_plane(time, near)
        self._near, self._origin = near, in_space(frame.names, east, north)
        self._axes = np.tile(np.diag([1.0, 1.0, 0.0]), (len(time), 1, 1))
        if "lon" in frame.names:
            up, eastward = _up(east, north), _up(east + 90, 0.0)
            x = turn.conj()[:, None] * (eastward - 1j * np.cross(up, eastward))
            self._axes = np.stack([x.real, -x.imag, -up / (2 * WGS84.a)], axis=1)

    def __call__(self, points: Points) -> Floats:
        places = np.empty((*points.shape, 3))
        _expand(np.ascontiguousarray(points - self._near), self._origin, self._axes, places)
        return places


@compiled
def _expand(offsets: Points, origin: Floats, axes: Floats, places: Floats) -> None:
    for draw in range(len(offsets)):
        for i in range(len(origin)):
            x, y = offsets[draw, i].real, offsets[draw, i].imag
            for k in range(3):
                bend = (x * x + y * y) * axes[i, 2, k]
                places[draw, i, k] = origin[i, k] + x * axes[i, 0, k] + y * axes[i, 1, k] + bend


def _up(lon: Floats, lat: Floats | float) -> Floats:
    east, north = np.broadcast_arrays(np.radians(lon), np.radians(lat))
    return np.stack([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)], axis=-1)
