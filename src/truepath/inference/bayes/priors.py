"""A prior for each parameter of a model on one track: the user's, or one that scales with the data.

The defaults are proper and weak, and are set from the track's own distances and times, so a change
of units changes nothing else:

- sigma: the distance that its noise moves the animal over typical intervals is half-Cauchy, with the
  typical distance between fixes as its scale.
- tau: the typical error has that same prior, unless lengths are metres: see `sensor_prior`.
- a fraction is uniform on (0, 1).
- a rate is log-normal. One SD of its reciprocal spans the typical interval to the whole track. So does
  one SD of a timescale.
"""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from truepath.arrays import Floats
from truepath.errors import InputError, TrackError
from truepath.inference.bayes.distributions import HalfCauchy, LogNormal, Prior, Uniform, as_prior
from truepath.inference.state_space import TAU
from truepath.inference.surface import Surface
from truepath.models import Model, Parameter
from truepath.tracks import Track
from truepath.tracks.measurements import typical
from truepath.tracks.quality import Sensor
from truepath.tracks.sensors.stated import USUAL_SD, StatedErrors

type GivenPriors = Mapping[str, Prior | Mapping[str, Any]]

# The SD of log tau about a sensor's usual error: 95% of GPS tags then err by 2 to 50 m. An unknown sensor
# errs by half a metre to 1.5 km, and a few fixes can show that it errs by more.
_KNOWN_SENSOR, _UNKNOWN_SENSOR = 0.8, 2.0


def sensor_prior(track: Track, errors: StatedErrors) -> dict[str, LogNormal]:
    """tau's prior in physical units, by name. Empty if there is no tau, or if lengths have no unit."""
    stated = errors.measurements
    if track.length_unit != "m" or not stated.scaled.any():
        return {}
    if math.isfinite(errors.usual_tau):
        return {TAU.name: LogNormal(errors.usual_tau, _KNOWN_SENSOR)}
    return {
        TAU.name: LogNormal(USUAL_SD[Sensor.UNKNOWN] / typical(stated.minor[stated.scaled]), _UNKNOWN_SENSOR)
    }


def checked_priors(model: Model, given: GivenPriors | None) -> dict[str, Prior]:
    names = [parameter.name for parameter in (*model.shape_parameters, model.sigma, TAU)]
    if not isinstance(given or {}, Mapping):
        raise InputError("Give priors by parameter, such as {'tau': tp.HalfCauchy(10)}.")
    for name in given or {}:
        if name not in names:
            raise InputError(f"{model.name} has no parameter {name!r}. Choose from {', '.join(names)}.")
    return {name: as_prior(law) for name, law in (given or {}).items()}


class Priors:
    """For the parameters that are free on a surface."""

    def __init__(self, surface: Surface, given: GivenPriors | None = None) -> None:
        self.surface, self.space = surface, surface.space
        space = surface.space
        self.parameters = [space.parameters[column] for column in surface.free]
        self.given = checked_priors(space.model, given)
        self.laws = [self.given.get(each.name) or self._default(each) for each in self.parameters]
        self.ranges = np.array(list(map(self._range, self.parameters, self.laws, strict=True)))

    def log_density(self, values: Floats) -> Floats:
        """Up to a constant, for rows of values that lie within `ranges`."""
        total = np.zeros(len(values))
        if self.space.model.ordered:
            total[values[:, 0] < values[:, 1]] = -np.inf
        if "sigma" in self.surface.names and "sigma" not in self.given:
            reach, values = self.surface.reach(values), values.copy()
            values[:, self.space.sigma_column] *= reach
            total += np.log(reach)
        for law, column in zip(self.laws, values.T[self.surface.free], strict=True):
            total += law.log_density(column)
        return total

    def _default(self, parameter: Parameter) -> Prior:
        measurements, interval, span = self.space.measurements, self.surface.interval, self.surface.span
        if parameter.kind == "fraction":
            return Uniform(0, 1)
        if parameter.kind in ("rate", "timescale"):
            median = math.sqrt(interval * span) ** parameter.time_power
            return LogNormal(median, max(math.log(span / interval) / 2, 2.0))
        stated = typical(measurements.minor[measurements.scaled]) if parameter == TAU else 1.0
        return HalfCauchy(measurements.typical_step / stated)

    def _range(self, parameter: Parameter, law: Prior) -> tuple[float, float]:
        low, high = 0.0, math.inf
        if parameter.kind == "fraction":
            # Beyond ±1 the velocity has no stationary law to start from.
            low, high = (-1.0, 1.0) if self.space.start.velocity_variance is None else (-math.inf, math.inf)
        elif parameter == TAU:
            # No error is smaller than the rounding of its coordinates.
            low = math.exp(self.surface.low[-1])
        if not max(low, law.support[0]) < min(high, law.support[1]):
            raise TrackError(
                f"{parameter.name} lies between {low:.3g} and {high:.3g}, which {law} rules out."
            )
        return max(low, law.support[0]), min(high, law.support[1])
