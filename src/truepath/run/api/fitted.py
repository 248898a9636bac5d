"""The result of fitting a table of animals."""

import warnings
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from truepath.analysis.checks import check_columns, residual_columns
from truepath.analysis.metrics.movement import Movement, measure
from truepath.analysis.metrics.resolution import Scales
from truepath.analysis.times import check_size, count_ticks, times_for
from truepath.arrays import Columns
from truepath.defaults import Intervals
from truepath.errors import NO_PROFILE, STEP_AND_TIMES, InputError
from truepath.inference.fits.base import TrackFit
from truepath.inference.fits.gaussian import MaximumFit
from truepath.outputs.asked import Asked
from truepath.outputs.gis import geodataframe, write_positions
from truepath.outputs.movehmm import Layout
from truepath.outputs.plot_data import Sketch
from truepath.outputs.tables import (
    assemble,
    check_draws,
    draw_parts,
    parameter_table,
    position_columns,
    profile_table,
)
from truepath.run.api.outcome import Outcome
from truepath.tracks import animals_of
from truepath.tracks.clock import Duration, Stamps

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from truepath.run.api.summary import Summary


class Fit:
    """Every animal's fit. Each table is keyed by `id`."""

    is_bayesian = False

    def __init__(self, fixes: pd.DataFrame, outcomes: Sequence[Outcome], gap: Duration | None = None) -> None:
        self.fixes, self.outcomes, self.gap = fixes, outcomes, gap
        self.tracks: dict[str, TrackFit] = {each.id: each.fit for each in outcomes if each.fit}
        self._movements: dict[str, Movement] = {}

    @cached_property
    def parameters(self) -> pd.DataFrame:
        """Estimates with 95% intervals."""
        return self.intervals()

    def intervals(self, method: Intervals = "auto") -> pd.DataFrame:
        """`parameters`, with "wald" or "profile" intervals. "auto" takes Wald's where they can be trusted."""
        if method not in get_args(Intervals):
            raise InputError(
                f"There are no {method!r} intervals. Choose from {', '.join(get_args(Intervals))}."
            )
        if method == "profile" and not all(isinstance(fit, MaximumFit) for fit in self.tracks.values()):
            raise InputError(NO_PROFILE)
        return parameter_table(self.tracks.values(), method)

    @cached_property
    def animals(self) -> pd.DataFrame:
        """A row for each animal, fitted or not: its metrics, and what needs attention in `message`."""
        rows = [each.summary(self.movement(each.id) if each.fit else None) for each in self.outcomes]
        return pd.DataFrame(rows)

    @property
    def log_likelihood(self) -> float:
        """Summed over the animals."""
        return sum(fit.log_likelihood for fit in self.tracks.values())

    def predict(
        self,
        step: Duration | None = None,
        at: Any = None,
        *,
        speed: bool = False,
        resolution: Duration | None = None,
        seed: int = 0,
    ) -> pd.DataFrame:
        """Positions with their 95% regions: every `step`, `at` a table's times, or at the fixes' times.

        The table `at` comes back in its own order with its other columns, and blanks where it has no answer.
        `speed` adds speed and persistence, at the `resolution` of the metrics.
        """
        asked = self._asked(at)
        scales = self._scales(resolution) if speed or resolution is not None else None

        def columns(fit: TrackFit, times: Stamps) -> Columns:
            along = self._measure(fit, scales, seed).along.at(fit.track, times) if scales else {}
            return position_columns(fit, times) | along

        pairs = self._times(step, asked, 1)
        positions = assemble((fit.track.id, columns(fit, times)) for fit, times in pairs)
        return asked.join(positions) if asked else positions

    def draw(self, count: int, step: Duration | None = None, at: Any = None, seed: int = 0) -> pd.DataFrame:
        """Posterior paths in long form, at the times that `predict` would use."""
        check_draws(count)
        return assemble(
            (fit.track.id, part)
            for fit, times in self._times(step, self._asked(at), count)
            for part in draw_parts(fit, times, count, seed)
        )

    def metrics(
        self,
        window: Duration | None = None,
        *,
        resolution: Duration | None = None,
        draws: int | None = None,
        seed: int = 0,
    ) -> pd.DataFrame:
        """Distance, speed, displacement, steps and turning, for each animal or each `window`, such as "1d".

        Paths are measured in steps of `resolution`, by default the usual interval between fixes.
        """
        scales = self._scales(resolution, window)
        found = ((name, self._measure(fit, scales, seed, draws)) for name, fit in self.tracks.items())
        return assemble((name, each.windows or each.whole) for name, each in found)

    def residuals(self) -> pd.DataFrame:
        """Each fix against its forecast from those before it: standard normal if the model is right."""
        return assemble((name, residual_columns(fit)) for name, fit in self.tracks.items())

    def checks(self, seed: int = 0) -> pd.DataFrame:
        """Residual quantiles and autocorrelation, steps and turns, beside what a right model would give."""
        return assemble((name, check_columns(fit, seed)) for name, fit in self.tracks.items())

    def plot_checks(self, animal: str | None = None, seed: int = 0) -> "Figure":
        """The `checks` of one animal, by default the first."""
        from truepath.outputs.figures.checks import checks

        fit = self._fit_of(animal)
        return checks(assemble([(fit.track.id, check_columns(fit, seed))]))

    def plot(self, animal: str | None = None) -> "Figure":
        """A map of every animal, or one animal's page. Save either with `.savefig("name.pdf")`."""
        from truepath.outputs.figures.animal import one_animal
        from truepath.outputs.figures.maps import all_animals

        if animal is None:
            return all_animals([Sketch.of(fit) for fit in self.tracks.values()])
        fit = self._fit_of(animal)
        return one_animal(Sketch.of(fit, self.movement(fit.track.id).along))

    def report(self, path: str | Path, tiles: str | None = None) -> None:
        """Write one web page on every animal. It uses no network, unless given the address of map `tiles`."""
        from truepath.run.api.report import report_fit

        report_fit(self, Path(path), tiles)

    def profile(self, parameter: str, grid: ArrayLike | None = None) -> pd.DataFrame:
        """The profile log-likelihood on a grid, and the exact ends of the 95% interval."""
        values = None if grid is None else np.asarray(grid, float)
        parts = [profile_table(fit, parameter, values) for fit in self.tracks.values()]
        return pd.concat(parts, ignore_index=True)

    def to_geodataframe(self, step: Duration | None = None, at: Any = None, layer: str = "points") -> Any:
        """`predict` as "points", which movingpandas accepts, or as "lines" or 95% "ellipses"."""
        return geodataframe(self.predict(step, at), layer)

    def to_movehmm(
        self, count: int, step: Duration, seed: int = 0, blank_beyond: Duration | None = None
    ) -> pd.DataFrame:
        """`draw` as moveHMM and momentuHMM want it. By default it is blank over two steps from a fix."""
        return Layout.of(self.fixes, step, blank_beyond).table(self.draw(count, step, seed=seed))

    def export(
        self, path: str | Path, step: Duration | None = None, at: Any = None, layer: str | None = None
    ) -> None:
        """Write `predict` as .parquet, .gpkg (by default every layer) or .geojson (by default points)."""
        write_positions(self.predict(step, at), Path(path), layer)

    def __repr__(self) -> str:
        return self._summary.text()

    def _repr_html_(self) -> str:
        return self._summary.html()

    @cached_property
    def _summary(self) -> "Summary":
        from truepath.run.api.summary import Summary

        return Summary(self)

    def _fit_of(self, animal: str | None) -> TrackFit:
        name = next(iter(self.tracks)) if animal is None else str(animal)
        if name not in self.tracks:
            raise InputError(f"No fitted animal has the id {name!r}. `fit.animals` lists them.")
        return self.tracks[name]

    @cached_property
    def scales(self) -> Scales:
        """The default resolution of the metrics."""
        return self._scales()

    def movement(self, animal: str) -> Movement:
        """Measured once with the default settings, for the tables, figures and report to share."""
        if animal not in self._movements:
            self._movements[animal] = measure(self.tracks[animal], self.scales)
        return self._movements[animal]

    def _measure(self, fit: TrackFit, scales: Scales, seed: int, draws: int | None = None) -> Movement:
        """For a table that has no column of messages in which to explain its blanks."""
        usual = (scales, seed, draws) == (self.scales, 0, None)
        movement = self.movement(fit.track.id) if usual else measure(fit, scales, seed, draws)
        if np.isnan(movement.whole["speed"]).any():
            warnings.warn(f"{fit.track.id}: {movement.note}", stacklevel=2)
        return movement

    def _scales(self, resolution: Duration | None = None, window: Duration | None = None) -> Scales:
        return Scales.of(list(animals_of(self.fixes)), resolution, window, self.gap)

    def _times(
        self, step: Duration | None, asked: Asked | None, repeats: int
    ) -> list[tuple[TrackFit, Stamps]]:
        fits = list(self.tracks.values())
        if asked is None:
            if step is not None:
                ticks = sum(count_ticks(fit.track.clock, fit.track.segments, step) for fit in fits)
                check_size(repeats * ticks)
            pairs = [(fit, times_for(fit.track, step)) for fit in fits]
        elif step is not None:
            raise InputError(STEP_AND_TIMES)
        else:
            pairs = [(fit, asked.times(fit.track.id)) for fit in fits]
        check_size(repeats * sum(len(times) for _, times in pairs))
        return pairs

    def _asked(self, at: Any) -> Asked | None:
        stamps = next(iter(self.tracks.values())).track.stamps
        return None if at is None else Asked.read(at, stamps, [each.id for each in self.outcomes])
