"""The config's `tracks` section, as the files and settings of a run."""

import glob
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple, Self

from truepath.catalogue import Settings
from truepath.errors import InputError
from truepath.sources import files_of

FOLDER = "results/tracks"
# The last file of a bundle of fits. After a checkpoint, Snakemake would take a half-filled folder for whole.
FINISHED = "finished"
POSTERIORS = "posteriors"
# Its content changes whenever an animal lacked memory, so that the next run tries that animal again.
RETRY = "retry"


class Tracks(NamedTuple):
    patterns: list[str]
    settings: Settings
    reading: dict[str, Any]

    @classmethod
    def of(cls, section: Mapping[str, Any]) -> Self:
        given = dict(section)
        patterns, reading = _listed(given.pop("files", [])), given.pop("read", {})
        tracks = cls(patterns, Settings(**given), reading)
        # Snakemake deletes a rule's outputs before it runs, so this cannot wait until then.
        for name in filter(_is_ours, tracks._names()):
            raise InputError(f"{name} is among the workflow's results, and would be lost. Move it elsewhere.")
        return tracks

    def files(self) -> list[Path]:
        if not self.patterns:
            raise InputError("Name the files to fit in the config, as in `tracks: {files: [seals.csv]}`.")
        return [path for pattern in self.patterns for path in _matching(pattern)]

    def stamps(self) -> dict[str, tuple[int, int]]:
        """The size and date of every file that the run may read.

        Snakemake alone would miss a change inside a folder, and a file that was replaced by an older one.
        """
        named = [path for name in self._names() for path in _matching(name)]
        found = [file for path in named for file in (files_of(path) if path.is_file() else _inside(path))]
        return {str(file): (file.stat().st_size, file.stat().st_mtime_ns) for file in found}

    def _names(self) -> list[str]:
        names = *self.patterns, *self.settings.files().values(), self.reading.get("deployments")
        given = [str(name) for name in names if name]
        # A shapefile keeps its columns and its CRS in files beside it.
        return given + [f"{name[:-3]}*" for name in given if name.lower().endswith(".shp")]


def _matching(pattern: str) -> list[Path]:
    """A name that matches nothing stays as it is, for the reader to complain of."""
    path = Path(pattern).expanduser()
    # Path.glob takes no absolute patterns.
    found = [] if path.exists() else glob.glob(str(path), recursive=True)  # noqa: PTH207
    return sorted(Path(name) for name in found if not _is_ours(name)) or [path]


def _inside(folder: Path) -> list[Path]:
    return [path for path in sorted(folder.rglob("*")) if path.is_file() and not _is_ours(path)]


def _is_ours(path: str | Path) -> bool:
    found = Path(path).expanduser().resolve()
    return any(found.is_relative_to(Path(own).resolve()) for own in (FOLDER, ".snakemake"))


def _listed(value: str | list[str]) -> list[str]:
    return [value] if isinstance(value, str) else value
