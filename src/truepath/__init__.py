"""Where an animal really went, from noisy GPS and Argos fixes, and how sure we are."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from truepath.errors import InputError as InputError
    from truepath.inference.bayes.distributions import HalfCauchy as HalfCauchy
    from truepath.inference.bayes.distributions import InverseGamma as InverseGamma
    from truepath.inference.bayes.distributions import LogNormal as LogNormal
    from truepath.inference.bayes.distributions import Normal as Normal
    from truepath.inference.bayes.distributions import Uniform as Uniform
    from truepath.inference.state_space import Start as Start
    from truepath.reading import read as read
    from truepath.run.api.fitted import Fit as Fit
    from truepath.run.api.fitting import fit as fit
    from truepath.run.api.sampling import sample as sample
    from truepath.run.comparing import compare as compare

# Each name is imported on first use, so that the command line starts at once.
_HOMES = {
    "Fit": "run.api.fitted",
    "HalfCauchy": "inference.bayes.distributions",
    "InputError": "errors",
    "InverseGamma": "inference.bayes.distributions",
    "LogNormal": "inference.bayes.distributions",
    "Normal": "inference.bayes.distributions",
    "Start": "inference.state_space",
    "Uniform": "inference.bayes.distributions",
    "compare": "run.comparing",
    "fit": "run.api.fitting",
    "read": "reading",
    "sample": "run.api.sampling",
}

__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'truepath' has no attribute {name!r}")
    return getattr(import_module(f"truepath.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
