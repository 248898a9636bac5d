"""`tp.sample`: from fixes to a Bayesian fit of every animal."""

from functools import partial
from pathlib import Path
from typing import Any

from truepath.defaults import ADAPTIVE, DEFAULT_MODEL
from truepath.inference.bayes.chains import SamplingPlan
from truepath.inference.bayes.gaussian import check_sampler
from truepath.inference.bayes.priors import GivenPriors, checked_priors
from truepath.inference.fits.adaptive_bayesian import BayesianAdaptiveFit
from truepath.inference.fits.bayesian import BayesianFit
from truepath.inference.state_space import Start
from truepath.models import MODELS
from truepath.reading import as_herd
from truepath.run.api.fitting import Method, check_options, fit_all
from truepath.run.api.sampled import Sampled
from truepath.tracks.clock import Duration
from truepath.tracks.sensors.argos import argos_settings


def sample(
    source: Any,
    model: str = DEFAULT_MODEL,
    *,
    method: str | None = None,
    priors: GivenPriors | None = None,
    start: Start | None = None,
    copying: float | None = None,
    calibration: str | Path | None = None,
    chains: int = SamplingPlan.chains,
    draws: int | None = None,
    burn_in: int | None = None,
    effective_draws: int = SamplingPlan.effective_draws,
    max_draws: int | None = None,
    seed: int = SamplingPlan.seed,
    gap: Duration | None = None,
    **reading: Any,
) -> Sampled:
    """Sample each animal's posterior. Keywords that are not described here are as in `tp.fit`.

    Sampling goes on until the chains agree and every parameter has `effective_draws`, or until each chain
    has `max_draws`. With `draws`, each chain keeps exactly that many, after `burn_in` more.

    For the Gaussian models, `method` is "marginal" (the default), or "gibbs" for `crw`, and `priors` maps
    parameters to laws such as `tp.Normal(0, 10)`.
    """
    plan = SamplingPlan(chains, draws, burn_in, effective_draws, max_draws, seed)
    fitter = sampler_for(model, plan, method, priors, start, copying, calibration)
    fit = fit_all(as_herd(source, **reading), fitter, gap)
    return Sampled(fit.fixes, fit.outcomes, gap)


def sampler_for(
    model: str,
    plan: SamplingPlan | None = None,
    method: str | None = None,
    priors: GivenPriors | None = None,
    start: Start | None = None,
    copying: float | None = None,
    calibration: str | Path | None = None,
) -> Method:
    """Like `fitting.method_for`: a picklable function from a track to its Bayesian fit."""
    gaussian = {"method": method, "priors": priors, "start": start}
    check_options(model, gaussian, {"copying": copying, "calibration": calibration})
    plan, method = plan or SamplingPlan(), method or "marginal"
    if model == ADAPTIVE:
        return partial(BayesianAdaptiveFit, plan=plan, argos=argos_settings(copying, calibration))
    check_sampler(method, MODELS[model])
    laws = checked_priors(MODELS[model], priors)
    return partial(BayesianFit, model=MODELS[model], plan=plan, method=method, priors=laws, start=start)
