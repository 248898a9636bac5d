"""The GIS layers as GeoPackage, GeoJSON and GeoDataFrames. The `geo` extra is imported only on use."""

import errno
import warnings
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import pandas as pd
lazy import shapely
lazy from pyogrio import errors, read_info

from truepath.analysis.ranges.estimate import Range
from truepath.defaults import LAYERS
from truepath.earth.barriers import Barrier
from truepath.errors import InputError
from truepath.limits import MAX_GIS_POSITIONS
from truepath.outputs.files import atomic_write
from truepath.outputs.formats import write_parquet
lazy from truepath.outputs import layers

_SHAPES = {
    "points": "Point",
    "lines": "MultiLineString",
    "ellipses": "MultiPolygon",
    "ranges": "MultiPolygon",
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


def geodataframe(positions: pd.DataFrame, layer: str, barrier: Barrier | None = None) -> Any:
    """Times are in UTC with no zone, as movingpandas wants them."""
    check_gis(positions.columns, len(positions))
    frame = _shapes(positions, layer, barrier)
    zoned = frame.select_dtypes("datetimetz")
    return frame.assign(**{name: column.dt.tz_convert(None) for name, column in zoned.items()})


def contour_layer(ranges: Sequence[Range]) -> Any:
    check_gis(["lon"], 0)
    return layers.contours(ranges)


def write_geopackage(
    positions: pd.DataFrame,
    path: Path,
    layers: Sequence[str] = LAYERS,
    ranges: Sequence[Range] = (),
    barrier: Barrier | None = None,
) -> None:
    check_gis(positions.columns, len(positions))
    frames: dict[str, Iterable[Any]] = {layer: _parts(positions, layer, barrier) for layer in layers}
    write_layers(frames | ({"ranges": [contour_layer(ranges)]} if ranges else {}), path)


def write_layers(layers: Mapping[str, Iterable[Any]], path: Path) -> None:
    """A GeoPackage, from the GeoDataFrames that make up each layer."""
    with atomic_write(path) as scratch, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "'crs' was not provided")
        try:
            for layer, frames in layers.items():
                for number, frame in enumerate(frames):
                    shape = {"geometry_type": _SHAPES[layer], "promote_to_multi": layer != "points"}
                    # Older GIS programs warn of version 1.4, which is the default.
                    frame.to_file(scratch, "GPKG", layer=layer, append=number > 0, VERSION="1.3", **shape)
                # GDAL writes the index last, as it closes the file, and says nothing if that fails.
                if not read_info(scratch, layer=layer)["capabilities"]["fast_spatial_filter"]:
                    raise errors.DataLayerError("its index is missing")
        except (errors.DataLayerError, errors.DataSourceError) as error:
            raise OSError(
                errno.EIO, f"GDAL failed, as it does on a full disk ({error})", str(path)
            ) from error


def write_geojson(positions: pd.DataFrame, path: Path, layer: str, barrier: Barrier | None = None) -> None:
    check_gis(positions.columns, len(positions), geojson=True)
    write_features(_parts(positions, layer, barrier), path)


def write_features(frames: Iterable[Any], path: Path) -> None:
    """GeoJSON. GDAL would cut the file short on a full disk, with no error, so it is not used."""
    features = (feature for frame in frames for feature in _features(frame))
    with atomic_write(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        file.write('{"type":"FeatureCollection","features":[')
        file.writelines(("\n" if number == 0 else ",\n") + feature for number, feature in enumerate(features))
        file.write("\n]}\n")


def _features(frame: Any) -> Iterator[str]:
    shapes = shapely.to_geojson(shapely.transform(frame.geometry.array, lambda degrees: degrees.round(7)))
    table = pd.DataFrame(frame.drop(columns="geometry"))
    records = table.to_json(orient="records", lines=True, date_format="iso").splitlines()
    for shape, record in zip(shapes, records, strict=False):
        yield f'{{"type":"Feature","properties":{record},"geometry":{shape or "null"}}}'


def _parts(positions: pd.DataFrame, layer: str, barrier: Barrier | None) -> Iterator[Any]:
    rows = max(len(positions), 1)
    size = rows if layer == "lines" else _SHAPES_AT_ONCE
    return (_shapes(positions.iloc[first : first + size], layer, barrier) for first in range(0, rows, size))


def _shapes(positions: pd.DataFrame, layer: str, barrier: Barrier | None) -> Any:
    if layer not in LAYERS:
        raise InputError(f"There is no layer {layer!r}. Choose from {', '.join(LAYERS)}.")
    return layers.ellipses(positions, barrier) if layer == "ellipses" else getattr(layers, layer)(positions)


def write_positions(
    positions: pd.DataFrame, path: Path, layer: str | None = None, barrier: Barrier | None = None
) -> None:
    match path.suffix.lower():
        case ".parquet":
            write_parquet([positions], path)
        case ".gpkg":
            write_geopackage(positions, path, [layer] if layer else LAYERS, barrier=barrier)
        case ".geojson":
            write_geojson(positions, path, layer or "points", barrier)
        case _:
            raise InputError(
                f"The name {path.name} shows no format. End it with .gpkg, .geojson or .parquet."
            )
