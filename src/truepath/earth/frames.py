"""The Earth, unrolled along a track.

No one map keeps distances true along a migration or around a pole. So the ellipsoid is rolled over
the plane along a smooth reference path through the fixes. At each time it touches the plane at one
point, and what happens at that time is mapped by its distance and bearing from there. A track that
stays within one region has a single point of contact.

Each mapping also gives a `turn`: the unit complex number that takes local east to the plane.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray
from pyproj import Geod

from truepath.arrays import Floats, Points, running_median
from truepath.earth.bearings import bearing_of, heading
from truepath.threads import in_threads

WGS84 = Geod(ellps="WGS84")
METRES_PER_DEGREE = 111_195.0

# Within this many degrees of the point of contact, lengths are true to 0.1%.
_REGION = 4.5
_KNOT_SPACING = 0.5
_BLOCK = 16_384


class Frame(Protocol):
    names: tuple[str, ...]

    def to_plane(self, time: Floats, east: Floats, north: Floats) -> tuple[Points, Points]: ...

    def from_plane(self, time: Floats, position: Points) -> tuple[Floats, Floats, Points]: ...


class Flat:
    """Coordinates that are planar already."""

    def __init__(self, names: tuple[str, ...]) -> None:
        self.names = names

    def to_plane(self, time: Floats, east: Floats, north: Floats) -> tuple[Points, Points]:
        position = np.empty(len(east), complex)
        position.real, position.imag = east, north
        return position, np.broadcast_to(1 + 0j, position.shape)

    def from_plane(self, time: Floats, position: Points) -> tuple[Floats, Floats, Points]:
        return position.real, position.imag, np.broadcast_to(1 + 0j, position.shape)


class Unrolled:
    """`from_plane` also takes many paths at once, with time on the last axis."""

    def __init__(self, time: Floats, lon: Floats, lat: Floats) -> None:
        self.names: tuple[str, ...] = ("lon", "lat")
        self._time, self._lon, self._lat = _reference_path(time, lon, lat)
        self._bearing, back, self._length = WGS84.inv(
            self._lon[:-1], self._lat[:-1], self._lon[1:], self._lat[1:]
        )
        # A geodesic rolls out straight, so the path bends on the plane only as it does at its knots.
        bends = self._bearing[1:] - (back[:-1] + 180)
        self._course = heading(np.cumsum(np.concatenate([self._bearing[:1], bends])))
        self._offset = np.concatenate([[0], np.cumsum(self._course * self._length)])

    @property
    def is_a_map(self) -> bool:
        """Whether a place has the same position at all times."""
        return len(self._time) == 1

    def to_plane(self, time: Floats, east: Floats, north: Floats) -> tuple[Points, Points]:
        position, turn = _in_blocks(self._to_plane, time, east, north)
        return position, turn

    def from_plane(self, time: Floats, position: Points) -> tuple[Floats, Floats, Points]:
        east, north, turn = _in_blocks(self._from_plane, time, position)
        return east, north, turn

    def _to_plane(self, time: Floats, east: Floats, north: Floats) -> tuple[Points, Points]:
        lon, lat, offset, turn = self._contact(time, time.shape)
        bearing, back, distance = WGS84.inv(lon, lat, east, north)
        outward = turn * heading(bearing)
        return offset + distance * outward, -outward / heading(back)

    def _from_plane(self, time: Floats, position: Points) -> tuple[Floats, Floats, Points]:
        lon, lat, offset, turn = self._contact(time, position.shape)
        local = (position - offset) / turn
        bearing = bearing_of(local)
        east, north, back = WGS84.fwd(lon, lat, bearing, np.abs(local))
        return east, north, -turn * heading(bearing - back + 90)

    def _contact(self, time: Floats, shape: tuple[int, ...]) -> tuple[Floats, Floats, Points, Points]:
        if len(self._time) == 1:
            return np.full(shape, self._lon[0]), np.full(shape, self._lat[0]), np.array(0j), np.array(1 + 0j)
        progress = np.interp(time, self._time, np.arange(len(self._time)))
        leg = np.minimum(progress.astype(int), len(self._length) - 1)
        along = (progress - leg) * self._length[leg]
        lon, lat, back = WGS84.fwd(self._lon[leg], self._lat[leg], self._bearing[leg], along)
        offset, turn = self._offset[leg] + along * self._course[leg], -self._course[leg] / heading(back)
        return np.broadcast_to(lon, shape).copy(), np.broadcast_to(lat, shape).copy(), offset, turn


def _in_blocks(
    mapping: Callable[..., Sequence[NDArray[Any]]], *arrays: NDArray[Any]
) -> Sequence[NDArray[Any]]:
    """Geodesics are slow, so a long track's are shared among threads. Time is on the last axis."""
    size = arrays[0].shape[-1] if arrays[0].ndim else 0
    if size <= _BLOCK:
        return mapping(*arrays)
    blocks = ([each[..., first : first + _BLOCK] for each in arrays] for first in range(0, size, _BLOCK))
    found = in_threads(lambda block: mapping(*block), blocks)
    return [np.concatenate(parts, axis=-1) for parts in zip(*found, strict=True)]


def _reference_path(time: Floats, lon: Floats, lat: Floats) -> tuple[Floats, Floats, Floats]:
    """Knots along a running median of the fixes."""
    # Longitude counts from the first fix, so that moving the track east or west changes nothing.
    equator = np.cos(np.radians(lat)) * np.exp(1j * np.radians(lon - lon[0]))
    points = running_median(np.array([equator.real, equator.imag, np.sin(np.radians(lat))]))
    centre = points.mean(axis=1, keepdims=True)
    if np.linalg.norm(points - centre, axis=0).max() < math.radians(_REGION):
        time, points = time[:1], centre
    else:
        travelled = np.linalg.norm(np.diff(points), axis=0).cumsum() // math.radians(_KNOT_SPACING)
        crossings = np.flatnonzero(np.diff(travelled, prepend=0))
        knots = np.unique(np.concatenate([[0, len(time) - 1], crossings, crossings + 1]))
        time, firsts = np.unique(time[knots], return_index=True)
        points = points[:, knots[firsts]]
    x, y, z = points
    return time, lon[0] + np.degrees(np.arctan2(y, x)), np.degrees(np.arctan2(z, np.hypot(x, y)))
