"""The conjugate Gibbs sampler for `crw`, which alternates between the path and the parameters."""

import math

import numpy as np

from truepath import kalman
from truepath.arrays import Floats
from truepath.errors import InputError, TrackError
from truepath.inference.bayes import sweep
from truepath.inference.bayes.distributions import HalfCauchy, InverseGamma, Normal, Prior, Uniform
from truepath.inference.bayes.priors import Priors
from truepath.inference.state_space import StateSpace


class GibbsSampler:
    burn_in = 500

    def __init__(self, priors: Priors, chains: int, rng: np.random.Generator) -> None:
        self.space, self.rng = priors.space, rng
        start = self.space.start
        if start.velocity_variance == math.inf or not start.first_fix_counts:
            raise InputError("The Gibbs sampler needs a finite first velocity and a first fix that counts.")
        self.timeline = _every_step(self.space)
        self.laws = np.tile([0.0, math.inf, 0.0, 0.0, 0.0], (3, 1))
        names = self.space.names
        for row, name, law, ends in zip(self.laws, names, priors.laws, priors.ranges, strict=False):
            row[:] = *ends, *_conjugate(name, law)
        self.values = self._first_values(chains)
        self.first_draws = int(np.clip(3e6 / len(self.timeline.kind), 500, 12_000))

    def extend(self, count: int) -> dict[str, Floats]:
        space, kept = self.space, np.empty((len(self.values), count, 3))
        stationary = space.start.velocity_variance is None
        for values, record in zip(self.values, kept, strict=True):
            settings = space.settings(values[None])[0]
            arguments = self.timeline, space.measurements.axes, settings, stationary, self.laws
            sweep.run_sweeps(*arguments, values, self.rng, record)
        return {name: kept[..., column] for column, name in enumerate(space.names)}

    def _first_values(self, chains: int) -> Floats:
        """γ ½, σ² the variance of the differenced fixes and τ² half of it. Other chains start apart."""
        measurements = self.space.measurements
        spread = math.sqrt(np.var(np.diff(measurements.position), ddof=1) / measurements.axes)
        spread = max(spread, measurements.least_error)
        values = np.tile([0.5, spread, spread / math.sqrt(2)], (chains, 1))
        values[1:] *= self.rng.uniform(0.3, 1.7, (chains - 1, 3))
        low, high = self.laws[:, sweep.LOW], self.laws[:, sweep.HIGH]
        # A value outside its range moves to just inside the nearer end.
        inset = 0.01 * np.minimum(high - low, [1.0, spread, spread])
        return values.clip(low + inset, high - inset)


def _conjugate(name: str, law: Prior) -> tuple[float, float, float]:
    match name, law:
        case "gamma", Normal():
            return law.mean, law.sd**-2, 0.0
        case "gamma", Uniform():
            return 0.0, 0.0, 0.0
        case "sigma" | "tau", InverseGamma():
            return law.shape, law.scale, 0.0
        case "sigma" | "tau", HalfCauchy():
            return 0.5, 0.0, law.scale**-2
    conjugate = "Normal or Uniform" if name == "gamma" else "InverseGamma or HalfCauchy"
    raise InputError(
        f"For {name} the Gibbs sampler takes a {conjugate} prior. The default sampler takes any."
    )


def _every_step(space: StateSpace) -> kalman.Timeline:
    """The fixes, and the steps that have none: γ is conjugate only to a path with no step missing."""
    if space.clock[-1] > 100 * len(space.clock):
        raise TrackError("Under 1 step in 100 has a fix, too few for the Gibbs sampler. Use the default one.")
    missing = np.setdiff1d(np.arange(space.clock[-1]), space.clock)
    before, timeline = np.searchsorted(space.clock, missing), space.at_fixes[1]
    return kalman.Timeline(
        np.insert(timeline.fixes, before, 0.0, axis=1),
        np.insert(timeline.kind, before, kalman.UNSEEN),
        np.diff(np.insert(space.clock, before, missing)).astype(np.int64),
        timeline.round,
    )
