"""A Gaussian model on one track, and its fit by maximum likelihood."""

from collections.abc import Mapping

import numpy as np

from truepath.arrays import Floats, Points
from truepath.inference.maximum import Z_95, maximise
from truepath.inference.profile import Profile
from truepath.inference.state_space import TAU, Forecasts, Start, StateSpace
from truepath.models import Model, Parameter
from truepath.sensors.stated import stated_errors
from truepath.track import Track
from truepath.track_fits.base import Estimate, Intervals, Located, TrackFit, unit_of


class GaussianFit(TrackFit):
    """What every method for the Gaussian models shares. `values` is its best row of parameters."""

    values: Floats

    def __init__(self, track: Track, model: Model, start: Start | None = None) -> None:
        self.track, self.model_name = track, model.name
        self.errors = stated_errors(track)
        self.space = StateSpace(model, self.errors.measurements, start)

    def forecasts(self) -> Forecasts:
        return self.space.forecasts(self.values)

    def unit(self, parameter: Parameter) -> str:
        return "1" if parameter is TAU and not self.errors.tau_is_length else unit_of(parameter, self.track)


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
        columns = zip(
            self.space.parameters, *np.array([self.values, low, high, errors]).tolist(), strict=True
        )
        return [
            Estimate(p.name, value, low, high, self.unit(p), error) for p, value, low, high, error in columns
        ]

    def locate(self, time: Floats) -> Located:
        return Located.gaussian(*self.space.smooth(self.values, time), self.track.axes)

    def draw(self, time: Floats, count: int, rng: np.random.Generator) -> Points:
        values = self.maximum.plausible_values(count, rng) if self.maximum.surface.free else self.values
        return self.space.draw(values, time, count, rng)

    def profile(self, name: str, grid: Floats | None) -> tuple[Floats, Floats, float, float]:
        profile = Profile(self.maximum, name)
        values = profile.default_grid() if grid is None else grid
        return values, np.array([profile(value) for value in values]), *profile.interval()
