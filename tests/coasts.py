"""Made-up shores, and animals that keep off them. Lengths are metres, and times are hours."""

from itertools import pairwise

import numpy as np
import pandas as pd
import shapely
from pyproj import Proj

# It is 40 m wide, and its tip is at (0, 1500).
HEADLAND = shapely.box(-20, -20_000, 20, 1500)
_TICKS = 20  # in an hour


def fish(seed, hours=60):
    """Hourly fixes of a fish that rounds the headland in the middle hour, and its true path.

    Its steps are those of a correlated walk. The path is shifted so that it first passes x = 0 just off
    the tip, and is tried again unless it stays clear and its fixes on either side cannot see each other.
    """
    rng = np.random.default_rng(seed)
    while True:
        shocks, velocity = rng.normal(size=(hours * _TICKS + 1, 2)) @ [1, 1j], [0j]
        for shock in shocks[1:]:
            velocity.append(0.9 * velocity[-1] + 20 * shock)
        path, middle = np.cumsum(velocity), hours // 2 * _TICKS + _TICKS // 2
        path += 1500j + rng.uniform(30, 150) * 1j - path[middle]
        before, after = path[middle + np.array([-1, 1]) * _TICKS // 2]
        if (
            before.real * after.real < 0
            and max(before.imag, after.imag) < 1400
            and not crosses(path, HEADLAND)
        ):
            seen = path[::_TICKS] + 5 * rng.normal(size=(hours + 1, 2)) @ [1, 1j]
            return table(seen, 5.0), path


def distance_round(path, resolution):
    """The sum of the shortest ways round the headland between the path's points at this resolution."""
    points, total = path[:: round(resolution * _TICKS)], 0.0
    for start, end in pairwise(points):
        way = [start, end]
        if crosses(np.array(way), HEADLAND):
            way[1:1] = [np.sign(each.real) * 20 + 1500j for each in way]
        total += np.abs(np.diff(way)).sum()
    return total


def wanderer(count, seed=0, step=300.0):
    return table((step * np.random.default_rng(seed).normal(size=(count, 2)) @ [1, 1j]).cumsum(), 10.0)


def table(places, error):
    places = np.asarray(places, complex)
    time = np.arange(len(places), dtype=float)
    return pd.DataFrame(
        {"time": time, "x": places.real, "y": places.imag, "sd_east": error, "sd_north": error}
    )


def crosses(paths, shape):
    """Whether each path, along the last axis, enters the shape."""
    return shapely.intersects(shapely.linestrings(np.stack([paths.real, paths.imag], axis=-1)), shape)


def on_earth(given, lon, lat):
    """A table of fixes or a shape, with its origin moved to this place."""
    back = Proj(proj="aeqd", lon_0=lon, lat_0=lat, ellps="WGS84")
    if isinstance(given, shapely.Geometry):
        import geopandas

        return geopandas.GeoDataFrame(geometry=[given], crs=back.crs)
    east, north = back(given["x"], given["y"], inverse=True)
    time = pd.Timestamp("2024-05-01") + pd.to_timedelta(given["time"], unit="h")
    return given.drop(columns=["x", "y"]).assign(time=time, lon=east, lat=north)
