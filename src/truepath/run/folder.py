"""The output folder, which holds one whole run and never a mixture.

A run writes into a hidden folder inside it, and the files change places with the earlier run's only when all
are complete. A file is replaced only if the earlier run's record vouches for it, byte for byte.
"""

import errno
import json
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock, Timeout

from truepath.errors import InputError
from truepath.sources import checksum

# What went into a run and what came out, so that it can be repeated, and its files recognised.
RECORD = "run.json"
FORMAT = 1


class Draft(NamedTuple):
    files: Path  # what is written here is published
    scratch: Path


@contextmanager
def publishing(
    folder: Path, names: Iterable[str], inputs: Sequence[Path], facts: dict[str, Any]
) -> Iterator[Draft]:
    """Yield a draft to write `names` in. They reach `folder`, with a record, if the block ends well."""
    try:
        with _workplace(folder) as hidden:
            _replaceable(folder, names, inputs)
            draft = Draft(hidden / "new", hidden / "old")
            for path in draft:
                path.mkdir()
            yield draft
            write_record(draft.files, facts)
            # The user may have saved something here while the run went on.
            _swap(folder, _replaceable(folder, (path.name for path in draft.files.iterdir()), inputs), draft)
    except Timeout:
        raise InputError(f"Another run is writing to {folder}. Wait for it, or use another folder.") from None
    except OSError as error:
        remedy = (
            "Free some space"
            if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
            else "Check that you may write there and that no program has its files open"
        )
        raise InputError(
            f"Cannot write to {folder}: {error.strerror or error}. Nothing in it was changed. "
            f"{remedy}, or use another folder."
        ) from error


@contextmanager
def _workplace(folder: Path) -> Iterator[Path]:
    """An empty hidden folder, for this run alone. What a killed run left in it is cleared."""
    is_new = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    hidden, lock = folder / ".truepath-partial", folder / ".truepath-lock"
    with FileLock(lock, blocking=False):
        try:
            shutil.rmtree(hidden, ignore_errors=True)
            hidden.mkdir()
            yield hidden
        finally:
            shutil.rmtree(hidden, ignore_errors=True)
            with suppress(OSError):
                lock.unlink()
                if is_new:
                    folder.rmdir()


def _replaceable(folder: Path, names: Iterable[str], inputs: Sequence[Path]) -> list[Path]:
    """The earlier run's files, or an error if anything else stands in the way."""
    recorded = recorded_outputs(folder)
    claimed = {name.lower() for name in (*names, *(recorded or ()), RECORD)}
    found = sorted(path for path in folder.iterdir() if path.name.lower() in claimed)
    for path in found:
        if path.exists() and any(given.exists() and path.samefile(given) for given in inputs):
            fault = "is an input of this run"
        elif recorded is not None and path.name == RECORD:
            continue
        elif recorded is None or path.name not in recorded:
            fault = "was not written by an earlier run"
        elif not path.is_file() or checksum(path) != recorded[path.name]:
            fault = "has been changed since it was written"
        else:
            continue
        raise InputError(f"{path} {fault}, and would be lost. Move it, or write to another folder.")
    return found


def _swap(folder: Path, earlier: list[Path], draft: Draft) -> None:
    """The record is last out and first in, so at every moment it lists all the tables that are there."""
    leaving = sorted(earlier, key=lambda path: path.name == RECORD)
    coming = sorted(draft.files.iterdir(), key=lambda path: path.name != RECORD)
    with ExitStack() as undo:
        for paths, place in ((leaving, draft.scratch), (coming, folder)):
            for path in paths:
                undo.callback(path.replace(place / path.name).replace, path)
        undo.pop_all()


def write_record(folder: Path, facts: dict[str, Any]) -> None:
    """Record these facts, and every file in the folder."""
    outputs = {path.name: checksum(path) for path in sorted(folder.iterdir())}
    record = {"program": "truepath", "format": FORMAT, **facts, "outputs": outputs}
    (folder / RECORD).write_text(json.dumps(record, indent=2, default=str) + "\n", encoding="utf-8")


def recorded_outputs(folder: Path) -> dict[str, str] | None:
    """The checksum of each file that an earlier run wrote here, or None if there is no record of ours."""
    try:
        record = json.loads((folder / RECORD).read_bytes())
        ours = (record["program"], record["format"]) == ("truepath", FORMAT)
        return dict(record["outputs"]) if ours else None
    except OSError, ValueError, KeyError, TypeError:
        return None
