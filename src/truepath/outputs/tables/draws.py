"""Posterior paths, a few at a time."""

from collections.abc import Iterator

import numpy as np

from truepath.arrays import Columns
from truepath.errors import InputError
from truepath.inference.fits.base import TrackFit
from truepath.limits import MAX_DRAWS
from truepath.outputs.tables import PART_ROWS
from truepath.outputs.tables.positions import draw_columns, time_to_fix
from truepath.tracks.clock import Stamps


def check_draws(count: int) -> None:
    if not 1 <= count <= MAX_DRAWS:
        raise InputError(f"The number of draws must be from 1 to {MAX_DRAWS:,}, not {count:,}.")


def draw_parts(fit: TrackFit, stamps: Stamps, count: int, seed: int) -> Iterator[Columns]:
    """`count` paths in long form, in parts that hold whole paths."""
    rng = fit.track.generator(seed)
    # A path is drawn at the fixes too, however few times are asked for.
    size = max(PART_ROWS // (len(stamps) + len(fit.track.time)), 1)
    to_fix = time_to_fix(fit.track, fit.track.clock.elapsed(stamps))
    for done in range(0, count, size):
        paths = min(size, count - done)
        part = draw_columns(fit, stamps, paths, rng)
        yield part | {"draw": part["draw"] + done, "hours_to_fix": np.tile(to_fix, paths)}
