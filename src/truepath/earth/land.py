"""The land, rivers and borders on a sheet, in no more points than a page can afford.

Land runs anticlockwise and lakes clockwise, so that one path filled by the non-zero rule shows both. While
they are worked on, rings and lines lie end to end in one array, with an `owner` that numbers them.
"""

from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from truepath.arrays import Flags, Floats, Integers, Points
from truepath.earth.sheets import RADIUS, Lines, Sheet
from truepath.earth.shores import TOLERANCES, Kind, Shores, resolution_for, shores_at

# The points that a shore may need, if its tolerance were as long as the sheet's span.
_POINTS_ACROSS = 40
# Within this many tolerances of a track, detail is at its finest.
_NEAR = 60
_LEAST_REACH, _MOST_REACH = 0.5, 125
# On a sheet of a wider span, rivers and the borders of states would be mere speckle.
_WIDEST_REGION = 16
_CIRCLE = np.exp(2j * np.pi * np.arange(180) / 180)


class Land(NamedTuple):
    rings: Lines
    shore: Lines  # the same points, less the cuts through land
    rivers: Lines
    borders: Lines
    edge: Points  # the ring beyond which nothing is mapped
    tolerance: float  # metres by which the shore may be off, near the tracks


class _Rings(NamedTuple):
    points: Points
    owner: Integers
    on_cut: Flags  # whether a point lies where the data, or the edge of the map, cut through land
    sense: Integers  # for each ring 1, or -1 if it must be reversed


