"""Tracks for the adaptive model that are small enough for brute force."""

import numpy as np
import pandas as pd

import truepath as tp
from truepath.models.adaptive.model import AdaptiveModel
from truepath.models.adaptive.parameters import Column
from truepath.tracks import animals_of, lay_out

KINDS = ("round", "one axis", "ellipses", "argos")


def track_of(kind, hours, points):
    size, points = len(hours), np.asarray(points, complex)
    time = pd.Timestamp("2020-01-01", tz="UTC") + pd.to_timedelta(hours, unit="h")
    fixes = pd.DataFrame({"time": time, "x": points.real})
    if kind != "one axis":
        fixes["y"] = points.imag
    if kind in ("ellipses", "argos"):
        fixes["sensor"] = "argos" if kind == "argos" else "known"
        fixes["semi_major"] = np.resize([900.0, 2500.0, 600.0, 1500.0], size) / (1 if kind == "argos" else 8)
        fixes["semi_minor"] = np.resize([200.0, 300.0, 60.0], size) / (1 if kind == "argos" else 4)
        fixes["orientation"] = np.resize([20.0, 100.0, 65.0, 150.0, 85.0], size)
    if kind == "gps":
        fixes["sensor"] = "gps"
    if kind == "argos":
        fixes["class"] = np.resize(["1", "B", "A"], size)
    (animal,) = animals_of(tp.read(fixes))
    return lay_out(animal)


def model_for(track):
    """Whose prior's mean suits these jagged tracks, since the filter is exact only within ten SDs."""
    model = AdaptiveModel.of(track)
    model.prior.mean[Column.DIRECTED] = 0.0
    return model


def model_of(kind, hours, points):
    return model_for(track_of(kind, hours, points))


def wandering(kind, size, seed=0, hours=1.0):
    """With uneven intervals, some long enough to be divided."""
    rng = np.random.default_rng(seed)
    steps = 800 * rng.standard_normal((size, 2)).view(complex)[:, 0]
    return track_of(kind, hours * (0.2 + rng.exponential(size=size) ** 1.5).cumsum().round(2), steps.cumsum())


def tables(model):
    """The kernels' inputs at the prior's mean, and the spans in usual intervals."""
    (law,) = model.laws(model.prior.mean[None])
    return model.observations, law, np.diff(model.knots.time) / model.interval
