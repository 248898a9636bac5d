"""The adaptive model on one track, by the fast method."""

import math
from functools import cached_property

import numpy as np

from truepath.adaptive.ensemble import Ensemble
from truepath.adaptive.estimation import estimate
from truepath.adaptive.histories import Effort
from truepath.adaptive.model import AdaptiveModel
from truepath.adaptive.parameters import Column
from truepath.adaptive.readable import readable
from truepath.adaptive.simulation import simulate_fixes
from truepath.arrays import Floats, Points
from truepath.inference.state_space import Forecasts
from truepath.track import Track
from truepath.track_fits.base import Estimate, Intervals, Located, TrackFit, unit_of

NAME = "adaptive"

_CHAINS, _EFFORT = 6, Effort(burn_in=3, kept=4, spacing=2)
SPREAD=1.
_DRAWS_FOR_INTERVALS = 200
_DISTRUSTED = 0.05


class AdaptiveFit(TrackFit):
    """`table` replaces the Argos coefficients, and `copying` the share of Argos fixes that follow them."""

    model_name = NAME

    def __init__(self, track: Track, table: Floats | None = None, copying: float | None = None) -> None:
        self.track, self.model = track, AdaptiveModel.of(track, table, copying)
        self.estimated = estimate(self.model)
        self.values = self.estimated.values
        self.ensemble = self._ensemble()

    def _ensemble(self) -> Ensemble:
        return Ensemble(self.model, self.values+SPREAD*(self.plausible_values(_CHAINS)-self.values), _EFFORT, 0.0 if self.track.clock.calendar else None)

    def plausible_values(self, count: int) -> Floats:
        """Rows of parameters that reflect their uncertainty, in mirrored pairs. They are the same on every call."""
        normals = np.random.default_rng(0).standard_normal((count // 2, len(Column)))
        return self.estimated.plausible(np.concatenate([normals, -normals]))

    @cached_property
    def log_likelihood(self) -> float:  # type: ignore[override]
        return float(np.nansum(self.forecasts().log_density))

    def estimates(self, intervals: Intervals = "auto") -> list[Estimate]:
        found = readable(self.model, np.vstack([self.values, self.plausible_values(_DRAWS_FOR_INTERVALS)]))
        rows = []
        for parameter, values in found.items():
            best, (low, high) = values[0], np.quantile(values[1:], [0.025, 0.975])
            unit, error = unit_of(parameter, self.track), values[1:].std()
            rows.append(Estimate(parameter.name, best, min(low, best), max(high, best), unit, error))
        return rows

    def locate(self, time: Floats) -> Located:
        return Located(*self.ensemble.locate(time))

    def draw(self, time: Floats, count: int, rng: np.random.Generator) -> Points:
        paths = self.ensemble.draw(time, count, rng)
        return paths if self.track.axes == 2 else paths.real + 0j

    def forecasts(self) -> Forecasts:
        residuals, densities = self.ensemble.forecasts(self.values)
        densities[0] = np.nan
        return Forecasts(residuals, densities - self.track.axes / 2 * math.log(2 * math.pi))

    def simulate(self, rng: np.random.Generator) -> Points:
        return simulate_fixes(self.model, self.values, rng)

    def weights(self) -> Floats:
        return self.ensemble.trust()
