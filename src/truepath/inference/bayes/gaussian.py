"""The posterior of a Gaussian model's parameters, by either sampler."""

from dataclasses import replace

import numpy as np

from truepath.errors import InputError
from truepath.inference.bayes.chains import Chains, SamplingPlan, run_until_good
from truepath.inference.bayes.gibbs import GibbsSampler
from truepath.inference.bayes.marginal import MarginalSampler
from truepath.inference.bayes.priors import GivenPriors, Priors
from truepath.inference.state_space import StateSpace
from truepath.inference.surface import Surface
from truepath.models import Model

SAMPLERS: dict[str, type[MarginalSampler | GibbsSampler]] = {
    "marginal": MarginalSampler,
    "gibbs": GibbsSampler,
}


def check_sampler(method: str, model: Model) -> None:
    if method not in SAMPLERS:
        raise InputError(f"There is no sampler {method!r}. Choose from {', '.join(SAMPLERS)}.")
    if method == "gibbs" and model.name != "crw":
        raise InputError(f"The Gibbs sampler is for crw alone. For {model.name} use the marginal one.")


def sample_parameters(
    space: StateSpace,
    rng: np.random.Generator,
    plan: SamplingPlan | None = None,
    method: str = "marginal",
    priors: GivenPriors | None = None,
) -> Chains:
    """Chains in the order of `space.names`. Given any of their rows, `space.draw` gives exact paths."""
    check_sampler(method, space.model)
    plan = plan or SamplingPlan()
    sampler = SAMPLERS[method](Priors(Surface(space), priors), plan.chains, rng)
    if plan.burn_in is None:
        plan = replace(plan, burn_in=sampler.burn_in)
    # A draw costs a pass over the fixes, so a long track gets a lower cap.
    return run_until_good(sampler, plan, cap=int(np.clip(2e9 / len(space.measurements), 2000, 100_000)))
