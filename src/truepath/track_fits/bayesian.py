"""A Gaussian model on one track, with its parameters sampled from their posterior."""

import numpy as np

from truepath.arrays import Floats, Points
from truepath.bayes.gibbs import GibbsSampler
from truepath.bayes.priors import GivenPriors, Priors
from truepath.inference.state_space import Start
from truepath.models import Model
from truepath.tables.draws import generator
from truepath.track import Track
from truepath.track_fits.base import Estimate, Intervals, Located
from truepath.track_fits.gaussian import GaussianFit


class BayesianFit(GaussianFit):
    def __init__(
        self,
        track: Track,
        model: Model,
        priors: GivenPriors | None,
        start: Start | None,
        chains: int,
        draws: int,
        burn_in: int | None,
        seed: int,
    ) -> None:
        super().__init__(track, model, start)
        sampler = GibbsSampler(Priors(self.space, priors), chains, generator(seed, track.id), burn_in)
        self.chains = sampler.extend(draws)
        self.rows = np.stack([chain.ravel() for chain in self.chains.values()], axis=1)
        self.values = np.median(self.rows, axis=0)
        self.log_likelihood = float(self.space.log_likelihood(self.values)[0])

    def estimates(self, intervals: Intervals = "auto") -> list[Estimate]:
        middle, low, high = np.quantile(self.rows, [0.5, 0.025, 0.975], axis=0).tolist()
        units = map(self.unit, self.space.parameters)
        return list(map(Estimate, self.space.names, middle, low, high, units, self.rows.std(axis=0).tolist()))

    def locate(self, time: Floats) -> Located:
        parts = [self.space.smooth(values, time) for values in self.rows[:: max(len(self.rows) // 200, 1)]]
        positions, covariances = (np.array(each) for each in zip(*parts, strict=True))
        mean = positions.mean(axis=0)
        x, y = (positions - mean).real, (positions - mean).imag
        between = np.array([x * x, x * y, y * y]).mean(axis=1)
        return Located.gaussian(mean, covariances.mean(axis=0) + between, self.track.axes)

    def draw(self, time: Floats, count: int, rng: np.random.Generator) -> Points:
        return self.space.draw(rng.choice(self.rows, count, replace=count > len(self.rows)), time, count, rng)
