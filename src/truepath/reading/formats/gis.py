"""The layers in KML, GeoJSON, shapefiles and GeoPackages, which GDAL reads. They need the `geo` extra."""

import re
import warnings
from collections.abc import Iterator
from dataclasses import replace
from importlib.util import find_spec
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
lazy import pyogrio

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


class Layer(NamedTuple):
    title: str
    crs: str | None
    shapes: NDArray[np.object_]  # as WKB
    fields: pd.DataFrame


def layers_in(name: str, data: memoryview) -> list[Layer]:
    if not find_spec("pyogrio"):
        raise NoFixesError(f'{name} needs the geo extra. In truepath\'s folder, run: pip install ".[geo]"')
    check_size(len(data), name, limits.MAX_MARKUP_BYTES)
    content, layers = bytes(data), []
    try:
        with warnings.catch_warnings(action="ignore"):  # GDAL misses the file's extension.
            # By number, since GeoJSON that does not name its layer gets a new name at each opening.
            listed = enumerate(pyogrio.list_layers(content))
            for number, title in ((number, title) for number, (title, shape) in listed if shape):
                about, _, shapes, fields = pyogrio.raw.read(
                    content, layer=number, force_2d=True, datetime_as_string=True
                )
                columns = dict(zip(about["fields"], fields, strict=True))
                layers.append(Layer(title, about["crs"], shapes, pd.DataFrame(columns, range(len(shapes)))))
    except (RuntimeError, ValueError) as error:
        raise NoFixesError(f"{name} is a damaged or empty GIS file. Export it again.") from error
    return layers


def read_layers(name: str, data: memoryview, search: Search) -> Iterator[Table]:
    if not (layers := layers_in(name, data)):
        raise NoFixesError(f"{name} holds no points. Export the fixes as points, each with its time.")
    for title, crs, shapes, frame in layers:
        if {"timestamp", "begin", "tessellate"} <= set(frame):
            frame = frame.assign(timestamp=frame["timestamp"].fillna(frame["begin"]))
            frame = frame.drop(columns=_KML_STYLE, errors="ignore")
        label = name if len(layers) == 1 else f"{name} [{title}]"
        table = frame_table(label, frame.assign(geometry=shapes), search)
        yield replace(table, crs=crs, sheet=title)
