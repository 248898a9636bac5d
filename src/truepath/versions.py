"""The versions of all that a result depends on."""

import platform
from importlib.metadata import version

_PACKAGES = ("truepath", "numba", "numpy", "pandas", "pyproj", "scipy")


def versions() -> dict[str, str]:
    return {"python": platform.python_version(), **{name: version(name) for name in _PACKAGES}}
