"""The made-up animals of the manual's worked projects. Paths are in metres from a home, and in hours."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from truepath.arrays import Floats, Points
from truepath.earth.bearings import heading
from truepath.simulation import Trajectory, observe, regular_times, simulate, thin
from truepath.simulation.example import as_argos, example_fixes, on_earth

type Leg = tuple[float, complex]  # hours, and the place reached after them

HAUL_OUT = (10.445, 57.6)  # on the east side of the Skagen spit, in Denmark
FOREST = (13.35, 49.0)  # in Bavaria
COLONY = (-2.556, 56.186)  # the Isle of May, in Scotland

# The ways to the seal's two feeding grounds. The first rounds the tip of the spit.
_WAYS = 1000 * np.array([7 + 6j, 15 + 13j, 13 + 19j, 2 + 19j, -9 + 15j]), 1000 * np.array([8, 19 - 6j])
_SEAL_DAYS, _SEAL_SPEED = 12, 3500
# Each deer's sex, the middle of its range, and its SD about that.
_DEER = {
    "hind_1": ("F", 0, 420),
    "hind_2": ("F", 500 + 300j, 380),
    "hind_3": ("F", 3200 - 900j, 450),
    "stag_1": ("M", -1500 + 1200j, 800),
    "stag_2": ("M", 2600 + 1900j, 900),
    "stag_3": ("M", 800 - 2800j, 750),
}
_DEER_DAYS = 40
_BIRD_BEARINGS = {"bird_1": 60, "bird_2": 85, "bird_3": 105}
_BIRD_DAYS, _BIRD_SPEED = 4, 35_000


def fixes_of(kind: str) -> pd.DataFrame:
    """The fixes of one of `defaults.EXAMPLES`."""
    return {"example": example_fixes, "coastal-seal": coastal_seal, "deer": deer, "seabirds": seabirds}[
        kind
    ]()


def coastal_seal(seed: int = 0) -> pd.DataFrame:
    """One seal with an Argos tag, which hauls out between trips to either side of a spit."""
    rng = np.random.default_rng(seed)
    path = thin(seal_path(rng), rng, fixes=20 * _SEAL_DAYS)
    return _named("seal", as_argos(path, rng, HAUL_OUT))


def seal_path(rng: np.random.Generator) -> Trajectory:
    legs: list[Leg] = []
    for number in range(_SEAL_DAYS):
        legs += [(rng.uniform(10, 16), 0), *_trip(_WAYS[number % 2], _SEAL_SPEED, rng.uniform(14, 24))]
    return _along(legs, _SEAL_DAYS, {"sigma": 700, "tau_position": 3, "tau_velocity": 1}, rng)


def deer(seed: int = 0) -> pd.DataFrame:
    """Three hinds and three stags with GPS collars. Two of the hinds join up halfway through."""
    rng, hours = np.random.default_rng(seed), regular_times(0, 24 * _DEER_DAYS, 4)
    paths = {
        name: middle
        + simulate("ouf", {"sigma": sd, "tau_position": 16, "tau_velocity": 3}, hours, rng).points
        for name, (_, middle, sd) in _DEER.items()
    }
    joined = np.clip((hours - hours[-1] / 2) / 24, 0, 1)
    paths["hind_2"] += joined * (paths["hind_1"] - paths["hind_2"]) * 0.95
    collars = (
        _named(name, _as_gps(Trajectory(hours, path), FOREST, rng)).assign(sex=_DEER[name][0])
        for name, path in paths.items()
    )
    return pd.concat(collars, ignore_index=True)


def seabirds(seed: int = 0) -> pd.DataFrame:
    """Three birds of one colony with GPS loggers, which commute to patches at sea and search there."""
    rng = np.random.default_rng(seed)
    loggers = (
        _named(name, _as_gps(thin(bird_path(bearing, rng), rng, interval=1 / 4), COLONY, rng))
        for name, bearing in _BIRD_BEARINGS.items()
    )
    return pd.concat(loggers, ignore_index=True)


def bird_path(bearing: float, rng: np.random.Generator) -> Trajectory:
    legs: list[Leg] = []
    for _ in range(3 * _BIRD_DAYS):
        patch = rng.uniform(25_000, 55_000) * heading(bearing + rng.normal(0, 12, 1))
        legs += [(rng.uniform(8, 14), 0), *_trip(patch, _BIRD_SPEED, rng.uniform(4, 8))]
    return _along(legs, _BIRD_DAYS, {"sigma": 1200, "tau_position": 0.4, "tau_velocity": 0.1}, rng)


def _trip(way: Points, speed: float, feeding: float) -> Iterator[Leg]:
    """Out along these places, a spell at the last, and home by the same way."""
    places = np.concatenate([[0], way, way[::-1], [0]])
    for step, place in zip(np.abs(np.diff(places)), places[1:], strict=True):
        yield step / speed or feeding, place


def _along(legs: Sequence[Leg], days: int, meander: dict[str, float], rng: np.random.Generator) -> Trajectory:
    """A path that follows the legs. It meanders, except at home."""
    hours = regular_times(0, 24 * days, 1 / 60)
    ends: Floats = np.cumsum([span for span, _ in legs])
    line = np.interp(hours, ends, np.array([place for _, place in legs], complex))
    away = np.minimum(np.abs(line) / (5 * meander["sigma"]), 1)
    return Trajectory(hours, line + away * simulate("ouf", meander, hours, rng).points)


def _as_gps(path: Trajectory, home: tuple[float, float], rng: np.random.Generator) -> pd.DataFrame:
    fixes = observe(thin(path, rng, share=0.95), rng, tau=12)
    return on_earth(fixes, home).round({"lon": 5, "lat": 5}).assign(sensor="gps")


def _named(name: str, fixes: pd.DataFrame) -> pd.DataFrame:
    return fixes.assign(id=name)[["id", *fixes.columns]]
