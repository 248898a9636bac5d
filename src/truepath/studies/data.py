"""One replicate's true path, and the fixes that its tag would give."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from truepath.simulation import Trajectory, observe, regular_times, simulate, thin
from truepath.tracks import UNNAMED, Animal, lay_out
from truepath.tracks.quality import Quality
from truepath.tracks.sensors.stated import stated_errors

STREAMS = ("simulate", "thin", "observe", "metrics")


def stream(seed: int, stage: str) -> np.random.Generator:
    """Each stage has its own numbers, so cells that differ in a later stage still see the same animals."""
    return np.random.default_rng([seed, STREAMS.index(stage)])


def generate(settings: Mapping[str, Any], seed: int) -> tuple[Trajectory, Animal]:
    """The truth, and its fixes."""
    movement = dict(settings["simulate"])
    times = regular_times(**movement.pop("times"))
    truth = simulate(times=times, stream=stream(seed, "simulate"), **movement)
    visited = thin(truth, stream(seed, "thin"), **settings.get("thin", {}))
    error, noise = settings["observe"], stream(seed, "observe")
    if "tau" in error:
        return truth, _animal(observe(visited, noise, error["tau"]))
    quality = _draw_quality(len(visited.times), noise, **error)
    stated = stated_errors(lay_out(_animal(visited, quality))).measurements
    # Classes and HDOP state errors along east and north.
    sds = np.array([stated.major, stated.minor])[: truth.axes]
    return truth, _animal(observe(visited, noise, sds), quality)


def _draw_quality(size: int, rng: np.random.Generator, **mix: Mapping[str, float]) -> Quality:
    """An Argos class or a GPS HDOP for each fix, in proportion to the shares in the mix."""
    argos, gps = (dict(sorted(mix.get(sensor, {}).items())) for sensor in ("argos", "gps"))
    kinds = [{"sensor": "argos", "class": name} for name in argos]
    quality = Quality.of(pd.DataFrame([*kinds, *({"sensor": "gps", "hdop": float(hdop)} for hdop in gps)]))
    assert quality is not None
    shares = np.array([*argos.values(), *gps.values()])
    return quality.take(rng.choice(len(shares), size, p=shares / shares.sum()))


def _animal(fixes: Trajectory, quality: Quality | None = None) -> Animal:
    return Animal(UNNAMED, slice(len(fixes.times)), fixes.times, fixes.coordinates(), quality)
