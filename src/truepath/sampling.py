"""`tp.sample`: from fixes to a Bayesian fit of every animal."""

from functools import partial
from typing import Any, cast

from truepath.arrays import Floats
from truepath.bayes.priors import GivenPriors
from truepath.clock import Duration
from truepath.errors import InputError
from truepath.fitted import Fit
from truepath.fitting import fit_all
from truepath.inference.state_space import Start
from truepath.models import MODELS
from truepath.reading import as_fixes
from truepath.track_fits.bayesian import BayesianFit


class Sampled(Fit):
    @property
    def chains(self) -> dict[str, Floats]:
        """Each parameter's draws, as chains × draws."""
        (fit,) = self.tracks.values()
        return cast(BayesianFit, fit).chains


def sample(
    source: Any,
    model: str = "crw",
    *,
    method: str = "gibbs",
    priors: GivenPriors | None = None,
    start: Start | None = None,
    chains: int = 4,
    draws: int = 10_000,
    burn_in: int | None = None,
    seed: int = 0,
    gap: Duration | None = None,
    **reading: Any,
) -> Sampled:
    """Sample each animal's posterior. Each chain keeps `draws` sweeps, after `burn_in` more."""
    if (model, method) != ("crw", "gibbs"):
        raise InputError("The Gibbs sampler is for the model crw.")
    settings: dict[str, Any] = {"chains": chains, "draws": draws, "burn_in": burn_in, "seed": seed}
    fitter = partial(BayesianFit, model=MODELS[model], priors=priors, start=start, **settings)
    fit = fit_all(as_fixes(source, **reading), fitter, gap)
    return Sampled(fit.fixes, fit.outcomes, gap)
