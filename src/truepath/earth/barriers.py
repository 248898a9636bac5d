"""Where an animal cannot go: land, water, a user's polygons, or all that lies outside them.

The world is cut into tiles of one degree, which are made when first needed. So a barrier costs in proportion
to the shore that animals come near, and the animals of one colony share the work.
"""

import math
from collections.abc import Callable
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from shapely.affinity import translate

from truepath.arrays import Flags, Floats, Integers, Points
from truepath.defaults import SURFACES
from truepath.earth.frames import METRES_PER_DEGREE
from truepath.earth.sheets import Lines
from truepath.earth.shores import TOLERANCES, resolution_for, shores_at
from truepath.errors import InputError
from truepath.limits import MAX_BARRIER_TOLERANCE
from truepath.reading.polygons import PolygonSource, Shapes, merged, polygons_in, read_polygons
from truepath.sources import files_of

type Shape = Any  # a shapely geometry
type Box = tuple[float, float, float, float]  # west, south, east, north

# GSHHG's shore is off by up to 200 m, and seals haul out a little beyond it. Its simplification adds to that.
SHORE_ERROR = 300.0
# Tiles overlap by this many degrees, so that rounding opens no crack between them.
_OVERLAP = 1e-4
# Tiles are cut from blocks of this many degrees, so that a continent is not gone through for each.
_BLOCK = 10
# A tile's edges bend on a map, so they are cut into pieces of this many degrees.
_LONGEST_EDGE = 0.02
_WIDEST_OUTLINE = 500_000.0  # metres
# The shore of a rough barrier, and the metres by which it may be off.
_ROUGH_SHORE = "l"
ROUGH = TOLERANCES[_ROUGH_SHORE]


