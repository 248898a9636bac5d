"""Made-up animals that keep to a range."""

import numpy as np
import pandas as pd
from oracles.animals import on_earth

import truepath as tp


def resident(hours, seed=0, sigma=1000.0, tau=24.0):
    """An OU path, from its own recursion, as complex metres."""
    rng, path = np.random.default_rng(seed), [0j]
    for kept in np.exp(-np.diff(hours, prepend=-np.inf) / tau):
        path.append(kept * path[-1] + sigma * np.sqrt(1 - kept**2) * complex(*rng.standard_normal(2)))
    return np.array(path[1:])


def fixes_of(hours, points, name="a", lon=10.0, lat=50.0):
    planar = pd.DataFrame({"time": hours, "x": points.real, "y": points.imag})
    return on_earth(planar, lon, lat, metres=1.0).assign(id=name, sensor="gps")


def fitted(*tables, model="brownian"):
    """A quick model serves, as draws at the times of GPS fixes hardly depend on it."""
    return tp.fit(
        pd.concat(tables, ignore_index=True),
        model,
        **({} if model == "adaptive" else {"fixed": {"tau": 5.0}}),
    )


def gaussian_area(level, sigma=1000.0):
    return -2 * np.pi * sigma**2 * np.log(1 - level)
