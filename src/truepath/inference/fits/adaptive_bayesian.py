"""The adaptive model on one track, with its parameters drawn by Markov chains."""

from dataclasses import replace

import numpy as np

from truepath.defaults import Intervals
from truepath.inference.bayes.chains import Chains, SamplingPlan, run_until_good
from truepath.inference.fits.adaptive import AdaptiveFit
from truepath.inference.fits.base import Estimate, unit_of
from truepath.inference.fits.bayesian import central_row, estimate_from
from truepath.models.adaptive import constants
from truepath.models.adaptive.estimation import best_of_many, evidence_of
from truepath.models.adaptive.model import AdaptiveModel
from truepath.models.adaptive.posterior import Posterior
from truepath.models.adaptive.readable import readable
from truepath.models.adaptive.sampler import ParameterSampler
from truepath.tracks import Track
from truepath.tracks.sensors.argos import ArgosSettings

_BURN_IN, _CAP = 150, 2000
# The least that Vehtari et al. 2021 advise, since these draws are dear.
_EFFECTIVE_DRAWS = 400


class BayesianAdaptiveFit(AdaptiveFit):
    def __init__(self, track: Track, plan: SamplingPlan, argos: ArgosSettings | None = None) -> None:
        self.track, self.model = track, AdaptiveModel.of(track, argos)
        # A stream apart from the one that the same seed gives to paths.
        (rng,) = track.generator(plan.seed).spawn(1)
        burn_in = _BURN_IN if plan.burn_in is None else plan.burn_in
        evidence = evidence_of(self.model)
        sampler = ParameterSampler(evidence, best_of_many(evidence, rng), plan.chains, burn_in, rng)
        plan = replace(plan, burn_in=0, effective_draws=plan.effective_draws or _EFFECTIVE_DRAWS)
        self.chains: Chains = run_until_good(sampler, plan, _CAP)
        self.rows = np.vstack(list(sampler.rows))
        self.values, count = central_row(self.rows), 2 * constants.HISTORIES
        evenly = ((rng.permutation(count) + 0.5) * len(self.rows) / count).astype(int)
        self.posterior = Posterior.given(self.model, self.rows[evenly], rng)

    def estimates(self, intervals: Intervals = "auto") -> list[Estimate]:
        return [
            estimate_from(parameter.name, draws, unit_of(parameter, self.track))
            for parameter, draws in readable(self.model, self.rows).items()
        ]

    def notes(self) -> list[str]:
        return [*super().notes(), *self.chains.notes()]
