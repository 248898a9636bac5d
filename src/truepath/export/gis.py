"""The GIS layers as GeoPackage, GeoJSON and GeoDataFrames. The `geo` extra is imported only on use."""

import errno
import warnings
from collections.abc import Collection, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import pandas as pd

from truepath.errors import InputError
from truepath.export import LAYERS
from truepath.limits import MAX_GIS_POSITIONS
from truepath.writing.files import atomic_write

_SHAPES = {"points": "Point", "lines": "MultiLineString", "ellipses": "MultiPolygon"}
_DRIVERS: dict[str, dict[str, Any]] = {
    # Older GIS programs warn of version 1.4, which is the default.
    ".gpkg": {"driver": "GPKG", "VERSION": "1.3"},
    ".geojson": {"driver": "GeoJSON", "COORDINATE_PRECISION": 7},
}
_SHAPES_AT_ONCE = 50_000


def check_gis(columns: Collection[str], rows: float, geojson: bool = False) -> None:
    """Refuse what cannot be exported, before any work is spent on it."""
    if not all(map(find_spec, ("antimeridian", "geopandas", "pyogrio"))):
        raise InputError('GIS exports need the geo extra. In truepath\'s folder, run: pip install ".[geo]"')
    if "lon" not in columns and "y" not in columns:
        raise InputError("GIS exports need two coordinates, and these fixes have only x.")
    if geojson and "lon" not in columns:
        raise InputError("GeoJSON holds only longitude and latitude. Give --crs for x and y, or export gpkg.")
    if rows > MAX_GIS_POSITIONS:
        raise InputError(
            f"That would make {rows:,.0f} positions, and the limit for GIS exports is {MAX_GIS_POSITIONS:,}. "
            "Use a longer step, or export parquet."
        )


def geodataframe(positions: pd.DataFrame, layer: str) -> Any:
    """Times are in UTC with no zone, as movingpandas wants them."""
    check_gis(positions.columns, len(positions))
    frame = _shapes(positions, layer)
    zoned = frame.select_dtypes("datetimetz")
    return frame.assign(**{name: column.dt.tz_convert(None) for name, column in zoned.items()})


def write_gis(positions: pd.DataFrame, path: Path, layers: Sequence[str]) -> None:
    """Write a GeoPackage, or one layer as GeoJSON, as the suffix says."""
    suffix = path.suffix.lower()
    check_gis(positions.columns, len(positions), suffix == ".geojson")
    with atomic_write(path) as scratch:
        for layer in layers:
            size = len(positions) if layer == "lines" else _SHAPES_AT_ONCE
            for first in range(0, max(len(positions), 1), max(size, 1)):
                _add(_shapes(positions.iloc[first : first + size], layer), scratch, layer, append=first > 0)


def _shapes(positions: pd.DataFrame, layer: str) -> Any:
    from truepath.export import layers

    if layer not in LAYERS:
        raise InputError(f"There is no layer {layer!r}. Choose from {', '.join(LAYERS)}.")
    return getattr(layers, layer)(positions)


def _add(frame: Any, path: Path, layer: str, append: bool) -> None:
    from pyogrio.errors import DataLayerError, DataSourceError

    shape = {"geometry_type": _SHAPES[layer], "promote_to_multi": layer != "points"}
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "'crs' was not provided")
            frame.to_file(path, layer=layer, append=append, **shape, **_DRIVERS[path.suffix.lower()])
    except (DataLayerError, DataSourceError) as error:
        raise OSError(errno.EIO, str(error), str(path)) from error
