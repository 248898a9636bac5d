"""The result of fitting a table of animals."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from truepath.clock import Duration, Stamps
from truepath.errors import InputError
from truepath.reading import read_times
from truepath.tables import assemble
from truepath.tables.asked import Asked
from truepath.tables.draws import draw_parts
from truepath.tables.parameters import parameter_table
from truepath.tables.positions import position_columns
from truepath.tables.times import check_size, count_ticks, times_for
from truepath.track_fits.base import Intervals, TrackFit


class Outcome(NamedTuple):
    id: str
    status: Literal["ok", "skipped", "failed"]
    message: str
    rows: slice  # of the table of fixes
    fit: TrackFit | None = None

    def summary(self) -> dict[str, Any]:
        """The animal's row in the table of animals."""
        return {
            "id": self.id,
            "status": self.status,
            "message": " ".join(self.fit.notes()) if self.fit else self.message,
            "fixes": len(self.fit.track.time) if self.fit else self.rows.stop - self.rows.start,
        }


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
        return parameter_table(self.tracks.values(), method)

    @cached_property
    def animals(self) -> pd.DataFrame:
        """A row for each animal, fitted or not, with anything that needs attention in `message`."""
        return pd.DataFrame([each.summary() for each in self.outcomes])

    @property
    def log_likelihood(self) -> float:
        """Summed over the animals."""
        return sum(fit.log_likelihood for fit in self.tracks.values())

    def predict(self, step: Duration | None = None, at: Any = None) -> pd.DataFrame:
        """Positions with their 95% regions: every `step`, `at` a table's times, or at the fixes' times.

        The table `at` comes back in its own order with its other columns, and blanks where it has no answer.
        """
        asked = _asked(at)
        positions = assemble(
            (fit.track.id, position_columns(fit, times)) for fit, times in self._times(step, asked, 1)
        )
        return asked.join(positions) if asked else positions

    def draw(self, count: int, step: Duration | None = None, at: Any = None, seed: int = 0) -> pd.DataFrame:
        """Posterior paths in long form, at the times that `predict` would use."""
        if count < 1:
            raise InputError(f"The number of draws must be 1 or more, not {count}.")
        return assemble(
            (fit.track.id, part)
            for fit, times in self._times(step, _asked(at), count)
            for part in draw_parts(fit, times, count, seed)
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

    def _times(
        self, step: Duration | None, asked: Asked | None, repeats: int
    ) -> list[tuple[TrackFit, Stamps]]:
        fits = list(self.tracks.values())
        if asked is None:
            if step is not None:
                check_size(
                    repeats * sum(count_ticks(fit.track.clock, fit.track.segments, step) for fit in fits)
                )
            pairs = [(fit, times_for(fit.track, step)) for fit in fits]
        elif step is not None:
            raise InputError("Give either a step or a table of times, not both.")
        else:
            asked.check(fits[0].track.stamps, [each.id for each in self.outcomes])
            pairs = [(fit, asked.times(fit.track.id)) for fit in fits]
        check_size(repeats * sum(len(times) for _, times in pairs))
        return pairs


def _asked(at: Any) -> Asked | None:
    return None if at is None else Asked(read_times(at))
