"""Three made-up seals in the Southern Ocean, as an Argos tag would report them.

Each travels and forages by turns. Its fixes come in bursts, mostly of the poorest classes. Their errors have
heavy tails and long east-west ellipses, and a class B fix largely repeats the one before, as real ones do.
"""

import numpy as np
import pandas as pd

from truepath.arrays import Floats, Points, Polylines
from truepath.earth.bearings import bearing_of, heading
from truepath.earth.frames import WGS84
from truepath.simulation import Trajectory, regular_times, simulate, thin

_HOME = (159.1, -54.9)
_RELEASE = pd.Timestamp("2024-01-15 06:00", tz="UTC")
_DAYS = 30
_BEARINGS = {"seal_1": 115, "seal_2": 170, "seal_3": 235}

# Each class's share of the fixes, its usual semi-axes in metres, and how much of the last fix it repeats.
_CLASSES = pd.DataFrame(
    [
        ("3", 0.04, 400, 60, 0.0),
        ("2", 0.06, 900, 120, 0.0),
        ("1", 0.08, 2500, 200, 0.0),
        ("0", 0.07, 12000, 450, 0.6),
        ("A", 0.23, 2500, 200, 0.15),
        ("B", 0.52, 7000, 700, 0.85),
    ],
    columns=["name", "share", "major", "minor", "copying"],
)


def example_fixes(seed: int = 0) -> pd.DataFrame:
    rng = np.random.default_rng(seed)
    seals = [as_argos(_swim(bearing, rng), rng).assign(id=name) for name, bearing in _BEARINGS.items()]
    return pd.concat(seals, ignore_index=True)[["id", *seals[0].columns[:-1]]]


def _swim(bearing: float, rng: np.random.Generator) -> Trajectory:
    """The true path, in metres and hours, at the times of the fixes."""
    hours = regular_times(0, 24 * _DAYS, 1 / 60)
    foraging = np.searchsorted(rng.gamma(4, 15, 100).cumsum(), hours) % 2 == 1
    # A foraging seal follows the same kind of path, on a slower clock.
    progress = np.where(foraging, 0.15, 1).cumsum() / 60
    wander = simulate("ctcrw", {"beta": 0.12, "sigma": 750}, progress, rng).points
    path = Trajectory(hours, wander + 1800 * progress * heading(bearing))
    return thin(path, rng, duty_cycle={"awake": 4, "asleep": 3}, fixes=15 * _DAYS)


def as_argos(path: Trajectory, rng: np.random.Generator, home: tuple[float, float] = _HOME) -> pd.DataFrame:
    """The fixes that Argos would give of a path, which is in metres from home and hours from release."""
    count = len(path.times)
    kind = _CLASSES.iloc[rng.choice(len(_CLASSES), count, p=_CLASSES["share"])]
    minor, major = np.sort(kind[["major", "minor"]].to_numpy().T * rng.lognormal(0, 0.6, (2, count)), axis=0)
    orientation = rng.normal(90, 20, count) % 180
    # Real errors grow about as the square root of those stated.
    along, across = np.sqrt([major, minor]) * [[14], [25]] * rng.standard_t(4, (2, count))
    axis = heading(orientation)
    fixes = _with_copying(path.points, (along + 1j * across) * axis, axis, kind["copying"].to_numpy())
    seconds = np.rint(path.times * 3600) + rng.integers(60, size=count)
    columns = {
        "class": kind["name"].to_numpy(),
        "semi_major": major.round(),
        "semi_minor": minor.round(),
        "orientation": orientation.round(),
    }
    return on_earth(Trajectory(seconds / 3600, fixes), home).round({"lon": 4, "lat": 4}).assign(**columns)


def on_earth(track: Trajectory, home: tuple[float, float]) -> pd.DataFrame:
    """The `time`, `lon` and `lat` of points in metres from home, and hours from release."""
    lon, lat = (np.full(len(track.times), degrees) for degrees in home)
    lon, lat, _ = WGS84.fwd(lon, lat, bearing_of(np.asarray(track.points, complex)), np.abs(track.points))
    time = _RELEASE + pd.to_timedelta(np.rint(track.times * 3600), unit="s")
    return pd.DataFrame({"time": time, "lon": lon, "lat": lat})


def _with_copying(truth: Polylines, error: Points, axis: Points, copying: Floats) -> Points:
    fixes = np.asarray(truth + error, complex)
    for now in range(1, len(fixes)):
        fixes[now] += copying[now] * ((fixes[now - 1] - truth[now]) / axis[now]).real * axis[now]
    return fixes
