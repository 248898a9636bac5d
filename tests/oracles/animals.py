"""Made-up tracks, from a plain recursion and from geodesics."""

import numpy as np
import pandas as pd
from pyproj import Geod

EARTH = Geod(ellps="WGS84")
NOON = pd.Timestamp("2020-03-01 12:00", tz="UTC")


def wander(size=120, seed=0, tau=2.0, persistence=0.8, even=True):
    """Numeric times and a planar track. Even times miss a few steps, so every model can fit them."""
    rng = np.random.default_rng(seed)
    intervals = rng.geometric(0.8, size) if even else rng.integers(1, 8, size)
    velocity, steps = 0j, []
    for shock in rng.standard_normal(2 * intervals.sum()).view(complex):
        velocity = persistence * velocity + shock
        steps.append(velocity)
    points = np.cumsum(steps)[intervals.cumsum() - 1] + tau * rng.standard_normal(2 * size).view(complex)
    return pd.DataFrame({"time": intervals.cumsum().astype(float), "x": points.real, "y": points.imag})


def on_earth(planar, lon=10.0, lat=50.0, metres=300.0):
    """That track around a place on the ellipsoid, with its times as hours."""
    east, north, one = planar["x"].to_numpy() * metres, planar["y"].to_numpy() * metres, np.ones(len(planar))
    lon, lat, _ = EARTH.fwd(lon * one, lat * one, np.degrees(np.arctan2(east, north)), np.hypot(east, north))
    return pd.DataFrame({"time": NOON + pd.to_timedelta(planar["time"], "h"), "lon": lon, "lat": lat})


def apart(first, second):
    """Ground metres between the rows of two tables."""
    return EARTH.inv(*(table[name].to_numpy() for table in (first, second) for name in ("lon", "lat")))[2]
