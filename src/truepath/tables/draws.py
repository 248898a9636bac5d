"""Posterior paths, a few at a time."""

import zlib
from collections.abc import Iterator

import numpy as np

from truepath.clock import Stamps
from truepath.tables import PART_ROWS, Columns
from truepath.tables.positions import draw_columns
from truepath.track_fits.base import TrackFit


def draw_parts(fit: TrackFit, stamps: Stamps, count: int, seed: int) -> Iterator[Columns]:
    """`count` paths in long form, in parts that hold whole paths."""
    rng = generator(seed, fit.track.id)
    size = max(PART_ROWS // max(len(stamps), 1), 1)
    for done in range(0, count, size):
        part = draw_columns(fit, stamps, min(size, count - done), rng)
        yield part | {"draw": part["draw"] + done}


def generator(seed: int, animal: str) -> np.random.Generator:
    """Random numbers that depend on the seed and the animal, and not on which others are fitted with it."""
    return np.random.default_rng([seed, zlib.crc32(animal.encode())])
