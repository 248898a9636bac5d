"""The adaptive model on one track, by the fast method."""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from truepath.arrays import Floats, Points
from truepath.defaults import ADAPTIVE, Intervals
from truepath.inference.fits.base import INSEPARABLE, LOOSE, Estimate, Located, TrackFit, unit_of
from truepath.inference.state_space import Forecasts
from truepath.kalman.lanes import WIDTH
from truepath.models.adaptive import constants
from truepath.models.adaptive.estimation import estimate, plausible_values
from truepath.models.adaptive.model import AdaptiveModel
from truepath.models.adaptive.parameters import Column
from truepath.models.adaptive.posterior import Posterior
from truepath.models.adaptive.readable import readable
from truepath.models.adaptive.simulation import simulate_fixes
from truepath.tracks import Track
from truepath.tracks.measurements import rows_among
from truepath.tracks.paths import Paths
from truepath.tracks.sensors.argos import ArgosSettings

_LITTLE_COPYING = 0.75
# Even the widest part of the error has more weight than this.
_WILD_WEIGHT = 0.01
_FEW_OUTLIERS, _FEW_OUTLIERS_SHARE = 2, 0.02
_DRAWS_FOR_INTERVALS = 400


class AdaptiveFit(TrackFit):
    model_name, draws_a_pass = ADAPTIVE, WIDTH

    def __init__(self, track: Track, argos: ArgosSettings | None = None) -> None:
        self.track, self.model = track, AdaptiveModel.of(track, argos)
        self.estimated = estimate(self.model)
        self.values = self.estimated.values
        rows = plausible_values(self.model, self.estimated, constants.HISTORIES)
        # The same fixes always give the same positions, whatever the seed and the animal's id.
        self.posterior = Posterior.given(self.model, rows, np.random.default_rng(0))

    @cached_property
    def log_likelihood(self) -> float:  # type: ignore[override]
        return float(np.nansum(self.forecasts().log_density))

    @property
    def free_parameters(self) -> int:
        return len(self.model.prior.free)

    def estimates(self, intervals: Intervals = "auto") -> list[Estimate]:
        return self._estimates

    @cached_property
    def _estimates(self) -> list[Estimate]:
        plausible = self.estimated.at(self.estimated.even_normals(_DRAWS_FOR_INTERVALS))
        found = readable(self.model, np.vstack([self.values, plausible]))
        rows = []
        for parameter, values in found.items():
            best, (low, high) = values[0], np.quantile(values[1:], [0.025, 0.975])
            unit, error = unit_of(parameter, self.track), values[1:].std()
            rows.append(Estimate(parameter.name, best, min(low, best), max(high, best), unit, error))
        return rows

    def locate(self, time: Floats) -> Located:
        # The tables ask for the fixes' own times more than once.
        if 2 * len(time) <= len(self.model) or (rows := rows_among(self.track.time, time)) is None:
            return Located(*self.posterior.locate(time))
        return self._at_fixes.take(rows)

    @cached_property
    def _at_fixes(self) -> Located:
        return Located(*self.posterior.locate(self.track.time))

    def draw(self, time: Floats, count: int, rng: np.random.Generator) -> Points:
        return self.posterior.draw(time, count, rng)[0]

    def paths(self, time: Floats, count: int, rng: np.random.Generator) -> Paths:
        points, histories = self.posterior.draw(time, count, rng)
        return Paths(self.track, time, points, self.posterior.speeds(time, histories))

    def forecasts(self) -> Forecasts:
        densities = self.model.log_densities(self.values[None])[0]
        densities[0] = np.nan
        return Forecasts(self.residuals(), densities - self.track.axes / 2 * math.log(2 * math.pi))

    def residuals(self) -> Points:
        return np.append(np.nan, self.posterior.residuals()[1:])

    def replicates(self, rng: np.random.Generator) -> Iterator[Points]:
        return (fixes for _, fixes in simulate_fixes(self.model, self.values, rng))

    def weights(self) -> Floats:
        return self._weights

    @cached_property
    def _weights(self) -> Floats:
        return self.posterior.weights()

    def leaps(self) -> list[float]:
        return list(self.track.time[self.model.outline.leaps > 0])

    def notes(self) -> list[str]:
        found, notes = {each.parameter: each for each in self.estimates()}, []
        if "tau" in found and self.model.tau_is_length:
            tau, step = found["tau"], found["sigma_fast"].estimate * math.sqrt(self.model.interval)
            notes += [INSEPARABLE] if tau.high > LOOSE * tau.low and 2 * tau.high > step else []
        scaled = self.model.errors.stated.scaled
        wild = np.count_nonzero(self.weights()[scaled] < _WILD_WEIGHT) if scaled.any() else 0
        if wild > max(_FEW_OUTLIERS, _FEW_OUTLIERS_SHARE * len(self.model)):
            notes.append(
                f"{wild:,} fixes were taken for outliers. If they are trips, the distance is too short."
            )
        if (
            "copying" in found
            and found["copying"].estimate < _LITTLE_COPYING
            and Column.COPYING in self.model.prior.free
        ):
            notes.append("Its Argos fixes copy one another less than usual, as least-squares fixes do.")
        return notes
