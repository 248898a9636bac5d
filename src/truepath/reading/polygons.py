"""A user's polygons, from a GIS file or a GeoDataFrame in any CRS, as valid shapes in lon and lat."""

import math
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import shapely
from numpy.typing import NDArray
from pyproj import CRS, Transformer
from pyproj.exceptions import ProjError
from shapely.affinity import translate

from truepath import limits
from truepath.errors import InputError
from truepath.reading.formats.gis import Layer, layers_in
from truepath.reading.formats.sources import documents

# A path, a GeoDataFrame or GeoSeries, or a shapely geometry.
type PolygonSource = Any
type Shapes = NDArray[np.object_]

# An edge that is straight on a map bends in lon and lat. Pieces of this many metres follow it to 10 cm.
_LONGEST_EDGE = 1000.0
_HALF_EQUATOR = 2e7


class Polygons(NamedTuple):
    name: str  # of the source, for messages
    shapes: Shapes  # a valid MultiPolygon for each feature, cut at the antimeridian
    fields: pd.DataFrame  # a row for each


def read_polygons(source: PolygonSource, on_earth: bool = True) -> Polygons:
    """Every feature that has an area. For fixes that are not `on_earth`, coordinates stay as they are."""
    name, layers = _layers_of(source)
    shapes, fields, corners = [], [], 0
    for layer in layers:
        found = shapely.from_wkb(layer.shapes, on_invalid="fix")
        if (corners := corners + shapely.get_num_coordinates(found).sum()) > limits.MAX_CORNERS:
            raise InputError(
                f"{name} has over {limits.MAX_CORNERS:,} corners, which is the limit. "
                "Clip it to the study area, or simplify it."
            )
        parts, feature = polygons_in(found)
        if not np.isfinite(shapely.get_coordinates(parts)).all():
            raise InputError(f"{name} has corners whose coordinates are not numbers. Export it again.")
        if on_earth and len(parts):
            parts = _in_degrees(name, parts, layer.crs)
        # Where the rings of an invalid polygon cross, this keeps all that they enclose.
        broken = ~shapely.is_valid(parts)
        parts[broken] = shapely.make_valid(parts[broken], method="structure", keep_collapsed=False)
        parts, rows = polygons_in(parts)
        kept, numbers = np.unique(feature[rows], return_inverse=True)
        if len(kept):
            whole = shapely.multipolygons(parts, indices=numbers)
            for row in np.flatnonzero(~shapely.is_valid(whole)):  # its parts overlap
                whole[row] = merged(whole[row])
            shapes.append(whole)
            fields.append(layer.fields.iloc[kept])
    if not shapes:
        raise InputError(
            f"{name} holds no polygons. If it holds lines or points, such as a fence, buffer them first."
        )
    return Polygons(name, np.concatenate(shapes), pd.concat(fields, ignore_index=True))


def polygons_in(shapes: Any) -> tuple[Shapes, NDArray[np.intp]]:
    """The plain polygons within any geometries, and the row that each came from."""
    parts, rows = shapely.get_parts(shapes, return_index=True)
    while (shapely.get_type_id(parts) > shapely.GeometryType.POLYGON).any():
        parts, inner = shapely.get_parts(parts, return_index=True)
        rows = rows[inner]
    kept = (shapely.get_type_id(parts) == shapely.GeometryType.POLYGON) & ~shapely.is_empty(parts)
    return parts[kept], rows[kept]


def merged(shapes: Any) -> Any:
    """Their union, as a MultiPolygon. Only those that touch are overlaid, which keeps the cost linear."""
    return shapely.multipolygons(polygons_in(shapely.disjoint_subset_union_all(polygons_in(shapes)[0]))[0])


