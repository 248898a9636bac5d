"""A Gaussian model on one track, with its parameters sampled from their posterior."""

from typing import Protocol

import numpy as np

from truepath.arrays import Floats
from truepath.defaults import Intervals
from truepath.inference.bayes.chains import Chains, SamplingPlan
from truepath.inference.bayes.gaussian import sample_parameters
from truepath.inference.bayes.priors import GivenPriors
from truepath.inference.fits.base import Estimate
from truepath.inference.fits.gaussian import GaussianFit
from truepath.inference.state_space import TAU, Start
from truepath.models import Model, Parameter
from truepath.tracks import Track

# An interval says more about the prior than about the animal if its ends differ by this factor, or for a
# fraction by this much.
_VAGUE_RATIO, _VAGUE_WIDTH = 20.0, 0.8


class HasChains(Protocol):
    """What `tp.sample` needs of a fit, beyond its being a `TrackFit`."""

    chains: Chains


def estimate_from(name: str, draws: Floats, unit: str) -> Estimate:
    """The posterior's median, central 95% interval and SD."""
    middle, low, high = np.quantile(draws, [0.5, 0.025, 0.975]).tolist()
    return Estimate(name, middle, low, high, unit, float(draws.std()))


def central_row(rows: Floats) -> Floats:
    """The draw nearest the medians. On a curved ridge the medians themselves may lie off it."""
    low, middle, high = np.quantile(rows, [0.25, 0.5, 0.75], axis=0)
    distances = np.abs((rows - middle) / np.where(high > low, high - low, 1)).sum(axis=1)
    return np.asarray(rows[distances.argmin()])


class BayesianFit(GaussianFit):
    def __init__(
        self,
        track: Track,
        model: Model,
        plan: SamplingPlan,
        method: str = "marginal",
        priors: GivenPriors | None = None,
        start: Start | None = None,
    ) -> None:
        super().__init__(track, model, start)
        # A stream apart from the one that the same seed gives to paths.
        (rng,) = track.generator(plan.seed).spawn(1)
        self.chains = sample_parameters(
            self.space, rng, plan, method, {**self.sensor_prior, **(priors or {})}
        )
        self.values = central_row(self.rows)
        self.log_likelihood = float(self.space.log_likelihood(self.values)[0])

    @property
    def rows(self) -> Floats:
        """Every draw, as a row of values."""
        return np.stack([draws.ravel() for draws in self.chains.values()], axis=1)

    def estimates(self, intervals: Intervals = "auto") -> list[Estimate]:
        return [estimate_from(p.name, self.chains[p.name], self.unit(p)) for p in self.space.parameters]

    def notes(self) -> list[str]:
        vague = [
            f"The fixes say little about {each.parameter}, so its interval depends on the prior."
            for parameter, each in zip(self.space.parameters, self.estimates(), strict=True)
            if parameter != TAU and _is_vague(parameter, each)
        ]
        return [*super().notes(), *self.chains.notes(), *vague]


def _is_vague(parameter: Parameter, estimate: Estimate) -> bool:
    if parameter.kind == "fraction":
        return estimate.high - estimate.low > _VAGUE_WIDTH
    return estimate.high > _VAGUE_RATIO * estimate.low
