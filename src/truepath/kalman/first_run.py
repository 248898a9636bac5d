"""A word on why the first run is slow."""

import sys
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Any, cast

from numba.core import event

_COMPILING = "Compiling for this machine, which takes up to half a minute."
_SAVED = "Later runs use the saved result."
_UNSAVED = "To spare later runs this wait, set NUMBA_CACHE_DIR to a folder that you may write to."


def explaining_delay(marker: Path | None = None) -> AbstractContextManager[None]:
    """Speak once if anything compiles. Among processes that share a `marker`, only its maker does."""
    return cast(AbstractContextManager[None], event.install_listener("numba:compile", _Notice(marker)))


class _Notice(event.Listener):  # type: ignore[misc]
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