class Barrier:
    """`Barrier.of` makes one. On a plane, `lon` and `lat` stand for x and y. It pickles as what was given."""

    def __init__(
        self,
        avoid: _Source | None,
        within: _Source | None,
        tolerance: float | None,
        on_earth: bool,
        side: int = 1,
    ) -> None:
        self._side = side  # of a tile, in degrees
        self._sources, self.tolerance, self.on_earth = (avoid, within), tolerance, on_earth
        self.tile, self._mosaic = lru_cache(8192)(self._tile), lru_cache(4)(self._joined)

    @staticmethod
    def of(
        avoid: PolygonSource = None,
        within: PolygonSource = None,
        tolerance: float | None = None,
        on_earth: bool = True,
    ) -> Barrier:
        """`avoid` is "land", "water" or polygons. The barrier gives way by `tolerance` metres."""
        if on_earth and tolerance is not None and tolerance > MAX_BARRIER_TOLERANCE:
            raise InputError(f"A barrier's tolerance may be {MAX_BARRIER_TOLERANCE / 1000:g} km at most.")
        return _shared(_Source.of(avoid), _Source.of(within), tolerance, on_earth)

    def __reduce__(self) -> tuple[Any, ...]:
        return _shared, (*self._sources, self.tolerance, self.on_earth)

    @cached_property
    def parts(self) -> list[_Part]:
        parts: list[_Part] = []
        for outside, source in enumerate(self._sources):
            if source and isinstance(source.given, str):
                if not self.on_earth:
                    raise InputError(
                        "Land and water need to know where the fixes are. Give the --crs of x and y."
                    )
                barred = SURFACES[SURFACES.index(source.given) - outside]
                parts.append(_Shore(barred, resolution_for(0), self.tolerance))
            elif source:
                name, shapes, _ = read_polygons(source.given, self.on_earth)
                name = f"the {'outside' if outside else 'inside'} of {name.replace('The ', 'the ')}"
                parts.append(
                    _Part(name, _finder(polygons_in(shapes)[0]), bool(outside), self.tolerance or 0.0)
                )
        return parts

    @property
    def name(self) -> str:
        """What is barred, as words within a sentence."""
        return " or ".join(part.name for part in self.parts)

    @property
    def polygons(self) -> Barrier | None:
        """The part that a user gave, to its very edge."""
        avoid, within = (each if each and not isinstance(each.given, str) else None for each in self._sources)
        return _shared(avoid, within, None, self.on_earth) if avoid or within else None

    @cached_property
    def rough(self) -> Barrier:
        """For `allows` at places over `ROUGH` metres apart, which may span the world."""
        rough = Barrier(*self._sources, self.tolerance, self.on_earth, _BLOCK)
        rough.parts = [part.rough() for part in self.parts]
        return rough

    def allows(self, lon: Floats, lat: Floats) -> Flags:
        """For arrays of any shape. The shore itself is allowed, and so is all within its tolerance."""
        if not self.on_earth:
            return np.asarray(~shapely.contains_xy(self._on_plane(lon, lat), lon, lat))
        east, north = (np.ravel(lon) + 180) % 360 - 180, np.ravel(lat)
        tiles, allowed = _tile_at(east, north, self._side), np.ones(len(east), bool)
        order = np.argsort(tiles, kind="stable")
        for rows in np.split(order, np.flatnonzero(np.diff(tiles[order])) + 1) if len(order) else ():
            allowed[rows] = ~shapely.contains_xy(self.tile(int(tiles[rows[0]])), east[rows], north[rows])
        return allowed.reshape(np.shape(lon))

    def around(
        self, lon: Floats, lat: Floats, reach: Floats, project: Callable[[Floats, Floats], Points]
    ) -> tuple[Shape, Shape]:
        """On a map, a region that holds all within `reach` of these places, and what is barred there."""
        if not self.on_earth:
            corners = np.append(lon - reach, lon + reach), np.append(lat - reach, lat + reach)
            region = shapely.box(*np.min(corners, axis=1), *np.max(corners, axis=1))
            return region, _area(region & self._on_plane(*corners))

        def mapped(parts: Shapes) -> Shape:
            parts = shapely.transform(parts, lambda xy: project(*xy.T.copy()).view(float).reshape(-1, 2))
            return merged(_valid(parts))

        region, barred = map(mapped, self._mosaic(tuple(tiles_near(lon, lat, reach).tolist())))
        # The region is a little smaller than its tiles, so that no sliver is left open along their edge.
        return region.buffer(-100.0, join_style="mitre"), barred

    def outline(
        self, lon: Floats, lat: Floats, reach: float, project: Callable[[Floats, Floats], Points], most: int
    ) -> Lines:
        """The rings of what is barred about these places, for drawing, in about `most` points or fewer."""
        reach = min(reach, _WIDEST_OUTLINE) if self.on_earth else reach
        region, barred = self.around(lon, lat, np.full(len(lon), reach), project)
        barred, detail = _area(barred & region), reach / 4000
        while shapely.get_num_coordinates(barred := barred.simplify(detail, preserve_topology=False)) > most:
            detail *= 2
        return Lines.rings_of(shapely.orient_polygons(_area(barred).segmentize(50_000 + reach)))

    def is_remote(self, lon: Floats, lat: Floats) -> bool:
        """Whether polygons to avoid were given, and are all further from these places than those span."""
        if not (avoid := self._sources[0]) or isinstance(avoid.given, str):
            return False
        span = max(np.ptp(lon), np.ptp(lat), float(self.on_earth))
        box = lon.min() - span, lat.min() - span, lon.max() + span, lat.max() + span
        return bool(self.parts[0].within(box).is_empty)

    def cut_from(self, shapes: Shapes, lon: Floats, lat: Floats) -> Shapes:
        """Regions about these places, less what is barred. One whose own place is barred stays whole."""
        shapes, (west, south, east, north) = shapes.copy(), shapely.bounds(shapes).T
        rows = np.flatnonzero(self.allows(lon, lat))
        if self.on_earth:
            reach = METRES_PER_DEGREE * np.hypot(np.minimum(east - west, 2), np.minimum(north - south, 2))
            pieces = [self.tile(tile) for tile in tiles_near(lon, lat, reach).tolist()]
        else:
            pieces = [self._on_plane(np.append(west, east), np.append(south, north))]
        tree = shapely.STRtree(shapes[rows])
        for piece in pieces:
            for row in rows[tree.query(piece, "intersects")]:
                if not shapes[row].is_empty:
                    shapes[row] = _area(shapes[row] - _clipped(piece, shapes[row].bounds))
        return shapes

    def _tile(self, number: int) -> Shape:
        box = _box_of(number, _OVERLAP, self._side)
        shape = _union([part.barred_in(box) for part in self.parts])
        shapely.prepare(shape)
        return shape

    def _joined(self, tiles: tuple[int, ...]) -> tuple[Shapes, ...]:
        """The ground of these tiles, and what is barred on it, as polygons that are ready for a map.

        Each half of the world is joined apart, since a band right round it would overlap itself on a map.
        """
        halves = [[tile for tile in tiles if tile % 360 // 180 == half] for half in (0, 1)]
        ground = [merged([shapely.box(*_box_of(tile, _OVERLAP)) for tile in half]) for half in halves if half]
        barred = [merged(list(map(self.tile, half))) for half in halves if half]
        return tuple(shapely.segmentize(polygons_in(each)[0], _LONGEST_EDGE) for each in (ground, barred))

    def _on_plane(self, x: Floats, y: Floats) -> Shape:
        return _union([part.barred_on_plane((x.min(), y.min(), x.max(), y.max())) for part in self.parts])


def tiles_near(lon: Floats, lat: Floats, reach: Floats) -> Integers:
    """The numbers of the tiles that may lie within `reach` metres of these places."""
    tall = reach / METRES_PER_DEGREE
    wide = np.minimum(tall / np.cos(np.radians(np.minimum(np.abs(lat) + tall, 90))), 180)
    boxes = np.floor([lat - tall + 90, lat + tall + 90, lon - wide + 180, lon + wide + 180]).astype(int)
    boxes[:2] = boxes[:2].clip(0, 179)
    near = np.zeros((180, 360), bool)
    for south, north, west, east in set(zip(*boxes.tolist(), strict=True)):
        near[south : north + 1, np.arange(west, east + 1) % 360] = True
    return np.flatnonzero(near)


@cache
def coarse_land(exact: bool = False) -> Barrier:
    """The land of the shore that is always installed, which is quick to load."""
    barrier = Barrier(None, None, None, on_earth=True)
    barrier.parts = [_Shore("land", "i", 0.0 if exact else None)]
    return barrier


class _Part:
    """One source of polygons, which bars its inside or its outside."""

    def __init__(self, name: str, within: Callable[[Box], Shape], outside: bool, tolerance: float) -> None:
        self.name, self.within, self.outside, self.tolerance = name, within, outside, tolerance

    def rough(self) -> _Part:
        return self

    def barred_in(self, box: Box) -> Shape:
        """It is worn back on a map that is true at the middle of the box."""
        west, south, east, north = box
        scale = METRES_PER_DEGREE * np.array([math.cos(math.radians((south + north) / 2)), 1.0])
        wide, tall = np.minimum(2 * self.tolerance / scale + _OVERLAP, 170)
        wider = west - wide, south - tall, east + wide, north + tall
        turns = [turn for turn in (-360, 0, 360) if wider[0] < 180 + turn and wider[2] > turn - 180]
        pieces = (self.within((wider[0] - turn, wider[1], wider[2] - turn, wider[3])) for turn in turns)
        shape = _union([translate(piece, turn) for piece, turn in zip(pieces, turns, strict=True)])
        if self.outside:
            shape = shapely.box(*wider) - shape
        if self.tolerance:
            worn = self._worn(shapely.transform(shape, lambda xy: xy * scale))
            shape = shapely.transform(worn, lambda xy: xy / scale)
        return _clipped(shape, (west, max(south, -90), east, min(north, 90)))

    def barred_on_plane(self, box: Box) -> Shape:
        wider = shapely.box(*box).envelope.buffer(2 * self.tolerance + 1).envelope
        shape = wider - self.within(wider.bounds) if self.outside else self.within(wider.bounds)
        return self._worn(shape) if self.tolerance else shape

    def _worn(self, shape: Shape) -> Shape:
        # Detail far below the tolerance means nothing, and would slow every later step.
        parts = _valid(shapely.simplify(polygons_in(shape)[0], self.tolerance / 8))
        return _area(
            shapely.buffer(parts[shapely.area(parts) > 3 * self.tolerance**2], -self.tolerance, quad_segs=2)
        )


class _Source:
    """What was given for a barrier, with a key that changes whenever its content may have."""

    def __init__(self, given: PolygonSource, key: object) -> None:
        self.given, self.key = given, key

    @classmethod
    def of(cls, given: PolygonSource) -> _Source | None:
        if isinstance(given, str) and given.strip().lower() in SURFACES:
            return cls(given.strip().lower(), given.strip().lower())
        if isinstance(given, str | Path):
            if not (path := Path(given).expanduser()).exists():
                raise InputError(f"There is no file {given}. A barrier is land, water or a file of polygons.")
            path = path.absolute()
            return cls(path, tuple((each, each.stat().st_mtime_ns) for each in files_of(path)))
        if isinstance(given, shapely.Geometry) or hasattr(given, "geometry"):
            shapes = np.array(getattr(given, "geometry", given), ndmin=1)
            return cls(given, (tuple(shapely.to_wkb(shapes)), str(getattr(given, "crs", None))))
        return None if given is None else cls(given, id(given))

    def __hash__(self) -> int:
        return hash(self.key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Source) and self.key == other.key


@lru_cache(8)
def _shared(*given: Any) -> Barrier:
    """One barrier serves all the animals that a process fits."""
    return Barrier(*given)


def _finder(polygons: Shapes) -> Callable[[Box], Shape]:
    tree = shapely.STRtree(polygons)
    return lambda box: _clipped(polygons[tree.query(shapely.box(*box))], box, merge=True)


class _Shore(_Part):
    def __init__(self, barred: str, resolution: str, tolerance: float | None) -> None:
        error, self.resolution = SHORE_ERROR + TOLERANCES[resolution], resolution
        super().__init__(barred, self._land_in, barred == "water", error if tolerance is None else tolerance)

    def rough(self) -> _Part:
        return _Shore(self.name, _ROUGH_SHORE, self.tolerance if self.tolerance > ROUGH / 2 else 0.0)

    def _land_in(self, box: Box) -> Shape:
        column, row = (math.floor((box[axis] + box[axis + 2]) / 2 / _BLOCK) for axis in (0, 1))
        polygons, levels = _block(self.resolution, column, row)
        west, south, east, north = shapely.bounds(polygons).T
        near = (west < box[2]) & (east > box[0]) & (south < box[3]) & (north > box[1])
        land = shapely.Polygon()
        # Lakes lie in land, islands in lakes, and ponds on those islands.
        for level in np.unique(levels[near]):
            shape = _clipped(polygons[near & (levels == level)], box, merge=True)
            land = shape if land.is_empty and level % 2 else land | shape if level % 2 else land - shape
        return _area(land)


@lru_cache(64)
def _block(resolution: str, column: int, row: int) -> tuple[Shapes, Integers]:
    """The shore's rings in and about a block, as polygons, and their levels."""
    shores, south, north = shores_at(resolution), row * _BLOCK - 1.0, (row + 1) * _BLOCK + 1.0
    margin = 1.0 if max(-south, north) < 70 else 180.0 if south < -80 else 5.0
    west, east = column * _BLOCK - margin, (column + 1) * _BLOCK + margin
    rings = shores.meeting(west, east, south, north)
    rings = rings[shores.size[rings] > 3]
    lon, lat, owner = shores.points_of(rings)
    if not len(rings):
        return np.zeros(0, object), rings
    polygons = shapely.polygons(shapely.linearrings(lon, lat, indices=owner))
    parts, rows = polygons_in(shapely.clip_by_rect(polygons, west, south, east, north))
    return parts, shores.level[rings[rows]]


def _tile_at(lon: Floats, lat: Floats, side: int) -> Integers:
    """A tile is numbered by the degree at its south-west corner."""
    row, column = np.minimum(np.floor(lat) + 90, 179).astype(int), (np.floor(lon).astype(int) + 180) % 360
    return np.asarray(side * (360 * (row // side) + column // side))


def _box_of(tile: int, margin: float, side: int = 1) -> Box:
    south, west = tile // 360 - 90, tile % 360 - 180
    return west - margin, max(south - margin, -90), west + side + margin, min(south + side + margin, 90)


def _clipped(shapes: Shapes | Shape, box: Box, merge: bool = False) -> Shape:
    """Only polygons that may overlap need to `merge`."""
    parts = _valid(polygons_in(shapely.clip_by_rect(shapes, *box))[0])
    whole = shapely.multipolygons(parts)
    return merged(parts) if merge and not whole.is_valid else whole


def _valid(polygons: Shapes) -> Shapes:
    broken = ~shapely.is_valid(polygons)
    polygons[broken] = shapely.make_valid(polygons[broken], method="structure", keep_collapsed=False)
    return polygons_in(polygons)[0]


def _area(shapes: Shapes | Shape) -> Shape:
    return shapely.multipolygons(polygons_in(shapes)[0])


def _union(shapes: list[Shape]) -> Shape:
    return shapes[0] if len(shapes) == 1 else merged(shapes)
