"""How the recursions are compiled, where the machine code is kept, and what a user is told meanwhile.

numba's own cache watches one file, so it goes stale when a kernel calls a function in another file that has
changed. Here a kernel's cache folder is named after a digest of its file and of all that the file imports.
"""

import hashlib
import inspect
import sys
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, cast

import numba
from numba.core import event
from numba.extending import register_jitable
from platformdirs import user_cache_path
lazy from filelock import FileLock

from truepath.sources import sources_of

# Kernels never see NaN. Saying so lets the compiler drop terms that are multiplied by a literal zero.
# Sums are never reordered, since the stable forms of the formulas depend on their order.
_OPTIONS: dict[str, Any] = {"fastmath": {"nnan", "nsz", "contract"}, "error_model": "numpy"}

_ROOM = 2_000_000  # bytes

_COMPILING = "Compiling for this machine, which takes up to half a minute."
_SAVED = "Later runs use the saved result."
_UNSAVED = "To spare later runs this wait, set NUMBA_CACHE_DIR to a folder that you may write to."


def compiled[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a kernel that Python calls, and keep it on disk if there is room."""
    theirs = numba.config.CACHE_DIR
    root = Path(theirs) if theirs else user_cache_path("truepath")
    numba.config.CACHE_DIR = str(root / _digest(Path(inspect.getfile(function))))
    try:
        return cast(Function, numba.njit(nogil=True, cache=_has_room(root), **_OPTIONS)(function))
    finally:
        numba.config.CACHE_DIR = theirs


def inlined[Function: Callable[..., Any]](function: Function) -> Function:
    """Mark a small function that kernels call. Called from Python, it runs uncompiled."""
    return cast(Function, register_jitable(forceinline=True, **_OPTIONS)(function))


def explaining_delay(marker: Path | None = None) -> AbstractContextManager[None]:
    """Speak once if anything compiles. Among processes that share a `marker`, only its maker does."""
    return cast(AbstractContextManager[None], event.install_listener("numba:compile", _Notice(marker)))


@cache
def _has_room(folder: Path) -> bool:
    """numba would fail a fit on a full disk. With no folder it would save beside the source, and go stale."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryFile(dir=folder) as probe:
            probe.write(bytes(_ROOM))
    except OSError:
        return False
    return True


@cache
def _digest(module: Path) -> str:
    text = b"".join(path.read_bytes() for path in (module, *sources_of(module)))
    return hashlib.sha256(text).hexdigest()[:16]


class _Notice(event.Listener):
    def __init__(self, marker: Path | None) -> None:
        self.marker, self.spoken = marker, False

    def on_start(self, compiling: Any) -> None:
        if self.spoken:
            return
        self.spoken = True
        with suppress(OSError):
            if self.marker:
                self.marker.touch(exist_ok=False)
            outlook = _SAVED if compiling.data["dispatcher"].stats.cache_path else _UNSAVED
            print("\r\033[K" * sys.stderr.isatty() + _COMPILING, outlook, file=sys.stderr, flush=True)

    def on_end(self, _: Any) -> None:
        pass


class _SavingLock(event.Listener, threading.local):
    """Two processes that save one kernel at once can swap the code of two signatures.

    numba saves between the end of compiling and the release of its compiler lock, so a file is locked then.
    """

    def __init__(self) -> None:
        self.held = [ExitStack()]  # one more for each level of numba's lock

    def on_start(self, started: Any) -> None:
        if started.kind == "numba:compiler_lock":
            self.held.append(ExitStack())

    def on_end(self, ended: Any) -> None:
        if ended.kind == "numba:compiler_lock":
            if len(self.held) > 1:
                self.held.pop().close()
        elif folder := ended.data["dispatcher"].stats.cache_path:
            with suppress(OSError):
                self.held[-1].enter_context(FileLock(Path(folder, "lock"), timeout=60))


_saving = _SavingLock()
event.register("numba:compile", _saving)
event.register("numba:compiler_lock", _saving)
