"""The ways round a barrier from one place to another.

A constrained Delaunay triangulation of the allowed region is a graph that no channel is too narrow for.
Shortest paths in it, through various middle points, are pulled taut. Those that still differ pass on
different sides of some island.
"""

import numpy as np
import shapely
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra

from truepath.arrays import Floats, Points
from truepath.earth.barriers import Shape
from truepath.earth.walls import Walls, are_clear
from truepath.reading.polygons import polygons_in

# Ways up to this many times the shortest are looked for, through so many middle points.
_LONGER, _MIDDLES = 1.6, 12
_POINTS_ON_A_STRING = 48


def length(route: Points) -> float:
    return float(np.abs(np.diff(route)).sum())


def ways_round(allowed: Shape, walls: Walls, start: complex, end: complex, longest: float) -> list[Points]:
    """The corners of each distinct way, shortest first. There are none if all are longer than `longest`."""
    reach = 1.5 * abs(end - start)
    while True:
        ways = _ways_within(allowed, walls, start, end, reach)
        if (ways and length(ways[0]) < 3 * reach) or 2 * reach > longest:
            return [way for way in ways if length(way) <= longest]
        reach *= 3


def _ways_within(allowed: Shape, walls: Walls, start: complex, end: complex, reach: float) -> list[Points]:
    middle = (start + end) / 2
    box = middle.real - reach, middle.imag - reach, middle.real + reach, middle.imag + reach
    ends = shapely.points([start.real, end.real], [start.imag, end.imag])
    parts = polygons_in(shapely.make_valid(shapely.clip_by_rect(allowed, *box)))[0]
    parts = parts[shapely.intersects(parts, ends[0]) & shapely.intersects(parts, ends[1])]
    if not len(parts):
        return []
    triangles = shapely.get_parts(shapely.constrained_delaunay_triangles(parts[0].segmentize(reach / 4)))
    corners = shapely.get_coordinates(triangles).view(complex).reshape(-1, 4)
    # The nodes are the middles of the sides that two triangles share, and then the two ends.
    middles = (corners[:, 1:] + corners[:, :-1]) / 2
    nodes, sides, uses = np.unique(middles, return_inverse=True, return_counts=True)
    sides, nodes, size = sides.reshape(-1, 3), np.append(nodes, [start, end]), len(nodes)
    first, last = (sides[shapely.distance(triangles, each).argmin()] for each in ends)
    one = np.concatenate([sides.ravel(), first, last])
    other = np.concatenate([np.roll(sides, 1, axis=1).ravel(), np.repeat([size, size + 1], 3)])
    shared = np.append(uses > 1, [True, True])
    one, other = (each[shared[one] & shared[other]] for each in (one, other))
    graph = coo_array((np.abs(nodes[one] - nodes[other]), (one, other)), (size + 2, size + 2))
    (out, back), before = dijkstra(graph, directed=False, indices=[size, size + 1], return_predecessors=True)
    if not np.isfinite(out[-1]):
        return []

    def chain(node: int, side: int) -> list[int]:
        found = [node]
        while (node := before[side, node]) >= 0:
            found.append(node)
        return found

    # On a link that both trees of shortest paths use, a way goes on and does not turn back.
    onward = np.flatnonzero((out + back < _LONGER * out[-1]) & (before[0] != before[1]))
    _, distinct = np.unique(np.round((out + back)[onward] / out[-1], 6), return_index=True)
    onward = onward[distinct]
    chosen = onward[np.unique(np.linspace(0, len(onward) - 1, _MIDDLES).astype(int))]
    tried = (_taut(walls, nodes[chain(via, 0)[:0:-1] + chain(via, 1)]) for via in chosen)
    islands = shapely.get_coordinates(shapely.get_point(shapely.get_rings(parts[0])[1:], 0))
    ways: list[Points] = []
    for way in sorted(tried, key=length):
        if are_clear(walls, way[:-1], way[1:]).all() and not any(_alike(way, each, islands) for each in ways):
            ways.append(way)
    return ways


def _taut(walls: Walls, route: Points) -> Points:
    for _ in range(4):
        route = _shortcut(walls, _with_more_points(route))[::-1].copy()
    return route


def _shortcut(walls: Walls, route: Points) -> Points:
    """From each corner, straight to the last one in sight."""
    kept = [0]
    while (here := kept[-1]) < len(route) - 1:
        seen = are_clear(walls, np.full(len(route) - here - 1, route[here]), route[here + 1 :])
        kept.append(here + 1 + int(np.flatnonzero(seen).max(initial=0)))
    return route[kept]


def _with_more_points(route: Points) -> Points:
    along = np.append(0, np.abs(np.diff(route)).cumsum())
    places = np.union1d(along, np.linspace(0, along[-1], _POINTS_ON_A_STRING))
    return np.asarray(np.interp(places, along, route))


def _alike(one: Points, other: Points, islands: Floats) -> bool:
    """Whether no island lies between two ways."""
    loop = np.append(one, other[::-1]).view(float).reshape(-1, 2)
    return not shapely.contains_xy(shapely.Polygon(loop), islands).any()