def land_on(sheet: Sheet, tracks: Points, most_points: int = 60_000) -> Land:
    """The land to three times the sheet's span, with most detail near the tracks, where a reader zooms in."""
    resolution = resolution_for(np.radians(sheet.span) * RADIUS * _POINTS_ACROSS / most_points)
    reach = min(max(3 * sheet.span, _LEAST_REACH), 180 if sheet.mercator else _MOST_REACH)
    detail = _Detail(sheet, tracks, TOLERANCES[resolution])
    found = (_on_mercator if sheet.mercator else _on_stereographic)(sheet, shores_at(resolution), reach)
    ends_cut = _changes(found.on_cut) | _changes(found.on_cut[::-1])[::-1]
    kept, tolerance = detail.thin(found.points, found.owner, ends_cut & found.on_cut, 3, most_points)
    rows, starts = _closed(kept, found.owner[kept], found.sense)
    points, on_cut = found.points[rows], found.on_cut[rows]
    cuts = np.flatnonzero(on_cut[1:] & on_cut[:-1]) + 1

    def lines(kind: Kind) -> list[Points]:
        if kind != "countries" and sheet.span > _WIDEST_REGION:
            return []
        return _open_lines(sheet, shores_at(resolution, kind), reach, detail, most_points // 6)

    return Land(
        rings=Lines(points, starts),
        shore=Lines(points, np.union1d(starts, cuts)),
        rivers=Lines.of(lines("rivers")),
        borders=Lines.of(lines("countries") + lines("states")),
        edge=_edge(sheet, reach),
        tolerance=tolerance,
    )


class _Detail:
    """Thins lines by vertex clustering, on squares that grow with distance from the tracks."""

    def __init__(self, sheet: Sheet, tracks: Points, tolerance: float) -> None:
        self.tracks = KDTree(_pairs(tracks[:: len(tracks) // 1000 + 1]))
        self.stretch, self.tolerance = sheet.stretch(complex(tracks.mean())), tolerance

    def thin(
        self, points: Points, owner: Integers, needed: Flags, fewest: int, most: int
    ) -> tuple[Integers, float]:
        """The rows to keep, and the metres by which the lines may then be off near the tracks.

        A line that meets fewer than `fewest` squares is too small to draw.
        """
        away = self.tracks.query(_pairs(points), eps=1)[0] / self.stretch
        coarser = self.stretch * 2 ** np.floor(np.log2(np.maximum(away / (_NEAR * self.tolerance), 1)))
        side = self.tolerance / 2
        while True:
            moved = _changes(np.round(points / (side * coarser))) | _changes(owner)
            kept = (moved | needed) & (np.bincount(owner, moved)[owner] >= fewest)
            count = np.count_nonzero(kept) + np.count_nonzero(_changes(owner[kept]))
            if count <= most:
                return np.flatnonzero(kept), max(side, self.tolerance)
            side *= max(1.4, (count / most) ** 0.5)


def _closed(rows: Integers, owner: Integers, sense: Integers) -> tuple[Integers, Integers]:
    """The rows with each ring turned its way and ending on its first point, and where later rings start."""
    rows = rows[np.lexsort((rows * sense[owner], owner))]
    starts = np.flatnonzero(_changes(owner))
    ends = np.append(starts, len(rows))[1:]
    return np.insert(rows, ends, rows[starts]), (starts + np.arange(len(starts)))[1:]


def _open_lines(sheet: Sheet, lines: Shores, reach: float, detail: _Detail, most: int) -> list[Points]:
    west, east, south, north = box = sheet.bounds(reach)
    lon, lat, owner = lines.points_of(np.unique(np.concatenate(_meeting(lines, *box))))
    lon = sheet.nearby(lon)
    inside = (lon > west) & (lon < east) & (lat > south) & (lat < north)
    rows = np.flatnonzero(inside | np.roll(inside, 1) | np.roll(inside, -1))
    lon, lat = lon[rows], lat[rows]
    # A line starts again where it comes back into the box, or at the other edge of a map of the world.
    wraps = np.abs(np.diff(lon, prepend=lon[:1])) > 180
    starts = _changes(owner[rows]) | _changes(rows - np.arange(len(rows))) | wraps
    points, owner = sheet.project(lon, lat), starts.cumsum()
    kept, _ = detail.thin(points, owner, np.roll(starts, -1), 2, most)
    return np.split(points[kept], np.flatnonzero(_changes(owner[kept])))[1:]


def _on_mercator(sheet: Sheet, shores: Shores, reach: float) -> _Rings:
    west, east, south, north = box = sheet.bounds(reach)
    found = _meeting(shores, *box)
    rings = np.concatenate(found)
    lon, lat, owner = shores.points_of(rings)
    sense, on_cut = _winding(lon + 1j * lat, owner) * _wanted(shores, rings), _on_cut(lon, lat)
    lon += np.repeat([-360, 0, 360], list(map(len, found)))[owner]
    kept = _needed(lon, lat, owner, *box) | on_cut
    on_cut |= (lon <= west) | (lon >= east) | (lat < south) | (lat > north)
    points = sheet.project(lon[kept].clip(west, east), lat[kept].clip(south, north))
    return _Rings(points, owner[kept], on_cut[kept], sense)


def _on_stereographic(sheet: Sheet, shores: Shores, reach: float) -> _Rings:
    box = sheet.bounds(reach)
    rings = np.unique(np.concatenate(_meeting(shores, *box)))
    lon, lat, owner = shores.points_about(rings, *box)
    kept = _needed(sheet.nearby(lon), lat, owner, *box)
    lon, lat, owner = lon[kept], lat[kept], owner[kept]
    points, winding, wanted = sheet.project(lon, lat), _winding(lon + 1j * lat, owner), _wanted(shores, rings)
    # A ring around the far side of the Earth comes out inside out, and the rim of the map completes it.
    far = np.bincount(owner, np.abs(points) > 2 * RADIUS) > 0
    rims = wanted[far & (_winding(points, owner) != winding)]
    rim = _edge(sheet, reach)
    radius, added = abs(rim[0]), len(rim) * len(rims)
    return _Rings(
        np.append(points * radius / np.maximum(np.abs(points), radius), np.tile(rim, len(rims))),
        np.append(owner, len(rings) + np.arange(len(rims)).repeat(len(rim))),
        np.append(_on_cut(lon, lat) | (np.abs(points) > radius), np.ones(added, bool)),
        np.append(winding * wanted, rims),
    )


def _edge(sheet: Sheet, reach: float) -> Points:
    if not sheet.mercator:
        return np.asarray(2 * RADIUS * np.tan(np.radians(reach) / 2) * _CIRCLE)
    west, east, south, north = sheet.bounds(reach)
    return sheet.project(np.array([west, east, east, west]), np.array([south, south, north, north]))


def _meeting(shores: Shores, west: float, east: float, south: float, north: float) -> list[Integers]:
    """The rings that may reach into the box, once moved 360° west, as they are, and once moved east."""
    return [shores.meeting(west - shift, east - shift, south, north) for shift in (-360, 0, 360)]


def _on_cut(lon: Floats, lat: Floats) -> Flags:
    """The antimeridian cuts every continent, and Greenwich's meridian cuts Antarctica too."""
    return np.asarray((np.abs(lon) == 180) | (lat == -90) | ((lon == 0) & (lat < -60)))


def _needed(lon: Floats, lat: Floats, owner: Integers, *box: float) -> Flags:
    """The points in the box, and enough of the rest for each ring to pass it on the same sides."""
    west, east, south, north = box
    side = 3 * ((lon > east) + 2 * (lon < west)) + (lat > north) + 2 * (lat < south)
    turns = _changes(side) | _changes(owner) | _changes(np.floor(lon)) | _changes(np.floor(lat))
    return np.asarray((side == 0) | turns | np.roll(turns, -1))


def _wanted(shores: Shores, rings: Integers) -> Integers:
    return shores.level[rings] % 2 * 2 - 1


def _winding(points: Points, owner: Integers) -> Integers:
    """For each ring, 1 if it runs anticlockwise, and else -1."""
    local = points - points[_changes(owner)][owner]
    return np.where(np.bincount(owner, (local.conjugate() * np.roll(local, -1)).imag) > 0, 1, -1)


def _changes(values: Points | Floats | Integers | Flags) -> Flags:
    return np.append(True, values[1:] != values[:-1])[: len(values)]


def _pairs(points: Points) -> Floats:
    return np.column_stack([points.real, points.imag])
