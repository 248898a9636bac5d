"""Where an animal really went, from noisy GPS and Argos fixes, and how sure we are."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from truepath.errors import InputError as InputError
    from truepath.fitted import Fit as Fit
    from truepath.fitting import fit as fit
    from truepath.inference.state_space import Start as Start
    from truepath.reading import read as read

# Each name is imported on first use, so that the command line starts at once.
_HOMES = {
    "Fit": "fitted",
    "InputError": "errors",
    "Start": "inference.state_space",
    "fit": "fitting",
    "read": "reading",
}

__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'truepath' has no attribute {name!r}")
    return getattr(import_module(f"truepath.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
