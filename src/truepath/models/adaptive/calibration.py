"""The Argos coefficients, from animals that carried GPS as well.

Each animal's Argos and GPS fixes go into one adaptive model, in which GPS anchors the path. The animals'
own parameters and the shared coefficients are then improved in turn. The coefficients for fixes with a
class alone come from the same tracks with their ellipses hidden. Every animal counts alike.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from truepath.arrays import Floats
from truepath.models.adaptive.estimation import FINE_GAIN, ascend, estimate, sample_of
from truepath.models.adaptive.model import AdaptiveModel
from truepath.models.adaptive.parameters import Prior
from truepath.tracks import Track
from truepath.tracks.quality import NO_CLASS, Sensor
from truepath.tracks.sensors import argos

_ROUNDS, _ITERATIONS = 3, 3
_MOST_FIXES = 2000
# How far the coefficients may be expected to lie from the shipped ones, or from a rough guess.
_SD_FROM_SHIPPED, _SD_FROM_GUESS = 0.3, 1.0
_GUESS = {
    "constant": (-3.0, -4.0, -1.0, -1.5),
    "class_b": (5.0, 5.0, -1.5, -1.0),
    "major": (0.0, 0.0, 0.5, 0.0),
    "minor": (0.0, 1.0, 0.0, 0.5),
    "copying_major": (1.0, -1.0, -2.0, 3.0),
    "copying_minor": (1.0, -2.0, -2.0, 0.0),
    "width": (0.0, 0.7, 1.4, 2.0),
    "width_class_b": (0.0, 1.0, 1.0, 1.0),
    "share": (0.0, 0.0, -0.5, -2.0),
}


def calibrate_on(
    tracks: Sequence[Track], from_scratch: bool, tell: Callable[[str], None] = lambda _: None
) -> Floats:
    guess = np.array([_GUESS.get(term, [0.0] * argos.PARTS) for _, term in argos.ROWS])
    start, sd = (guess, _SD_FROM_GUESS) if from_scratch else (argos.shipped_table(), _SD_FROM_SHIPPED)
    drawn = [
        track for track in tracks if track.quality is not None and track.quality.has_ellipse.mean() > 0.2
    ]
    graded = [
        _without_ellipses(t) for t in tracks if t.quality is not None and (t.quality.grade != NO_CLASS).any()
    ]
    table = start
    for kind, chosen in (("ellipse", drawn), ("class", graded)):
        free = np.repeat([section.startswith(kind) for section, _ in argos.ROWS], argos.PARTS)
        prior = Prior(start.ravel(), sd * free)
        for turn in range(_ROUNDS if chosen else 0):
            table, height = _improve(chosen, table, prior)
            tell(f"Fixes with {kind} errors, round {turn + 1} of {_ROUNDS}: fit {height:.4f}")
    return table


def _improve(tracks: Sequence[Track], table: Floats, prior: Prior) -> tuple[Floats, float]:
    whole = (AdaptiveModel.of(track, argos.ArgosSettings(table, copying=0.99)) for track in tracks)
    models = [sample_of(model, _MOST_FIXES) for model in whole]
    values = [estimate(model).values for model in models]
    usual = np.median([len(model) for model in models])

    def log_densities(rows: Floats) -> Floats:
        tables = rows.reshape(-1, *table.shape)
        return np.hstack(
            [
                model.log_densities(np.tile(own, (len(rows), 1)), tables) * min(usual / len(model), 2)
                for model, own in zip(models, values, strict=True)
            ]
        )

    found = ascend(log_densities, prior, table.ravel(), _ITERATIONS, enough=FINE_GAIN).values
    return found.reshape(table.shape), float(log_densities(found[None]).mean())


def _without_ellipses(track: Track) -> Track:
    assert track.quality is not None
    hidden = np.where(track.quality.sensor == Sensor.ARGOS, np.nan, track.quality.semi_major)
    return replace(track, quality=track.quality._replace(semi_major=hidden))
