"""A Gaussian model on one track, and its fit by maximum likelihood."""

import math
from abc import abstractmethod
from collections.abc import Iterator, Mapping
from functools import cached_property

import numpy as np

from truepath.arrays import Floats, Points
from truepath.defaults import Intervals
from truepath.inference.bayes.averaging import averaged, representatives, resampled_values
from truepath.inference.bayes.priors import Priors, sensor_prior
from truepath.inference.centred import state_space
from truepath.inference.fits.base import INSEPARABLE, LOOSE, Estimate, Located, TrackFit, unit_of
from truepath.inference.maximum import maximise
from truepath.inference.profile import Profile
from truepath.inference.state_space import TAU, Forecasts, Start
from truepath.models import Model, Parameter
from truepath.quantiles import Z_95
from truepath.simulation import simulate
from truepath.tracks import Track
from truepath.tracks.sensors.stated import stated_errors

_ROWS_AT_ONCE, _POSTERIOR_ROWS = 20, 1024
# With standard errors below this on the log scale, the prior no longer matters, and regions that hold the
# parameters at their estimates lose under 0.2 points of coverage.
_SHARP = 0.05
# Under the model, the worst 5% of forecasts hold a fifth of the squared error, or 28% on one axis.
_WORST_TWENTIETH = 0.5
_HEAVY_TAILS = (
    "A few wild fixes or fast spells set this model's scale for the whole track, which overstates distance "
    "and speed. The adaptive model allows for them."
)
_SWALLOWED = (
    "The error came out far larger than a tag's usually is. If the animal only moved about its home, the "
    "path and distance are wrong. The adaptive model allows for that."
)
_UNEVEN = 1e6  # the longest interval over the shortest
_ROUNDED_AWAY = (
    "Its intervals differ so much in length that rounding has spoilt some regions. Keep one fix of each "
    "burst, or use the adaptive model."
)
_ON_BOUNDARY = {
    ("tau", "lower"): "error cannot be told apart from movement, so the path runs through every fix",
    ("sigma", "lower"): "movement cannot be told apart from error, so the path barely changes",
    ("beta", "lower"): "velocity never returns to rest, as in the irw model",
    ("beta", "upper"): "velocity is forgotten between fixes, as in the brownian model",
    ("gamma", "lower"): "each step is unrelated to the last, as in the brownian model",
    ("gamma", "upper"): "velocity never returns to rest, as in the irw model",
    ("tau_position", "lower"): "each fix is unrelated to the last",
    ("tau_position", "upper"): "the animal is not drawn back to a centre, so it shows no range",
    ("tau_velocity", "lower"): "velocity is forgotten between fixes, as in the ou model",
}


