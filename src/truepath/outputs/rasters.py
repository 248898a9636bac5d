"""Densities as one GeoTIFF, with a page for each range. It needs the `geo` extra.

Animals may live far apart, so each page has a grid and an equal-area map of its own.
"""

import errno
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from pyproj import Proj
lazy import rasterio
lazy from rasterio.transform import Affine

from truepath.analysis.ranges.density import Density, on_ground
from truepath.analysis.ranges.estimate import Range
from truepath.arrays import Floats
from truepath.errors import InputError
from truepath.limits import MAX_RASTERS
from truepath.outputs.files import atomic_write

_PIXELS = 400  # along the longer side
_HELD = 0.998  # of the probability
# Where a pixel would hold more than this probability, the density may vary too fast for it to be sampled.
_PEAK = 1e-3


def check_rasters(count: float = 0) -> None:
    if not find_spec("rasterio"):
        raise InputError('GeoTIFF needs the geo extra. In truepath\'s folder, run: pip install ".[geo]"')
    if count > MAX_RASTERS:
        raise InputError(
            f"That would make {count:,} rasters, and the limit is {MAX_RASTERS:,}. Use a longer window."
        )


def write_geotiff(ranges: Sequence[Range], path: Path) -> None:
    check_rasters(len(ranges))
    if not (pages := [(each, each.source) for each in ranges if each.source is not None]):
        raise InputError("No animal has a range, so there is no density to write.")
    with atomic_write(path) as scratch, rasterio.Env(GDAL_PAM_ENABLED="NO"):
        try:
            for number, (each, source) in enumerate(pages):
                values, grid = _raster(source.density())
                options = {
                    "compress": "deflate",
                    "predictor": 3,
                    **({"APPEND_SUBDATASET": "YES"} if number else {}),
                }
                start, end = map(str, each.ends.astype("M8[s]") if each.ends.dtype.kind == "M" else each.ends)
                title = f"{each.id}: {each.kind}, {start} to {end}"
                with rasterio.open(
                    scratch, "w", "GTiff", count=1, dtype="float32", **grid, **options
                ) as page:
                    page.set_band_description(1, title)
                    page.update_tags(
                        id=each.id, kind=each.kind, start=start, end=end, TIFFTAG_IMAGEDESCRIPTION=title
                    )
                    page.write(values.astype(np.float32), 1)
            # GDAL may say nothing if the disk fills as it closes the file.
            with rasterio.open(f"GTIFF_DIR:{len(pages)}:{scratch}") as page:
                page.read()
        except rasterio.errors.RasterioError as error:
            raise OSError(
                errno.EIO, f"GDAL failed, as it does on a full disk ({error})", str(path)
            ) from error


def _raster(density: Density) -> tuple[Floats, dict[str, Any]]:
    """Each pixel's mean density, from the north-west corner, and the keywords that place the pixels."""
    chart, crs = density.chart, None
    if chart.earth:
        (lon,), (lat,) = chart.coordinates(np.zeros(1, complex))
        crs = f"+proj=laea +lon_0={lon:.4f} +lat_0={lat:.4f} +datum=WGS84 +units=m"
    project: Any = Proj(crs) if crs else lambda x, y, inverse=False: (x, y)
    held = density.values >= density.threshold(_HELD)
    x, y = project(*chart.coordinates(density.nodes[held]))
    size = max(np.ptp(x), np.ptp(y)) / (_PIXELS - 2)
    columns, rows = (np.arange(each.min() - size, each.max() + 2 * size, size) for each in (x, y))

    east, north = project(*np.meshgrid(columns[1:] - size / 2, rows[1:] - size / 2), inverse=True)
    values, on_map = np.zeros(east.shape), np.isfinite(east)
    values[on_map] = density.at(chart.place(on_ground(east[on_map], north[on_map], bool(crs))))
    # A den may be smaller than a pixel. So what rises above a cap is summed into its pixel, not sampled.
    cap = _PEAK / size**2
    excess = density.masses[held] * np.maximum(1 - cap / density.values[held], 0)
    values = np.minimum(values, cap) + np.histogram2d(y, x, (rows, columns), weights=excess)[0] / size**2
    transform = Affine(size, 0, columns[0], 0, -size, rows[-1])
    return values[::-1], {"crs": crs, "transform": transform, "height": len(values), "width": values.shape[1]}
