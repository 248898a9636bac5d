"""Finding the highest of the likelihood's summits, which may lie on an edge of the box."""

import numpy as np

from truepath.arrays import Floats
from truepath.inference.newton import Summit, climb, race
from truepath.inference.starts import rival_points, starting_points
from truepath.inference.surface import Surface
from truepath.tracks.measurements import spread_stretches

# A long track is first searched on this many stretches of it, each of this many fixes.
_STRETCHES, _STRETCH = 10, 200
# Up to this many fixes, a track that its stretches describe badly is searched again as a whole.
_MOST_FIXES_SEARCHED = 30_000
# Log-likelihoods this close are taken as equal when an edge of the box is weighed against a summit.
_TIE = 1e-4


def highest_summit(surface: Surface) -> Summit:
    starts, size = np.array(promising_points(surface)), len(surface.space.measurements)
    summit = race(surface, starts, surface.low, surface.high)[0]
    foreseen = not _is_long(surface) or np.abs(starts - summit.point).max(axis=1, initial=0).min() < 0.3
    if surface.free and size <= _MOST_FIXES_SEARCHED and not (foreseen and _is_sharp(surface, summit)):
        others = [starting_points(surface)] if _is_long(surface) else []
        starts = np.concatenate([*others, rival_points(surface, summit.point)])
        summit = race(surface, starts, surface.low, surface.high)[0]
    return _settle(surface, summit)


def promising_points(surface: Surface) -> list[Floats]:
    space = surface.space
    if not surface.free:
        return [np.empty(0)]
    if not _is_long(surface):
        return list(starting_points(surface))
    rows = spread_stretches(len(space.measurements), _STRETCHES, _STRETCH)
    # A few fixes of each kind are kept, so that the part has the same parameters as the whole.
    rows = np.union1d(rows, np.flatnonzero(space.measurements.scaled)[:_STRETCH])
    part = Surface(space.part(rows), surface.fixed)
    summits = race(part, starting_points(part), part.low, part.high, margin=10)
    heights = np.maximum([summit.height for summit in summits], -1e300)
    rivals = np.append(True, np.diff(heights) < -0.01) & (heights >= heights[0] - 10)
    return [surface.point(row) for row in part.values(np.array([each.point for each in summits])[rivals])]


def ascend(surface: Surface, starts: Floats) -> Summit:
    """The highest summit uphill from one or more points."""
    return _settle(surface, race(surface, np.atleast_2d(starts), surface.low, surface.high)[0])


def _is_long(surface: Surface) -> bool:
    return len(surface.space.measurements) > 2 * _STRETCHES * _STRETCH


def _is_sharp(surface: Surface, summit: Summit) -> bool:
    """Whether the summit leaves no reason to look for a rival."""
    inland = bool(((surface.low < summit.point) & (summit.point < surface.high)).all())
    mixed = surface.space.has_tau and not surface.space.measurements.scaled.all()
    return inland and not mixed and bool(np.linalg.eigvalsh(summit.curvature)[0] > 1)


def _settle(surface: Surface, summit: Summit) -> Summit:
    """Do not be fooled by a plateau.

    Towards a boundary the surface goes flat, so Newton's method stops short of it, or stalls there
    although the summit is inland. So each loosely held coordinate is scanned from edge to edge.
    """
    size = len(summit.point)
    for _ in range(2 * size):
        loose = np.flatnonzero(np.diag(summit.curvature) < 0.5)
        if not len(loose) or not np.isfinite(summit.height):
            break
        scans = np.tile(summit.point, (len(loose), 32, 1))
        for scan, axis in zip(scans, loose, strict=True):
            scan[:, axis] = np.linspace(surface.low[axis], surface.high[axis], len(scan))
        heights = surface(scans.reshape(-1, size)).reshape(len(loose), -1)
        if heights.max() > summit.height + _TIE:
            summit = climb(surface, scans.reshape(-1, size)[heights.argmax()], surface.low, surface.high)
            continue
        edges, edge_heights = scans[:, [0, -1]], heights[:, [0, -1]]
        settled = (edges == summit.point).all(axis=2).any(axis=1, keepdims=True)
        edge_heights = np.where(settled, -np.inf, edge_heights)
        if edge_heights.max() < summit.height - _TIE:
            break
        summit = Summit(edges.reshape(-1, size)[edge_heights.argmax()], edge_heights.max(), summit.curvature)
    return summit