class GaussianFit(TrackFit):
    """What every method for the Gaussian models shares. `values` is its best row of parameters."""

    values: Floats
    draws_a_pass = 8  # they share the work of merging their times with the fixes'

    def __init__(self, track: Track, model: Model, start: Start | None = None) -> None:
        self.track, self.model_name = track, model.name
        self.errors = stated_errors(track)
        self.space = state_space(model, self.errors.measurements, start)
        self.sensor_prior = sensor_prior(track, self.errors)

    @property
    @abstractmethod
    def rows(self) -> Floats:
        """Equally likely rows of parameters from their posterior."""

    @property
    def free_parameters(self) -> int:
        return len(self.space.parameters)

    def locate(self, time: Floats) -> Located:
        rows = self._representatives
        if len(rows) == 1:
            return Located.gaussian(*self.space.smooth(rows[0], time), self.track.axes)
        position, covariance, multiple = averaged(self.space, rows, time)
        return Located(position, covariance, multiple * covariance)

    @cached_property
    def _representatives(self) -> Floats:
        return representatives(self.rows, self._smoothings)

    @property
    def _smoothings(self) -> int:
        # The more fixes there are, the less the parameters' uncertainty matters and the more it costs.
        fixes = len(self.track.time)
        return 128 if fixes <= 1000 else 64 if fixes <= 50_000 else 16

    def draw(self, time: Floats, count: int, rng: np.random.Generator) -> Points:
        return self.space.draw(self.plausible_values(count, rng), time, count, rng)

    def forecasts(self) -> Forecasts:
        return self.space.forecasts(self.values)

    def plausible_values(self, count: int, rng: np.random.Generator) -> Floats:
        """Rows of parameters that reflect their uncertainty."""
        rows = self.rows
        return rng.choice(rows, count, replace=count > len(rows))

    def replicates(self, rng: np.random.Generator) -> Iterator[Points]:
        while True:
            for row in self.plausible_values(_ROWS_AT_ONCE, rng):
                yield self._replicate(row, rng)

    def _replicate(self, row: Floats, rng: np.random.Generator) -> Points:
        space, errors = self.space, self.space.measurements
        values = dict(zip(space.names, row, strict=True))
        sizes = np.where(errors.scaled, values.pop(TAU.name, 1.0), 1.0)
        clock, times = space.clock, np.unique(space.clock)
        if space.even_steps:
            # Such a model walks through the missing fixes too, but not all the way through a long gap.
            clock = np.append(0, np.diff(clock).clip(max=1000).cumsum())
            times = np.arange(clock[-1] + 1)
        path = simulate(self.model_name, values, times, rng).points[np.searchsorted(times, clock)]
        along, across = sizes * rng.standard_normal((2, len(errors)))
        fixes = path + errors.direction * (errors.major * along + 1j * errors.minor * across)
        return np.asarray(fixes if errors.axes == 2 else fixes.real, complex)

    def notes(self) -> list[str]:
        notes = []
        if self.space.has_tau:
            *_, tau = self.estimates("wald")
            notes += [INSEPARABLE] if tau.high > LOOSE * tau.low else []
            if prior := self.sensor_prior.get(TAU.name):
                # The fixes conflict with the prior if the two 95% intervals do not meet.
                most = prior.median * math.exp(Z_95 * prior.sd_of_log)
                notes += [_SWALLOWED] if tau.high > tau.low > most else []
        misses = np.abs(self.forecasts().residual) ** 2
        misses = np.sort(misses[np.isfinite(misses)])
        if len(misses) >= 50 and misses[-len(misses) // 20 :].sum() > _WORST_TWENTIETH * misses.sum():
            notes.append(_HEAVY_TAILS)
        return notes + [_ROUNDED_AWAY] * self._lost_digits()

    def _lost_digits(self) -> bool:
        """A variance far below zero shows it. That takes a pass, so only very uneven tracks are tried."""
        measurements = self.space.measurements
        intervals = measurements.intervals[measurements.intervals > 0]
        if intervals.max() < _UNEVEN * intervals.min():
            return False
        xx, _, yy = self.locate(self.track.time).covariance
        return bool((xx + yy).min() < -((1e-3 * measurements.typical_step) ** 2))

    def unit(self, parameter: Parameter) -> str:
        return "1" if parameter == TAU and not self.errors.tau_is_length else unit_of(parameter, self.track)


class MaximumFit(GaussianFit):
    def __init__(
        self, track: Track, model: Model, start: Start | None = None, fixed: Mapping[str, float] | None = None
    ) -> None:
        super().__init__(track, model, start)
        self.maximum = maximise(self.space, fixed)
        self.values, self.log_likelihood = self.maximum.values, self.maximum.log_likelihood

    def estimates(self, intervals: Intervals = "auto") -> list[Estimate]:
        errors, low, high = self.maximum.wald()
        regular = self.maximum.regular
        if intervals == "profile" or (intervals == "auto" and not regular):
            for column in self.maximum.surface.free:
                low[column], high[column] = Profile(self.maximum, self.space.names[column]).interval()
            if not regular:
                # The curvature says nothing here, so the interval's width stands in.
                errors = (high - low) / (2 * Z_95)
        numbers = np.array([self.values, low, high, errors]).tolist()
        rows = zip(self.space.parameters, *numbers, strict=True)
        return [Estimate(p.name, best, low, high, self.unit(p), error) for p, best, low, high, error in rows]

    @property
    def free_parameters(self) -> int:
        return len(self.maximum.surface.free)

    @cached_property
    def rows(self) -> Floats:
        """Under the priors that `tp.sample` takes by default."""
        if self.maximum.widest_error < _SHARP:
            return self.maximum.normal_values(_POSTERIOR_ROWS, np.random.default_rng(0))
        priors = Priors(self.maximum.surface, self.sensor_prior)
        return resampled_values(priors, self.values, _POSTERIOR_ROWS)

    def plausible_values(self, count: int, rng: np.random.Generator) -> Floats:
        return super().plausible_values(count, rng) if self.free_parameters else self.values[None]

    @cached_property
    def _representatives(self) -> Floats:
        if self.maximum.widest_error < _SHARP:
            return self.values[None]
        return representatives(self.rows, self._smoothings // 4)

    def notes(self) -> list[str]:
        maximum, notes = self.maximum, super().notes()
        for axis in np.flatnonzero(maximum.on_edge):
            name = self.space.names[maximum.surface.free[axis]]
            side = "lower" if maximum.optimum.point[axis] <= maximum.surface.low[axis] else "upper"
            meaning = _ON_BOUNDARY.get((name, side), "the fixes do not settle its value")
            notes.append(f"The parameter {name} is on its {side} boundary: {meaning}.")
        return notes

    def profile(self, name: str, grid: Floats | None) -> tuple[Floats, Floats, float, float]:
        profile = Profile(self.maximum, name)
        values = profile.default_grid() if grid is None else grid
        return values, np.array([profile(value) for value in values]), *profile.interval()
