"""`Ranges`: what `Fit.home_ranges` and `Fit.occurrence` give."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
lazy from matplotlib.figure import Figure

from truepath.analysis.ranges.density import on_ground
from truepath.analysis.ranges.estimate import Range
from truepath.errors import InputError
from truepath.outputs import gis
from truepath.outputs.ranges import overlap_table, range_table
from truepath.outputs.rasters import write_geotiff
from truepath.tracks.clock import stamps_of
from truepath.wording import some_of
lazy from truepath.outputs.figures.ranges import range_map


class Ranges:
    """Each animal's density over the ground, with its contours. Areas are square metres.

    Example:
        >>> ranges = tp.fit("example.csv").home_ranges([0.5, 0.95])
        >>> ranges.table[["id", "level", "area", "area_low", "area_high", "message"]]
    """

    def __init__(self, ranges: Sequence[Range], coordinates: Sequence[str], by_window: bool = False) -> None:
        self._ranges, self._coordinates, self._by_window = ranges, list(coordinates), by_window

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each animal, period and `level`, with the columns of ranges.csv."""
        return range_table(self._ranges)

    def at(self, points: pd.DataFrame) -> pd.DataFrame:
        """Where some places lie in the ranges.

        Args:
            points: `id`, and `lon` and `lat` (or `x` and `y`, as the fixes have). With windows, also `time`.
                `id` may be left out where there is only one.

        Returns:
            That table, with `density` per square metre, and `level`: that of the smallest contour which holds
            the place. Both are blank where the animal has no range for that time.

        Example:
            >>> ranges.at(pd.DataFrame({"id": ["seal_1"], "lon": [70.2], "lat": [-49.3]}))
        """
        names = list(dict.fromkeys(each.id for each in self._ranges))
        needed = [*["id"] * (len(names) > 1), *self._coordinates, *["time"] * self._by_window]
        if missing := [name for name in needed if name not in points]:
            raise InputError(f"The table of points needs {', '.join(needed)}, and has no {missing[0]}.")
        ids = points["id"].astype(str).to_numpy() if "id" in points else np.repeat(names, len(points))
        if len(points) and set(names).isdisjoint(ids):
            raise InputError(
                f"No id in the table, such as {ids[0]!r}, has a range. These do: {some_of(names)}."
            )
        places = points[self._coordinates].to_numpy(float).T
        located = np.isfinite(places).all(axis=0)
        if "lat" in self._coordinates and (np.abs(places[1, located]) > 90).any():
            raise InputError("A latitude in the table of points is beyond ±90. Are lon and lat swapped?")
        times = self._times(points)
        densities, levels = np.full((2, len(points)), np.nan)
        for each in self._ranges:
            own = located & (ids == each.id)
            if times is not None:
                own &= (times >= each.ends[0]) & (times < each.ends[1])
            if each.source is not None and own.any():
                density = each.source.density()
                ground = on_ground(places[0, own], places[1, own], "lon" in self._coordinates)
                densities[own] = density.at(density.chart.place(ground), exact=True)
                levels[own] = density.level_of(densities[own])
        return points.assign(density=densities, level=levels)

    def overlap(self) -> pd.DataFrame:
        """How alike each two animals' ranges are, from 0 for separate ones to 1 for equal ones.

        Returns:
            `id`, `other`, `level`, and `overlap`: Bhattacharyya's coefficient within the contours at that
            level. For home ranges its 95% interval is `overlap_low` to `overlap_high`. With windows there
            are rows for each, with its `start` and `end`.

        Example:
            >>> ranges.overlap().query("level == 0.95")
        """
        return overlap_table(self._ranges, self._by_window)

    def plot(self) -> Figure:
        """A matplotlib map of the contours, at the width of a journal's page.

        Example:
            >>> ranges.plot().savefig("ranges.pdf")
        """
        return range_map(self._ranges)

    def to_geodataframe(self) -> Any:
        """`table`, with each contour as a polygon. It needs the `geo` extra.

        Example:
            >>> ranges.to_geodataframe().query("level == 0.5").explore()
        """
        return gis.contour_layer(self._ranges)

    def export(self, path: str | Path) -> None:
        """Write the contours as polygons, or the densities as rasters. It needs the `geo` extra.

        Args:
            path: A name that ends in .gpkg or .geojson for polygons, or in .tif for a GeoTIFF.

        Example:
            >>> ranges.export("ranges.gpkg")
        """
        match (path := Path(path)).suffix.lower():
            case ".gpkg":
                gis.write_layers({"ranges": [self.to_geodataframe()]}, path)
            case ".geojson":
                gis.check_gis(self._coordinates, 0, geojson=True)
                gis.write_features([self.to_geodataframe()], path)
            case ".tif" | ".tiff":
                write_geotiff(self._ranges, path)
            case _:
                raise InputError(
                    f"The name {path.name} shows no format. End it with .gpkg, .geojson or .tif."
                )

    def __repr__(self) -> str:
        return repr(self.table)

    def _repr_html_(self) -> str:
        return self.table.to_html(max_rows=60)

    def _times(self, points: pd.DataFrame) -> Any:
        if not self._by_window:
            return None
        calendar = self._ranges[0].ends.dtype.kind == "M"
        return stamps_of(
            pd.to_datetime(points["time"], utc=True, format="ISO8601") if calendar else points["time"]
        )
