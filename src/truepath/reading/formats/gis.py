"""The points in KML, GeoJSON, shapefiles and GeoPackages, which GDAL reads. They need the `geo` extra."""

import re
import warnings
from collections.abc import Iterator
from dataclasses import replace
from importlib.util import find_spec

import pandas as pd

from truepath import limits
from truepath.reading.formats.frames import frame_table
from truepath.reading.formats.sources import check_size
from truepath.reading.table import NoFixesError, Search, Table

SIGNATURE = re.compile(
    rb"SQLite format 3\0"
    rb"|PK\x03\x04.{26}layer\.shp"  # as `sources` packs a shapefile
    rb'|(\xef\xbb\xbf)?\s*(\{.*"Feature(Collection)?"|(<[?!][^>]*>\s*)*<(\w+:)?kml[\s>])',
    re.DOTALL,
)
# GDAL gives every KML placemark these fields.
_KML_STYLE = ["id", "altitudeMode", "tessellate", "extrude", "visibility", "drawOrder", "icon"]


def read_layers(name: str, data: memoryview, search: Search) -> Iterator[Table]:
    if not find_spec("pyogrio"):
        raise NoFixesError(f'{name} needs the geo extra. In truepath\'s folder, run: pip install ".[geo]"')
    import pyogrio

    check_size(len(data), name, limits.MAX_MARKUP_BYTES)
    content = bytes(data)
    try:
        with warnings.catch_warnings(action="ignore"):  # GDAL misses the file's extension.
            titles = [title for title, shape in pyogrio.list_layers(content) if shape]
            layers = [
                pyogrio.raw.read(content, layer=title, force_2d=True, datetime_as_string=True)
                for title in titles
            ]
    except (RuntimeError, ValueError) as error:
        raise NoFixesError(f"{name} is a damaged or empty GIS file. Export it again.") from error
    if not layers:
        raise NoFixesError(f"{name} holds no points. Export the fixes as points, each with its time.")
    for title, (about, _, shapes, fields) in zip(titles, layers, strict=True):
        frame = pd.DataFrame(dict(zip(about["fields"], fields, strict=True)), index=range(len(shapes)))
        if {"timestamp", "begin", "tessellate"} <= set(frame):
            frame = frame.assign(timestamp=frame["timestamp"].fillna(frame["begin"]))
            frame = frame.drop(columns=_KML_STYLE, errors="ignore")
        label = name if len(layers) == 1 else f"{name} [{title}]"
        table = frame_table(label, frame.assign(geometry=shapes), search)
        yield replace(table, crs=about["crs"], sheet=title)
