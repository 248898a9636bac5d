"""Where an animal really went, from noisy GPS and Argos fixes, and how sure we are."""

# Lazy, so that the command starts at once.
lazy from .errors import InputError
lazy from .inference.bayes.distributions import HalfCauchy, InverseGamma, LogNormal, Normal, Uniform
lazy from .inference.state_space import Start
lazy from .reading import read
lazy from .run.comparing import compare
lazy from .run.fitted import Fit
lazy from .run.fitting import fit, sample
lazy from .run.ranges import Ranges
lazy from .tracks.paths import Paths

__all__ = [
    "Fit",
    "HalfCauchy",
    "InputError",
    "InverseGamma",
    "LogNormal",
    "Normal",
    "Paths",
    "Ranges",
    "Start",
    "Uniform",
    "compare",
    "fit",
    "read",
    "sample",
]
