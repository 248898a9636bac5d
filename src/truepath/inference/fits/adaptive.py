"""The adaptive model on one track, by the fast method."""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from truepath.arrays import Floats, Points
from truepath.defaults import ADAPTIVE, Intervals
from truepath.inference.fits.base import INSEPARABLE, LOOSE, Estimate, Located, TrackFit, unit_of
from truepath.inference.state_space import Forecasts
from truepath.models.adaptive.ensemble import Ensemble
from truepath.models.adaptive.estimation import believable, tamed
from truepath.models.adaptive.histories import Effort
from truepath.models.adaptive.model import AdaptiveModel
from truepath.models.adaptive.parameters import Column
from truepath.models.adaptive.readable import readable
from truepath.models.adaptive.simulation import simulate_fixes
from truepath.tracks import Track
from truepath.tracks.sensors.argos import ArgosSettings

_CHAINS, _EFFORT = 16, Effort(burn_in=5, kept=2, spacing=2)
_LITTLE_COPYING = 0.75
# Even the widest part of the error has more weight than this.
_WILD_WEIGHT = 0.01
_FEW_OUTLIERS, _FEW_OUTLIERS_SHARE = 2, 0.02
_DRAWS_FOR_INTERVALS = 400
# The filter's likelihood is approximate, and its curvature alone is too sure of the parameters.
_DOUBT = 1.6


class AdaptiveFit(TrackFit):
    model_name = ADAPTIVE

    def __init__(self, track: Track, argos: ArgosSettings | None = None, seed: int = 0) -> None:
        self.track = track
        self.model, self.estimated = believable(AdaptiveModel.of(track, argos))
        self.values = self.estimated.values
        normals = _normals(_CHAINS, track.generator(seed).spawn(1)[0])
        self.ensemble = Ensemble(self.model, tamed(self.model, self.estimated, normals), _EFFORT)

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
        plausible = self.estimated.plausible(_DOUBT * _normals(_DRAWS_FOR_INTERVALS))
        found = readable(self.model, np.vstack([self.values, plausible]))
        rows = []
        for parameter, values in found.items():
            best, (low, high) = values[0], np.quantile(values[1:], [0.025, 0.975])
            unit, error = unit_of(parameter, self.track), values[1:].std()
            rows.append(Estimate(parameter.name, best, min(low, best), max(high, best), unit, error))
        return rows

    def locate(self, time: Floats) -> Located:
        # The tables ask for the fixes' own times more than once.
        rows = np.searchsorted(self.track.time, time).clip(max=len(self.model) - 1)
        others = self.track.time[rows] != time
        if 2 * np.count_nonzero(~others) <= len(self.model):
            return Located(*self.ensemble.locate(time))
        position, covariance, region = self._at_fixes
        found = Located(position[rows], covariance[:, rows], region[:, rows])
        if others.any():
            for whole, part in zip(found, self.ensemble.locate(time[others]), strict=True):
                whole[..., others] = part
        return found

    @cached_property
    def _at_fixes(self) -> Located:
        return Located(*self.ensemble.locate(self.track.time))

    def draw(self, time: Floats, count: int, rng: np.random.Generator) -> Points:
        paths = self.ensemble.draw(time, count, rng)
        return np.asarray(paths if self.track.axes == 2 else paths.real, complex)

    def forecasts(self) -> Forecasts:
        residuals, densities = self.ensemble.forecasts(self.values)
        densities[0] = np.nan
        return Forecasts(residuals, densities - self.track.axes / 2 * math.log(2 * math.pi))

    def replicates(self, rng: np.random.Generator) -> Iterator[Points]:
        return (fixes for _, fixes in simulate_fixes(self.model, self.values, rng))

    def weights(self) -> Floats:
        return self._weights

    @cached_property
    def _weights(self) -> Floats:
        return self.ensemble.trust()

    def leaps(self) -> list[float]:
        return self.ensemble.leaps() if np.diff(self.track.position).any() else []

    def notes(self) -> list[str]:
        found, notes = {each.parameter: each for each in self.estimates()}, []
        if "tau" in found and Column.TAU not in self.model.prior.free:
            notes.append("The fixes scatter far more than a tag usually errs, so that was taken as movement.")
        elif "tau" in found and self.model.told.tau_is_length:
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


def _normals(count: int, rng: np.random.Generator | int = 0) -> Floats:
    """Rows in mirrored pairs."""
    normals = np.random.default_rng(rng).standard_normal((count // 2, len(Column)))
    return np.concatenate([normals, -normals])
