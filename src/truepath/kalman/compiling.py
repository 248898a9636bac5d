"""How the recursions are compiled, and where the machine code is kept.

numba's own cache watches one file, so it goes stale when a kernel calls a function in another file
that changed. Here the cache folder is named after a digest of every file that a kernel may call:
those of its own package and of the Kalman core.
"""

import hashlib
import inspect
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable
from platformdirs import user_cache_path

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels never see NaN. Saying so lets the compiler drop terms that are multiplied by a literal zero.
# Sums are never reordered, since the stable forms of the formulas depend on their order.
_OPTIONS: dict[str, Any] = {"fastmath": {"nnan", "nsz", "contract"}, "error_model": "numpy"}


def compiled(function: Function) -> Function:
    """Compile a kernel that Python calls, and keep it on disk where any folder can be written."""
    kernel = numba.njit(nogil=True, **_OPTIONS)(function)
    theirs = numba.config.CACHE_DIR
    root = Path(theirs) if theirs else user_cache_path("truepath")
    numba.config.CACHE_DIR = str(root / _digest(Path(inspect.getfile(function)).parent))
    with suppress(RuntimeError):
        kernel.enable_caching()
        kernel._cache.save_overload = partial(_save_alone, kernel._cache.save_overload, root)
    numba.config.CACHE_DIR = theirs
    return cast(Function, kernel)


def inlined(function: Function) -> Function:
    """Mark a small function that kernels call. Called from Python, it runs uncompiled."""
    return cast(Function, register_jitable(forceinline=True, **_OPTIONS)(function))


def _save_alone(save: Callable[..., None], root: Path, *arguments: Any) -> None:
    """Two processes that save at once can swap two signatures' code. A full disk only loses the saving."""
    from filelock import FileLock

    with suppress(OSError), FileLock(root / "saving.lock", timeout=60):
        save(*arguments)


@cache
def _digest(package: Path) -> str:
    here = Path(__file__)
    sources = sorted({here, *package.glob("*.py"), *(here.parent / "kalman").glob("*.py")})
    text = b"".join(
        path.read_bytes() for path in sources if b"truepath.kalman.compiling" in path.read_bytes()
    )
    return hashlib.sha256(text).hexdigest()[:16]