def _layers_of(source: PolygonSource) -> tuple[str, list[Layer]]:
    if isinstance(source, str | Path):
        found = [each for each in documents([Path(source)]) if each.is_gis or _is_json(each.name)]
        if not found:
            raise InputError(f"{source} is not a GeoPackage, GeoJSON, shapefile or KML file of polygons.")
        return Path(source).name, [layer for each in found for layer in layers_in(each.name, each.read())]
    if isinstance(source, shapely.Geometry):
        return "The polygon", [Layer("", None, shapely.to_wkb([source]), pd.DataFrame(index=[0]))]
    if not hasattr(source, "geometry"):
        raise InputError(f"Polygons come from a file or a GeoDataFrame, and not {type(source).__name__}.")
    shapes = source.geometry
    fields = pd.DataFrame(source).drop(columns=shapes.name or 0)
    crs = shapes.crs and shapes.crs.to_wkt()
    return "The GeoDataFrame", [Layer("", crs, shapely.to_wkb(np.asarray(shapes)), fields)]


def _is_json(name: str) -> bool:
    return name.lower().endswith(".json")


def _in_degrees(name: str, polygons: Shapes, crs: str | None) -> Shapes:
    try:
        system = CRS(crs or "EPSG:4326")
        transformer = Transformer.from_crs(system, "EPSG:4326", always_xy=True)
    except ProjError:
        raise InputError(f"The CRS of {name} is not a map of the Earth. Set it in your GIS.") from None
    (west, south, east, north), unit = shapely.total_bounds(polygons), system.axis_info[0]
    if system.is_projected:
        reach = max(-west, east, -south, north)
        if max(-west, east) <= 360 and max(-south, north) <= 90:
            raise InputError(
                f"{name} says that it is in {system.name}, but its coordinates look like degrees. "
                "Set its CRS to EPSG:4326."
            )
        if reach * unit.unit_conversion_factor < 5 * _HALF_EQUATOR:
            polygons = shapely.segmentize(polygons, _LONGEST_EDGE / unit.unit_conversion_factor)
    polygons = shapely.transform(polygons, lambda xy: np.column_stack(transformer.transform(*xy.T)))
    if not (np.abs(shapely.get_coordinates(polygons)) <= (360.001, 90.001)).all():
        stated = f"are not on the map that it names, {system.name}" if crs else "are not degrees"
        raise InputError(
            f"The coordinates of {name}, such as ({west:.7g}, {north:.7g}), {stated}. "
            "Set its true CRS, or check that longitude comes before latitude."
        )
    west, _, east, _ = shapely.bounds(polygons).T
    for row in np.flatnonzero((east - west > 180) | (east > 180) | (west < -180)):
        rings = shapely.get_rings(polygons[row])
        shell, *holes = (_enclosed(ring, system.is_projected) for ring in rings)
        polygons[row] = shell.difference(shapely.union_all(holes)) if holes else shell
    return polygons


def _enclosed(ring: Any, projected: bool) -> Any:
    """What a ring encloses, cut at the antimeridian.

    An edge goes the short way, unless it spans the whole map. A ring round the Earth holds the nearer pole.
    """
    lon, lat = shapely.get_coordinates(ring).T
    steps = np.diff(lon)
    across = (np.abs(np.abs(steps) - 360) < 1e-6) & (not projected)
    turns = np.where(across, 0, -np.round(steps / 360))
    if turns.sum() and (np.abs(lat) > 89.999).any():  # It only touches the pole, and runs along it there.
        turns[min(np.abs(lat).argmax(), len(turns) - 1)] -= turns.sum()
    corners = np.column_stack([lon + 360 * np.append(0, turns.cumsum()), lat])
    if turns.sum():
        pole = math.copysign(90, lat.mean())
        corners = np.vstack([corners, (corners[-1, 0], pole), (corners[0, 0], pole)])
    whole = shapely.make_valid(shapely.Polygon(corners), method="structure", keep_collapsed=False)
    first, last = np.floor((np.sort(corners[:, 0])[[0, -1]] + 180) / 360).astype(int)
    world = shapely.box(-180, -90, 180, 90)
    pieces = [translate(whole, -360 * turn) & world for turn in range(first, last + 1)]
    return shapely.union_all(polygons_in(pieces)[0])
