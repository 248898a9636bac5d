"""Where an animal really went, from noisy GPS and Argos fixes, and how sure we are."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from truepath.api.comparing import compare as compare
    from truepath.api.fitted import Fit as Fit
    from truepath.api.fitting import fit as fit
    from truepath.api.sampling import sample as sample
    from truepath.bayes.distributions import HalfCauchy as HalfCauchy
    from truepath.bayes.distributions import InverseGamma as InverseGamma
    from truepath.bayes.distributions import LogNormal as LogNormal
    from truepath.bayes.distributions import Normal as Normal
    from truepath.bayes.distributions import Uniform as Uniform
    from truepath.errors import InputError as InputError
    from truepath.inference.state_space import Start as Start
    from truepath.reading import read as read

# Each name is imported on first use, so that the command line starts at once.
_HOMES = {
    "Fit": "api.fitted",
    "HalfCauchy": "bayes.distributions",
    "InputError": "errors",
    "InverseGamma": "bayes.distributions",
    "LogNormal": "bayes.distributions",
    "Normal": "bayes.distributions",
    "Start": "inference.state_space",
    "Uniform": "bayes.distributions",
    "compare": "api.comparing",
    "fit": "api.fitting",
    "read": "reading",
    "sample": "api.sampling",
}

__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'truepath' has no attribute {name!r}")
    return getattr(import_module(f"truepath.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
