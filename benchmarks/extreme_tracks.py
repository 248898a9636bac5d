"""Simulated tracks at the edges of what a tag could send. A seed fixes everything about one."""

import numpy as np
import pandas as pd
from pyproj import Geod

from truepath.models import MODELS
from truepath.simulation import simulate

MILLISECOND, TWO_MONTHS, YEAR = 1e-3, 5e6, 3.15e7
METRES_ON_EARTH = 5e6


def extreme_track(seed, even=False, most_fixes=10_000):
    """A table of fixes. With `even`, they keep to a schedule, though some are missed or repeated."""
    rng = np.random.default_rng(seed)
    size = round(_between(rng, 3, most_fixes))
    seconds = _times(rng, size, even)
    step = _between(rng, 0.01, 1e5)
    error = step * _between(rng, 1e-6, 1e3) if rng.random() < 0.9 else 0.0
    noise, stated = _errors(rng, size, error)
    if rng.random() < 0.2:
        wild = rng.random(size) < max(_between(rng, 0.001, 0.2), 1 / size)
        noise += wild * _normal(rng, size) * (step + error) * _between(rng, 10, 1e4)
    points = step * _path(rng, seconds) + noise
    if rng.random() < 0.2:
        points = points.round(rng.integers(0, 3))

    calendar = seconds[-1] < 25 * YEAR and rng.random() < 0.7
    time = (
        pd.Timestamp("2000-01-01", tz="UTC") + pd.to_timedelta(np.rint(seconds * 1e6), "us")
        if calendar
        else seconds
    )
    if calendar and np.abs(points).max() < METRES_ON_EARTH and rng.random() < 0.6:
        home = np.full((size, 2), [rng.uniform(-180, 180), rng.uniform(-90, 90)]).T
        lon, lat, _ = Geod(ellps="WGS84").fwd(*home, np.degrees(np.angle(points)), np.abs(points))
        return pd.DataFrame({"time": time, "lon": lon, "lat": lat, **stated})
    # Small x and y beside dates or Argos classes could be degrees, so those lie far from the origin.
    points += (5e5 + 7e6j) * (calendar or bool(stated) or rng.random() < 0.5)
    axes = {"x": points.real} | ({"y": points.imag} if stated or calendar or rng.random() < 0.7 else {})
    return pd.DataFrame({"time": time, **axes, **stated})


def _between(rng, low, high, size=None):
    return np.exp(rng.uniform(np.log(low), np.log(high), size))


def _normal(rng, size):
    return rng.standard_normal(2 * size).view(complex)


def _times(rng, size, even):
    usual, count = _between(rng, MILLISECOND, TWO_MONTHS), size - 1
    schedules = [
        np.full(count, usual),
        usual * rng.geometric(0.7, count) * np.where(rng.random(count) < 0.02, 500, 1),
        usual * rng.exponential(size=count) + MILLISECOND,
        _between(rng, MILLISECOND, TWO_MONTHS, count),
        np.where(np.arange(1, size) % rng.integers(2, 20), _between(rng, MILLISECOND, usual), usual),
    ]
    intervals = schedules[rng.integers(2 if even else len(schedules))]
    if size > 5 and rng.random() < 0.2:
        intervals[:-2] *= rng.random(count - 2) > 0.1
    return np.append(0.0, intervals.cumsum())


def _path(rng, seconds):
    """A path from any model, a straight line or one spot, with steps of about 1."""
    name = rng.choice([*MODELS, "straight", "still"], p=[*[0.9 / len(MODELS)] * len(MODELS), 0.05, 0.05])
    steps = seconds / (seconds[-1] / len(seconds))
    if name not in MODELS:
        return steps * (name == "straight") * (0.6 + 0.8j)
    shape = {"rate": _between(rng, 1e-3, 1e3), "fraction": 1 - _between(rng, 1e-3, 1), "scale": 1.0}
    parameters = {
        each.name: shape.get(each.kind) or _between(rng, 1e-2, 1e3)
        for each in (MODELS[name].sigma, *MODELS[name].shape_parameters)
    }
    path = simulate(name, parameters, steps, rng).points
    return path / np.abs(np.diff(path)).mean()


def _errors(rng, size, error):
    """Errors of about this size, and the columns in which the fixes state them, rightly or not."""
    noise, sizes = _normal(rng, size), _between(rng, 0.3, 3, size)
    kind = rng.choice(["silent", "hdop", "own", "ellipse", "mixed"], p=[0.5, 0.1, 0.1, 0.2, 0.1])
    claimed = (error or 1.0) * sizes * (_between(rng, 0.01, 100) if rng.random() < 0.3 else 1.0)
    if kind == "silent":
        return error * noise, {}
    if kind == "hdop":
        return error * sizes * noise, {"sensor": "gps", "hdop": sizes}
    if kind == "own":
        return error * sizes * noise, {"sd_east": claimed, "sd_north": claimed}
    ratio, bearing = _between(rng, 1, _between(rng, 1, 37_000), size), rng.uniform(0, 180, size)
    argos = rng.random(size) < (0.5 if kind == "mixed" else 1.0)
    tilted = sizes * (ratio * noise.real + 1j * noise.imag) * np.exp(1j * np.radians(90 - bearing))
    ellipse = {"semi_major": 2**0.5 * claimed * ratio, "semi_minor": 2**0.5 * claimed, "orientation": bearing}
    columns = {name: np.where(argos, values, np.nan) for name, values in ellipse.items()}
    return error * np.where(argos, tilted, 0.1 * noise), {
        "sensor": np.where(argos, "argos", "gps"),
        **columns,
    }
