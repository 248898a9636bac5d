"""What every method can say about one animal, on the track's plane and clock."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np

from truepath.arrays import Floats, Integers, Points
from truepath.defaults import Intervals
from truepath.earth.barriers import Barrier
from truepath.errors import NO_PROFILE, InputError
from truepath.inference.state_space import Forecasts
from truepath.models import Parameter
from truepath.quantiles import CHI_SQUARED_95
from truepath.tracks import Track
from truepath.tracks.paths import Paths

# An interval for tau whose ends differ by this factor leaves the split between error and movement open.
LOOSE = 4
INSEPARABLE = "Movement and error cannot be told apart in these fixes, so the size of each is uncertain."


class Estimate(NamedTuple):
    parameter: str
    estimate: float
    low: float
    high: float
    unit: str
    standard_error: float


class Located(NamedTuple):
    position: Points
    covariance: Floats  # (3, n): xx, xy, yy
    region: Floats  # the same for the 95% ellipse: the matrix whose eigenvalues are its squared semi-axes

    @classmethod
    def gaussian(cls, position: Points, covariance: Floats, axes: int) -> Self:
        return cls(position, covariance, CHI_SQUARED_95[axes] * covariance)

    def take(self, rows: Integers) -> Self:
        return type(self)(self.position[rows], self.covariance.take(rows, 1), self.region.take(rows, 1))


class TrackFit(ABC):
    """One animal's posterior. It must pickle, since workers return it and the workflow caches it."""

    track: Track
    model_name: str
    log_likelihood: float
    draws_a_pass = 1  # so many draws cost little more than one
    barrier: Barrier | None = None  # that its paths keep to, and that its ranges leave out

    @property
    @abstractmethod
    def free_parameters(self) -> int:
        """How many parameters were estimated from the fixes."""

    @abstractmethod
    def estimates(self, intervals: Intervals = "auto") -> list[Estimate]: ...

    @abstractmethod
    def locate(self, time: Floats) -> Located:
        """The best position at each time, in any order, and its uncertainty."""

    @abstractmethod
    def draw(self, time: Floats, count: int, rng: np.random.Generator) -> Points:
        """Posterior paths, (count, len(time)), that carry the uncertainty of the parameters too."""

    def paths(self, time: Floats, count: int, rng: np.random.Generator) -> Paths:
        """`draw`, as every question sees it. A model with levels of activity adds their `speed` here."""
        return Paths(self.track, time, self.draw(time, count, rng))

    def step_lengths(self, paths: Paths, rows: Integers) -> Floats:
        """Those of these paths, from each of these times to the next, and round any barrier."""
        return np.abs(np.diff(paths.points[:, rows]))

    @abstractmethod
    def forecasts(self) -> Forecasts: ...

    def residuals(self) -> Points:
        """Those of the `forecasts`, without the cost of their densities."""
        return self.forecasts().residual

    @abstractmethod
    def replicates(self, rng: np.random.Generator) -> Iterator[Points]:
        """Without end, fixes of new animals that follow the fit, with its times and kinds of error."""

    def weights(self) -> Floats:
        """How much each fix counts, where 1 is as much as its stated error says."""
        return np.ones(len(self.track.time))

    def leaps(self) -> list[float]:
        """Times at which the model could follow the fixes only by a leap."""
        return []

    def notes(self) -> list[str]:
        """Plain sentences on anything about this fit that needs the user's attention."""
        return []

    def profile(self, name: str, grid: Floats | None) -> tuple[Floats, Floats, float, float]:
        """Values, their profile log-likelihoods, and the ends of the 95% interval."""
        raise InputError(NO_PROFILE)


def unit_of(parameter: Parameter, track: Track) -> str:
    power, unit = -parameter.time_power, track.clock.unit
    length = track.length_unit if parameter.length_power else "1"
    if power == -1 and not parameter.length_power:
        return unit
    return length if not power else f"{length}/{unit}" if power == 1 else f"{length}/{unit}^{power:g}"
