"""`tp.sample`: from fixes to a Bayesian fit of every animal."""

from functools import partial
from typing import Any

from truepath.bayes.chains import Plan
from truepath.bayes.gaussian import check_sampler
from truepath.bayes.priors import GivenPriors, checked_priors
from truepath.clock import Duration
from truepath.defaults import DEFAULT_MODEL
from truepath.errors import InputError
from truepath.fitting import Method, fit_all
from truepath.inference.state_space import Start
from truepath.models import MODELS
from truepath.reading import as_fixes
from truepath.sampled import Sampled
from truepath.track_fits.bayesian import BayesianFit


def sample(
    source: Any,
    model: str = DEFAULT_MODEL,
    *,
    method: str = "marginal",
    priors: GivenPriors | None = None,
    start: Start | None = None,
    chains: int = Plan.chains,
    draws: int | None = None,
    burn_in: int | None = None,
    effective_draws: int = Plan.effective_draws,
    max_draws: int | None = None,
    seed: int = Plan.seed,
    gap: Duration | None = None,
    **reading: Any,
) -> Sampled:
    """Sample each animal's posterior. `source`, `start`, `gap` and other keywords are as in `tp.fit`.

    Sampling goes on until the chains agree and every parameter has `effective_draws`, or until each chain
    has `max_draws`. With `draws`, each chain keeps exactly that many, after `burn_in` more. `method` is
    "marginal", or "gibbs" for `crw`. `priors` maps parameters to laws such as `tp.Normal(0, 10)`.
    """
    plan = Plan(chains, draws, burn_in, effective_draws, max_draws, seed)
    fitter = sampler_for(model, plan, method, priors, start)
    fit = fit_all(as_fixes(source, **reading), fitter, gap)
    return Sampled(fit.fixes, fit.outcomes, gap)


def sampler_for(
    model: str,
    plan: Plan | None = None,
    method: str = "marginal",
    priors: GivenPriors | None = None,
    start: Start | None = None,
) -> Method:
    """Like `fitting.method_for`: a picklable function from a track to its Bayesian fit."""
    if model not in MODELS:
        raise InputError(f"There is no model {model!r}. Choose from {', '.join(MODELS)}.")
    check_sampler(method, MODELS[model])
    laws = checked_priors(MODELS[model], priors)
    return partial(
        BayesianFit, model=MODELS[model], plan=plan or Plan(), method=method, priors=laws, start=start
    )
