"""The methods paragraph, and what each parameter means."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from truepath.defaults import ADAPTIVE
from truepath.outputs.report.numbers import counted

MEANINGS = {
    "argos_scale": "Size of the Argos errors, where 1 is usual",
    "bout": "Usual time between changes of activity",
    "copying": "Share of Argos fixes that may repeat the one before",
    "heading_memory": "Time for which a heading is kept",
    "sigma_fast": "Size of movement: faster a tenth of the time",
    "sigma_slow": "Size of movement: slower a tenth of the time",
    "sigma_usual": "Size of movement: the median",
    "beta": "How fast velocity is forgotten",
    "gamma": "Share of a step carried into the next",
    "sigma": "Size of random changes in movement",
    "tau": "Scale of the location error",
    "tau_position": "Time taken to cross the range",
    "tau_velocity": "Time for which a velocity is kept",
}

_MOVEMENT = {
    "adaptive": "a continuous-time correlated random walk whose speed, persistence and diffusion switch "
    "between levels of activity according to a hidden Markov chain",
    "brownian": "Brownian motion",
    "crw": "a first-difference correlated random walk (Jonsen et al. 2005)",
    "ctcrw": "a continuous-time correlated random walk (Johnson et al. 2008)",
    "irw": "an integrated random walk, in which velocity follows Brownian motion",
    "ou": "an Ornstein–Uhlenbeck process about an unknown centre",
    "ouf": "an Ornstein–Uhlenbeck process with a persistent velocity (OUF), about an unknown centre",
}
_HEAVY_TAILS = (
    "Errors followed a heavy-tailed mixture of Gaussians, so that outliers were down-weighted within the "
    "model and not removed beforehand. Any Argos errors were corrected for their dependence on the previous "
    "fix, with coefficients calibrated on double-tagged animals."
)
_SAMPLED = (
    "Parameters and paths were sampled from their joint posterior by Markov chain Monte Carlo, so that "
    "positions and their 95% regions allow for the uncertainty of the parameters."
)
_FAST = (
    "Parameters were estimated at their posterior mode with a Gaussian-mixture filter. Histories of activity "
    "and error were then sampled at plausible values of the parameters, and their Kalman-smoothed paths "
    "combined into 95% regions. Positions are geometric medians, weighted towards places that the animal "
    "used at other times."
)
_MAXIMISED = (
    "Parameters were estimated by maximum likelihood with a Kalman filter, and positions and their 95% "
    "regions by Kalman smoothing, averaged over the uncertainty of the parameters."
)
_WORKS = {
    "Johnson et al. 2008": "Johnson, London, Lea and Durban (2008). Continuous-time correlated random walk "
    "model for animal telemetry data. Ecology 89: 1208–1215.",
    "Jonsen et al. 2005": "Jonsen, Mills Flemming and Myers (2005). Robust state-space modeling of animal "
    "movement data. Ecology 86: 2874–2880.",
}


def methods(animals: pd.DataFrame, facts: Mapping[str, Any], resolution: str, gaps: bool) -> str:
    """For the fitted animals' rows of the table of animals."""
    settings = facts["settings"]
    model = settings["model"]
    sentences = [
        f"We estimated the {'path' if len(animals) == 1 else 'paths'} of {counted(len(animals), 'animal')} "
        f"from {int(animals['fixes'].sum()):,} fixes with truepath {facts['versions']['truepath']}, "
        f"fitting a state-space model{' to each animal separately' * (len(animals) > 1)}.",
        f"Movement was modelled as {_MOVEMENT.get(model, f'in its {model} model')}.",
        "The size and shape of each fix's error came from its quality information where it had any, and "
        "otherwise from one estimated scale.",
        _HEAVY_TAILS if model == ADAPTIVE else "Errors were taken to be Gaussian.",
        _SAMPLED if settings["bayes"] else _FAST if model == ADAPTIVE else _MAXIMISED,
        f"Distance, speed and turning were measured in steps of {resolution} on paths drawn from the "
        "posterior, and are given as means with 95% intervals.",
        "Long gaps between fixes were left out of distance and speed." * gaps,
    ]
    return " ".join(filter(None, sentences))


def references(paragraph: str) -> list[str]:
    return [work for citation, work in _WORKS.items() if citation in paragraph]
