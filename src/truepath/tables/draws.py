"""Posterior paths, a few at a time."""

import zlib
from collections.abc import Iterator

import numpy as np

from truepath.clock import Stamps
from truepath.tables import PART_ROWS, Columns
from truepath.tables.positions import draw_columns, time_to_fix
from truepath.track_fits.base import TrackFit


def draw_parts(fit: TrackFit, stamps: Stamps, count: int, seed: int) -> Iterator[Columns]:
    """`count` paths in long form, in parts that hold whole paths."""
    rng = generator(seed, fit.track.id)
    size = max(PART_ROWS // max(len(stamps), 1), 1)
    to_fix = time_to_fix(fit.track, fit.track.clock.elapsed(stamps))
    for done in range(0, count, size):
        paths = min(size, count - done)
        part = draw_columns(fit, stamps, paths, rng)
        yield part | {"draw": part["draw"] + done, "hours_to_fix": np.tile(to_fix, paths)}


def generator(seed: int, animal: str) -> np.random.Generator:
    """Random numbers that depend on the seed and the animal, and not on which others are fitted with it."""
    return np.random.default_rng([seed, zlib.crc32(animal.encode())])
