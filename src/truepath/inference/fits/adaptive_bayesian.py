"""The adaptive model on one track, with its parameters sampled from their exact posterior."""

from dataclasses import replace

import numpy as np

from truepath.defaults import Intervals
from truepath.inference.bayes.chains import Chains, SamplingPlan, run_until_good
from truepath.inference.fits.adaptive import AdaptiveFit
from truepath.inference.fits.base import Estimate, unit_of
from truepath.inference.fits.bayesian import central_row, estimate_from
from truepath.models.adaptive.ensemble import Ensemble
from truepath.models.adaptive.estimation import believable
from truepath.models.adaptive.exact import ExactSampler
from truepath.models.adaptive.histories import Effort
from truepath.models.adaptive.model import AdaptiveModel
from truepath.models.adaptive.readable import readable
from truepath.tracks import Track
from truepath.tracks.sensors.argos import ArgosSettings

_BURN_IN, _CAP = 40, 300
_ROWS, _EFFORT = 16, Effort(burn_in=20, kept=4, spacing=5)


class BayesianAdaptiveFit(AdaptiveFit):
    def __init__(self, track: Track, plan: SamplingPlan, argos: ArgosSettings | None = None) -> None:
        self.track = track
        # A stream apart from the one that the same seed gives to paths.
        (rng,) = track.generator(plan.seed).spawn(1)
        # The fast method only says whether tau is held, and where the chains start.
        self.model, self.estimated = believable(AdaptiveModel.of(track, argos))
        starts = self.estimated.plausible(rng.standard_normal((plan.chains, len(self.estimated.values))))
        sampler = ExactSampler(self.model, self.estimated.values, starts, rng)
        plan = plan if plan.burn_in is not None else replace(plan, burn_in=_BURN_IN)
        self.chains: Chains = run_until_good(sampler, plan, _CAP)
        self.rows = sampler.rows[:, plan.burn_in :].reshape(-1, starts.shape[1])
        self.values = central_row(self.rows)
        evenly = ((np.arange(_ROWS) + 0.5) * len(self.rows) / _ROWS).astype(int)
        self.ensemble = Ensemble(self.model, self.rows[evenly], _EFFORT)

    def estimates(self, intervals: Intervals = "auto") -> list[Estimate]:
        return [
            estimate_from(parameter.name, draws, unit_of(parameter, self.track))
            for parameter, draws in readable(self.model, self.rows).items()
        ]

    def notes(self) -> list[str]:
        return [*super().notes(), *self.chains.notes()]
