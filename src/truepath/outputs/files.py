"""Atomic writing: an interrupted run leaves the old file or the new one, never half of either."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def atomic_write(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a scratch path to write to, which replaces `path` if the block ends well.

    Missing folders are made. The scratch path has the same suffix, for writers that choose a format by it.
    """
    target = Path(path).expanduser()
    if target.exists() and not target.is_file():
        # A device or pipe must be written to, not replaced. A folder fails here under its own name.
        yield target
        return
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(f".partial-{secrets.token_hex(6)}{target.suffix}")
    try:
        yield scratch
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)
