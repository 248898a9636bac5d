"""GIS layers: positions as points, lines and 95% ellipses, and ranges. These need the `geo` extra.

A GIS joins vertices by straight lines in longitude and latitude, so a shape that crosses the antimeridian is
cut there, or it would be drawn right across the world.
"""

from collections.abc import Sequence
from typing import Any

import antimeridian
import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from shapely.geometry.polygon import orient

from truepath.analysis.ranges.estimate import Range
from truepath.earth.barriers import Barrier
from truepath.earth.bearings import bearing_of, heading
from truepath.earth.frames import WGS84
from truepath.earth.maps import LON_LAT
from truepath.outputs.ranges import range_table
from truepath.outputs.tables import trajectory_ids
from truepath.wording import unused_name

_CORNERS = 36
# Past this, in metres, an ellipse would hold both poles. It says only that the animal may be anywhere.
_LONGEST_AXIS = 9_000_000


def points(positions: pd.DataFrame) -> gpd.GeoDataFrame:
    """Every column of the positions, and `trajectory`, which is new for each segment."""
    table = _located(positions)
    taken = [*table.columns, "fid", "geom", "geometry", "trajectory"]
    clashing = [name for name in table.columns if name.lower() in taken[-4:]]
    table = table.rename(columns={name: unused_name(name, taken) for name in clashing})
    return _layer(table.assign(trajectory=trajectory_ids(table)), shapely.points(_coordinates(table)), table)


def lines(positions: pd.DataFrame) -> gpd.GeoDataFrame:
    """A line for each segment with two or more positions."""
    table = _located(positions).sort_values(["id", "time"], ignore_index=True)
    table = table[(table["segment"] > 0) & table.duplicated(["id", "segment"], keep=False)]
    groups = table.groupby(["id", "segment"])
    shapes = np.array([shapely.LineString(_coordinates(rows)) for _, rows in groups], object)
    if "lon" in table:
        shapes[:] = [antimeridian.fix_line_string(line, great_circle=True) for line in shapes]
    return _layer(groups["time"].agg(start="min", end="max").reset_index(), shapes, table)


def ellipses(positions: pd.DataFrame, barrier: Barrier | None = None) -> gpd.GeoDataFrame:
    table = _located(positions)
    major, minor, bearing = table[["major_95", "minor_95", "orientation"]].to_numpy(float).T[..., None]
    if "lon" in table:
        major, minor = np.minimum(major, _LONGEST_AXIS), np.minimum(minor, _LONGEST_AXIS)
    # Anticlockwise, as GeoJSON asks, and as tells which side of a ring around a pole is the inside.
    angle = np.linspace(0, 2 * np.pi, _CORNERS, endpoint=False)
    offset = (major * np.cos(angle) + 1j * minor * np.sin(angle)) * heading(bearing)
    east, north = np.repeat(_coordinates(table).T[..., None], _CORNERS, axis=2)
    if "lon" in table:
        east, north, _ = WGS84.fwd(east, north, bearing_of(offset), np.abs(offset))
    else:
        east, north = east + offset.real, north + offset.imag
    shapes = shapely.polygons(np.stack([east, north], axis=-1))
    if "lon" in table:
        cut = (np.abs(east - np.roll(east, 1, axis=1)) > 180).any(axis=1)
        shapes[cut] = [antimeridian.fix_polygon(shape, fix_winding=False) for shape in shapes[cut]]
    if barrier and len(shapes):
        shapes = barrier.cut_from(shapes, *_coordinates(table).T)
    return _layer(table[["id", "time", "segment", "major_95", "minor_95", "orientation"]], shapes, table)


def contours(ranges: Sequence[Range]) -> gpd.GeoDataFrame:
    """The rows of the table of ranges. An interval with no upper end is blank there."""
    shapes = [shape for each in ranges for shape in each.polygons()]
    if on_earth := any(each.source and each.source.chart.earth for each in ranges):
        shapes = [shape and _cut_at_antimeridian(shape) for shape in shapes]
    table = range_table(ranges).replace({"area_high": {np.inf: np.nan}})
    return gpd.GeoDataFrame(table, geometry=shapes, crs=LON_LAT if on_earth else None)


def _cut_at_antimeridian(shape: Any) -> Any:
    """Each ring is cut alone, since a hole too may cross the line or go round a pole."""
    if np.ptp(shape.bounds[::2]) <= 180:
        return shape

    def filled(ring: Any) -> Any:
        return shapely.make_valid(antimeridian.fix_polygon(shapely.Polygon(ring), fix_winding=False))

    parts = [
        filled(part.exterior).difference(
            shapely.union_all([filled(hole.reverse()) for hole in part.interiors])
        )
        for part in shape.geoms
    ]
    return shapely.MultiPolygon(
        [orient(each) for each in shapely.get_parts(parts) if each.geom_type == "Polygon"]
    )


def _located(positions: pd.DataFrame) -> pd.DataFrame:
    return positions.dropna(subset="major_95").reset_index(drop=True)


def _coordinates(table: pd.DataFrame) -> Any:
    return table[["lon", "lat"] if "lon" in table else ["x", "y"]].to_numpy(float)


def _layer(columns: pd.DataFrame, shapes: Any, positions: pd.DataFrame) -> gpd.GeoDataFrame:
    return gpd.GeoDataFrame(columns, geometry=shapes, crs=LON_LAT if "lon" in positions else None)
