"""The land on a sheet, in no more points than a page can afford.

Land runs anticlockwise and lakes clockwise, so that one path filled by the non-zero rule shows both. The
rings lie end to end in one array, with an `owner` that gives the ring of each point.
"""

from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from truepath.arrays import Flags, Floats, Integers, Points
from truepath.earth.sheets import RADIUS, Sheet
from truepath.earth.shores import TOLERANCES, Shores, resolution_for, shores_at

# The points that a shore may need, if its tolerance were as long as the sheet's span.
_POINTS_ACROSS = 40
# Within this many tolerances of a track, detail is at its finest.
_NEAR = 60
_LEAST_REACH, _MOST_REACH = 0.5, 125


class Land(NamedTuple):
    rings: list[Points]
    tolerance: float  # metres by which the shore may be off, near the tracks


def land_on(sheet: Sheet, tracks: Points, most_points: int = 60_000) -> Land:
    """The land to three times the sheet's span, with most detail near the tracks, where a reader zooms in."""
    resolution = resolution_for(np.radians(sheet.span) * RADIUS * _POINTS_ACROSS / most_points)
    tolerance, reach = TOLERANCES[resolution], max(3 * sheet.span, _LEAST_REACH)
    rings = _on_mercator if sheet.mercator else _on_stereographic
    points, owner, sense = rings(sheet, shores_at(resolution), reach)
    stretch, side = sheet.stretch(complex(tracks.mean())), tolerance / 2
    away = KDTree(_pairs(tracks[:: len(tracks) // 1000 + 1])).query(_pairs(points), eps=1)[0] / stretch
    coarser = stretch * 2 ** np.floor(np.log2(np.maximum(away / (_NEAR * tolerance), 1)))
    while True:
        # A point goes if it is in the same square as the one before. Squares grow with distance.
        kept = _changes(np.round(points / (side * coarser))) | _changes(owner)
        kept &= np.bincount(owner[kept], minlength=len(sense))[owner] > 2
        if kept.sum() <= most_points:
            break
        side *= max(1.4, (kept.sum() / most_points) ** 0.5)
    starts = np.flatnonzero(_changes(owner[kept]))
    pieces = zip(np.split(points[kept], starts)[1:], sense[owner[kept][starts]], strict=True)
    return Land([ring[::step] for ring, step in pieces], max(side, tolerance))


def _on_mercator(sheet: Sheet, shores: Shores, reach: float) -> tuple[Points, Integers, Integers]:
    """The points, their rings, and for each ring 1, or -1 if it must be reversed."""
    west, east, south, north = sheet.bounds(min(reach, 180))
    shifts = np.array([-360, 0, 360])
    found = [shores.meeting(west - shift, east - shift, south, north) for shift in shifts]
    rings = np.concatenate(found)
    lon, lat, owner = shores.points_of(rings)
    sense = _winding(lon + 1j * lat, owner) * _wanted(shores, rings)
    lon += np.repeat(shifts, list(map(len, found)))[owner]
    kept = _needed(lon, lat, owner, west, east, south, north)
    return sheet.project(lon[kept].clip(west, east), lat[kept].clip(south, north)), owner[kept], sense


def _on_stereographic(sheet: Sheet, shores: Shores, reach: float) -> tuple[Points, Integers, Integers]:
    reach = min(reach, _MOST_REACH)
    west, east, south, north = sheet.bounds(reach)
    found = [shores.meeting(west - shift, east - shift, south, north) for shift in (-360, 0, 360)]
    rings = np.unique(np.concatenate(found))
    lon, lat, owner = shores.points_of(rings)
    kept = _needed(sheet.nearby(lon), lat, owner, west, east, south, north)
    lon, lat, owner = lon[kept], lat[kept], owner[kept]
    points, winding, wanted = sheet.project(lon, lat), _winding(lon + 1j * lat, owner), _wanted(shores, rings)
    # A ring around the far side of the Earth comes out inside out, and the rim of the map completes it.
    far = np.bincount(owner, np.abs(points) > 2 * RADIUS) > 0
    rims = wanted[far & (_winding(points, owner) != winding)]
    edge, circle = 2 * RADIUS * np.tan(np.radians(reach) / 2), np.exp(2j * np.pi * np.arange(90) / 90)
    points = np.append(points * edge / np.maximum(np.abs(points), edge), np.tile(edge * circle, len(rims)))
    owner = np.append(owner, len(rings) + np.arange(len(rims)).repeat(len(circle)))
    return points, owner, np.append(winding * wanted, rims)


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


def _changes(values: Points | Floats | Integers) -> Flags:
    return np.append(True, values[1:] != values[:-1])[: len(values)]


def _pairs(points: Points) -> Floats:
    return np.column_stack([points.real, points.imag])
