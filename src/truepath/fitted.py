"""The result of fitting a table of animals."""

import zlib
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from truepath.clock import Duration, Stamps, stamps_of
from truepath.errors import InputError
from truepath.reading import read_times
from truepath.tables import assemble
from truepath.tables.positions import draw_columns, position_columns
from truepath.tables.times import check_size, count_times, times_for
from truepath.track_fits.base import Estimate, Intervals, TrackFit


class Outcome(NamedTuple):
    id: str
    status: Literal["ok", "skipped", "failed"]
    message: str
    rows: slice  # of the table of fixes
    fit: TrackFit | None = None


class Fit:
    """Every animal's fit. Each table is keyed by `id`."""

    def __init__(self, fixes: pd.DataFrame, outcomes: Sequence[Outcome]) -> None:
        self.fixes, self.outcomes = fixes, outcomes
        self.tracks: dict[str, TrackFit] = {each.id: each.fit for each in outcomes if each.fit}

    @cached_property
    def parameters(self) -> pd.DataFrame:
        """Estimates with 95% intervals."""
        return self.intervals()

    def intervals(self, method: Intervals = "auto") -> pd.DataFrame:
        """`parameters`, with "wald" or "profile" intervals. "auto" takes Wald's where they can be trusted."""
        rows = [(name, *row) for name, fit in self.tracks.items() for row in fit.estimates(method)]
        return pd.DataFrame(rows, columns=["id", *Estimate._fields])

    @cached_property
    def animals(self) -> pd.DataFrame:
        """A row for each animal, fitted or not, with anything that needs attention in `message`."""
        return pd.DataFrame(
            {
                "id": each.id,
                "status": each.status,
                "message": " ".join(each.fit.notes()) if each.fit else each.message,
                "fixes": len(each.fit.track.time) if each.fit else each.rows.stop - each.rows.start,
            }
            for each in self.outcomes
        )

    @property
    def log_likelihood(self) -> float:
        """Summed over the animals."""
        return sum(fit.log_likelihood for fit in self.tracks.values())

    def predict(self, step: Duration | None = None, at: Any = None) -> pd.DataFrame:
        """Positions with their 95% regions: every `step`, `at` a table's times, or at the fixes' times."""
        return assemble(
            (fit.track.id, position_columns(fit, times)) for fit, times in self._times(step, at, 1)
        )

    def draw(self, count: int, step: Duration | None = None, at: Any = None, seed: int = 0) -> pd.DataFrame:
        """Posterior paths in long form, at the times that `predict` would use."""
        if count < 1:
            raise InputError(f"The number of draws must be 1 or more, not {count}.")
        return assemble(
            (fit.track.id, draw_columns(fit, times, count, generator(seed, fit.track.id)))
            for fit, times in self._times(step, at, count)
        )

    def profile(self, parameter: str, grid: ArrayLike | None = None) -> pd.DataFrame:
        """The profile log-likelihood on a grid, and the exact ends of the 95% interval."""
        parts = []
        for name, fit in self.tracks.items():
            values, heights, low, high = fit.profile(
                parameter, None if grid is None else np.asarray(grid, float)
            )
            columns = {"value": values, "log_likelihood": heights, "drop": fit.log_likelihood - heights}
            parts.append(
                pd.DataFrame({"id": name, "parameter": parameter, **columns, "low": low, "high": high})
            )
        return pd.concat(parts, ignore_index=True)

    def _times(self, step: Duration | None, at: Any, repeats: int) -> Iterator[tuple[TrackFit, Stamps]]:
        fits = self.tracks.values()
        if at is None:
            check_size(repeats * sum(count_times(fit.track, step) for fit in fits))
            return ((fit, times_for(fit.track, step)) for fit in fits)
        if step is not None:
            raise InputError("Give either a step or a table of times, not both.")
        at = read_times(at)
        stamps = stamps_of(at["time"])
        if "id" not in at:
            check_size(repeats * len(stamps) * len(fits))
            return ((fit, stamps) for fit in fits)
        check_size(repeats * len(stamps))
        rows = at.groupby("id").indices
        return ((fit, stamps[rows.get(fit.track.id, [])]) for fit in fits)


def generator(seed: int, animal: str) -> np.random.Generator:
    """Random numbers that depend on the seed and the animal, and not on which others are fitted with it."""
    return np.random.default_rng([seed, zlib.crc32(animal.encode())])
