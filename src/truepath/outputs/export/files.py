"""Positions in the format that a file's name asks for."""

from pathlib import Path

import pandas as pd

from truepath.errors import InputError
from truepath.outputs.export import LAYERS
from truepath.outputs.export.gis import write_geojson, write_geopackage
from truepath.outputs.export.parquet import write_parquet


def write_positions(positions: pd.DataFrame, path: Path, layer: str | None = None) -> None:
    match path.suffix.lower():
        case ".parquet":
            write_parquet([positions], path)
        case ".gpkg":
            write_geopackage(positions, path, [layer] if layer else LAYERS)
        case ".geojson":
            write_geojson(positions, path, layer or "points")
        case _:
            raise InputError(
                f"The name {path.name} shows no format. End it with .gpkg, .geojson or .parquet."
            )
