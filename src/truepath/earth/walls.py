"""The edges of an allowed region on a map, filed in a grid so that kernels can test a step in nanoseconds.

The tests are exact, so a fence or a fjord may be far narrower than a cell.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple, Self, cast

import numpy as np
import shapely
from numba.extending import register_jitable
from numpy.typing import NDArray
from scipy.ndimage import distance_transform_cdt

from truepath.arrays import Flags, Integers, Points
from truepath.earth.barriers import Shape
from truepath.kalman.compiling import compiled, inlined
from truepath.reading.polygons import polygons_in

_CELLS_AN_EDGE, _FEWEST_CELLS, _MOST_CELLS = 32, 4096, 4_000_000
# A place that is moved off the barrier goes this share of the way further.
_BEYOND = 0.02


def uncounted[Function: Callable[..., Any]](function: Function) -> Function:
    """Mark a function that kernels call and that makes no array, so that it need not count references."""
    return cast(Function, register_jitable(_nrt=False, error_model="numpy", fastmath={"contract"})(function))


class Walls(NamedTuple):
    corner: complex
    per_cell: float  # cells in a unit of length
    open: Flags  # (rows, columns): whether each cell's middle is allowed
    firsts: Integers  # where each cell's edges start, row after row
    edges: Points  # (n, 2), in cells from the corner, once for each cell that they meet
    room: NDArray[np.int32]  # (rows, columns): how many cells away the nearest with an edge is

    @classmethod
    def of(cls, allowed: Shape) -> Self:
        xy, ring = shapely.get_coordinates(shapely.get_rings(polygons_in(allowed)[0]), return_index=True)
        corners = xy.view(complex)[:, 0]
        edges = np.column_stack([corners[:-1], corners[1:]])[ring[1:] == ring[:-1]]
        west, south, east, north = allowed.bounds
        cells = np.clip(_CELLS_AN_EDGE * len(edges), _FEWEST_CELLS, _MOST_CELLS)
        wide, tall = east - west, north - south
        per_cell = min(math.sqrt(cells / (wide * tall)), cells / 8 / max(wide, tall))
        # An odd offset keeps the corners of tidy polygons off the middles of cells.
        corner = complex(west, south) - (1.0137 + 1.0291j) / per_cell
        rows, columns = int(tall * per_cell) + 3, int(wide * per_cell) + 3
        middles, firsts, filed = _file((edges - corner) * per_cell, rows, columns)
        room = distance_transform_cdt(np.diff(firsts[:-1]).reshape(rows, columns) == 0)
        return cls(corner, per_cell, middles, firsts, filed, room)


@compiled
def _file(edges: Points, rows: int, columns: int) -> tuple[Flags, Integers, Points]:
    """A counting sort of the edges by cell, and the even-odd rule along each row."""
    allowed, firsts = np.zeros((rows, columns), np.bool_), np.zeros(rows * columns + 2, np.int64)
    filed = np.empty((0, 2), np.complex128)
    for filing in range(2):
        for edge in range(len(edges)):
            a, b = edges[edge, 0], edges[edge, 1]
            for row in range(int(min(a.imag, b.imag)), int(max(a.imag, b.imag)) + 1):
                first, last = _span(a, b, row)
                for cell in range(row * columns + first, row * columns + last + 1):
                    if filing:
                        filed[firsts[cell + 1], 0], filed[firsts[cell + 1], 1] = a, b
                    firsts[cell + 2 - filing] += 1
                if filing and (a.imag > row + 0.5) != (b.imag > row + 0.5):
                    x = a.real + (row + 0.5 - a.imag) * (b.real - a.real) / (b.imag - a.imag)
                    allowed[row, int(x + 0.5)] ^= True
        if not filing:
            for cell in range(1, len(firsts)):
                firsts[cell] += firsts[cell - 1]
            filed = np.empty((firsts[-1], 2), np.complex128)
    for row in range(rows):
        for column in range(1, columns):
            allowed[row, column] ^= allowed[row, column - 1]
    return allowed, firsts, filed


@inlined
def _span(a: complex, b: complex, row: int) -> tuple[int, int]:
    """The first and last column that a line meets in this row."""
    one, other = a.real, b.real
    if int(a.imag) != int(b.imag):
        slope = (b.real - a.real) / (b.imag - a.imag)
        one = a.real + (min(max(a.imag, row), row + 1) - a.imag) * slope
        other = a.real + (min(max(b.imag, row), row + 1) - a.imag) * slope
    return int(min(one, other)), int(max(one, other))


@inlined
def _left(a: complex, b: complex, point: complex) -> bool:
    return (b.real - a.real) * (point.imag - a.imag) > (b.imag - a.imag) * (point.real - a.real)


@inlined
def _meet(a: complex, b: complex, c: complex, d: complex) -> bool:
    return _left(a, b, c) != _left(a, b, d) and _left(c, d, a) != _left(c, d, b)


@inlined
def _in_cells(walls: Walls, place: complex) -> tuple[complex, bool]:
    """The place in cells from the corner, and whether it is on the grid."""
    x, y = (place - walls.corner).real * walls.per_cell, (place - walls.corner).imag * walls.per_cell
    return complex(x, y), 0 <= y < walls.open.shape[0] and 0 <= x < walls.open.shape[1]


@uncounted
def is_clear(walls: Walls, start: complex, end: complex) -> bool:
    """Whether the straight step starts in an allowed place, and crosses no edge."""
    (a, a_on_grid), (b, b_on_grid) = _in_cells(walls, start), _in_cells(walls, end)
    if not (a_on_grid and b_on_grid):
        return False
    firsts, edges, columns = walls.firsts, walls.edges, walls.open.shape[1]
    row, column = int(a.imag), int(a.real)
    allowed, middle = walls.open[row, column], complex(column + 0.5, row + 0.5)
    if max(abs(int(b.imag) - row), abs(int(b.real) - column)) < walls.room[row, column]:
        return bool(allowed)
    for edge in range(firsts[row * columns + column], firsts[row * columns + column + 1]):
        allowed ^= _meet(middle, a, edges[edge, 0], edges[edge, 1])
    if not allowed:
        return False
    for row in range(int(min(a.imag, b.imag)), int(max(a.imag, b.imag)) + 1):
        first, last = _span(a, b, row)
        for edge in range(firsts[row * columns + first], firsts[row * columns + last + 1]):
            if _meet(a, b, edges[edge, 0], edges[edge, 1]):
                return False
    return True


@compiled
def are_clear(walls: Walls, starts: Points, ends: Points) -> Flags:
    clear = np.empty(len(starts), np.bool_)
    for step in range(len(starts)):
        clear[step] = is_clear(walls, starts[step], ends[step])
    return clear


@compiled
def nearest_edges(walls: Walls, places: Points) -> Points:
    """For each place, the nearest point on any edge. The search widens until it has found one."""
    found, (rows, columns) = places.copy(), walls.open.shape
    for number in range(len(places)):
        point, reach, least, best = _in_cells(walls, places[number])[0], 0.5, 1e300, 0j
        while least > reach * reach / 4:
            first = int(min(max(point.real - reach, 0), columns - 1))
            last = int(min(max(point.real + reach, 0), columns - 1))
            for row in range(int(max(point.imag - reach, 0)), int(min(point.imag + reach + 1, rows))):
                for edge in range(
                    walls.firsts[row * columns + first], walls.firsts[row * columns + last + 1]
                ):
                    a, along = walls.edges[edge, 0], walls.edges[edge, 1] - walls.edges[edge, 0]
                    share = ((point - a) * along.conjugate()).real / (_square(along) + 1e-300)
                    foot = a + min(max(share, 0.0), 1.0) * along
                    if _square(foot - point) < least:
                        least, best = _square(foot - point), foot
            reach *= 2
        found[number] = walls.corner + best * (1 / walls.per_cell)
    return found


@inlined
def _square(step: complex) -> float:
    return step.real * step.real + step.imag * step.imag


def nearest_allowed(walls: Walls, places: Points) -> Points:
    """Each place if it is allowed, or else one just beyond the nearest edge."""
    found, rows = places.copy(), np.flatnonzero(~are_clear(walls, places, places))
    shore = nearest_edges(walls, places[rows])
    # The later tries are for a channel too narrow for the first.
    for share in _BEYOND ** np.arange(4, 0, -1):
        tried = shore + share * (shore - places[rows])
        found[rows] = np.where(are_clear(walls, tried, tried), tried, found[rows])
    return found
