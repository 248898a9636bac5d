"""Small tables of fixes for the tests of whole runs."""

import numpy as np
import pandas as pd

START = pd.Timestamp("2024-03-01", tz="UTC")


def after(hours):
    return START + pd.to_timedelta(np.asarray(hours, float) * 3600, unit="s").round("us")


def gps_track(name="a", hours=None, lon=10.0, lat=60.0, seed=0):
    """A smooth wander of a few kilometres, seen hourly for two days unless `hours` says otherwise."""
    hours = np.arange(48.0) if hours is None else np.asarray(hours, float)
    rng = np.random.default_rng(seed)
    east, north = rng.normal(0, 2e-4, (2, len(hours))).cumsum(axis=1).cumsum(axis=1)
    east, north = np.array([east, north]) + rng.normal(0, 1e-4, (2, len(hours)))
    return pd.DataFrame(
        {"id": name, "time": after(hours), "lon": lon + east, "lat": lat + north, "sensor": "gps"}
    )


def herd(*names, **settings):
    return pd.concat(
        [gps_track(name, seed=seed, **settings) for seed, name in enumerate(names)], ignore_index=True
    )


def double_tagged(name="seal", count=40):
    """One animal's Argos fixes, and the GPS fixes of the same path."""
    rng, hours = np.random.default_rng(1), np.arange(2.0 * count)
    truth = gps_track(name, hours)
    east, north = rng.normal(0, 5e-3, (2, count))
    argos = truth[1::2].assign(lon=lambda own: own["lon"] + east, lat=lambda own: own["lat"] + north)
    return argos.assign(sensor="argos", lc=rng.choice(list("321AB"), count)), truth[::2]


def write_slope(path):
    """A raster of the Earth in Web Mercator, whose value is each cell's northing in kilometres."""
    import rasterio

    northings = np.repeat(np.arange(9995, -10_000, -10, dtype="float32")[:, None], 4, axis=1)
    grid = {"crs": 3857, "transform": rasterio.Affine(1e7, 0, -2e7, 0, -1e4, 1e7), "width": 4, "height": 2000}
    with rasterio.open(path, "w", driver="GTiff", count=1, dtype="float32", **grid) as raster:
        raster.write(northings, 1)


def read_table(path):
    table = pd.read_csv(path, dtype={"id": str})
    return table.assign(time=pd.to_datetime(table["time"])) if "time" in table else table
