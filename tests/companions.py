"""Pairs of animals that follow none of truepath's models, with their true paths."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from made_up import after
from scipy.ndimage import gaussian_filter1d

FINE = 12  # points of the true path in an hour


class Pair(NamedTuple):
    fixes: pd.DataFrame
    separation: np.ndarray  # in metres, at every point of the true paths

    def share(self, distance):
        return np.mean(self.separation <= distance)

    def bouts(self, distance):
        return np.count_nonzero(np.diff(1 * (self.separation[::FINE] <= distance), prepend=0) > 0)


def walk(rng, size):
    """Runs with heavy-tailed turns, between rests."""
    spell = np.searchsorted(rng.gamma(3, 2 * FINE, size).cumsum(), np.arange(size))
    speed = np.where(spell % 3 == 0, 5, rng.gamma(4, 120, size)[spell]) / FINE
    return np.cumsum(speed * np.exp(1j * (0.08 * rng.standard_cauchy(size)).cumsum()))


def wobble(rng, size, hours):
    """Smooth, with an SD of 1 on each axis."""
    noise = gaussian_filter1d(rng.normal(size=(2, size)), hours * FINE, mode="wrap")
    return (noise[0] + 1j * noise[1]) / noise.std()


def pair(kind, seed, hours=400, missing=1 / 3, stagger=0.0, error=10.0):
    """Hourly GPS fixes, of which runs are missing. The second animal's come `stagger` hours late."""
    rng, size = np.random.default_rng(seed), hours * FINE + 1
    one = walk(rng, size)
    if kind == "companions":
        other = one + 110 * wobble(rng, size, 2)
    elif kind == "follower":
        other = np.append(np.full(4, one[0]), one[:-4]) + 50 * wobble(rng, size, 1)
    elif kind == "abreast":
        other = one + 300 + 30 * wobble(rng, size, 3)
    elif kind == "fission":
        other = one + 70 * wobble(rng, size, 1.5)
        ends = np.cumsum(rng.gamma(3, 10 * FINE, size)).astype(int)
        for start, end in zip(ends[ends < size][::2], ends[1::2], strict=False):
            away = walk(rng, end - start)
            other[start:end] += (away - np.linspace(0, away[-1], end - start))[: size - start]
    elif kind == "strangers":
        one, other = (400 * wobble(rng, size, 1.5) for _ in range(2))
    tables = []
    for name, path, late in (("a", one, 0), ("b", other, round(stagger * FINE))):
        rows = np.arange(late, size, FINE)
        lost = (rng.random(len(rows)) < missing)[
            np.cumsum(rng.random(len(rows)) < 0.5).clip(max=len(rows) - 1)
        ]
        lost[[0, -1]] = False
        seen = path[rows[~lost]] + rng.normal(0, error, ((~lost).sum(), 2)) @ [1, 1j]
        # Degrees at the equator.
        places = {"lon": 30 + seen.real / 111_319.5, "lat": seen.imag / 110_574.3}
        tables.append(
            pd.DataFrame({"id": name, "time": after(rows[~lost] / FINE), **places, "sensor": "gps"})
        )
    return Pair(pd.concat(tables, ignore_index=True), np.abs(one - other))
