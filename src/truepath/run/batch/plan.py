"""A run before any fitting: its input, read and checked, and cut into jobs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import pandas as pd
import pyarrow as pa

from truepath.analysis.metrics.resolution import Scales
from truepath.analysis.times import check_size, count_times
from truepath.errors import InputError
from truepath.outputs.asked import Asked
from truepath.outputs.gis import check_gis
from truepath.outputs.movehmm import Layout
from truepath.outputs.tables import check_draws
from truepath.reading import Reading, read_rows
from truepath.run.batch.job import Job, method_of
from truepath.run.batch.settings import Settings
from truepath.tracks import animals_of
from truepath.tracks.clock import stamps_of

# Less effort than this is over before a process could start.
WORTH_A_PROCESS = 10_000


@dataclass(frozen=True)
class Plan:
    settings: Settings
    reading_options: Mapping[str, Any]
    reading: Reading
    asked: Asked | None
    layout: Layout | None

    @classmethod
    def of(cls, files: Sequence[str | Path], settings: Settings, reading_options: Mapping[str, Any]) -> Self:
        method_of(settings)
        check_draws(settings.draws or 1)
        reading = read_rows(list(files), **reading_options)
        # Reading takes three times the memory that the fixes need, and the allocator would keep it.
        pa.default_memory_pool().release_unused()
        fixes = reading.usable_fixes()
        asked = None if settings.at is None else _read_asked(settings.at, fixes, reading_options)
        layout = None
        if "movehmm" in settings.export and settings.step is not None:
            layout = Layout.of(fixes, settings.step, settings.blank_beyond)
        return cls(settings, reading_options, reading, asked, layout)

    @property
    def inputs(self) -> list[Path]:
        return [*self.reading.files, *(Path(name).expanduser() for name in self.settings.files())]

    def jobs(self) -> list[Job]:
        """A job for each animal, in the order of the fixes. A run that is too large is refused here."""
        settings, asked, fixes = self.settings, self.asked, self.reading.usable_fixes()
        animals = list(animals_of(fixes))
        scales = Scales.of(animals, settings.resolution, settings.window, settings.gap)
        jobs = [
            Job(animal, settings, asked.times(animal.id) if asked else None, scales) for animal in animals
        ]
        rows = sum(map(_count_positions, jobs))
        check_size(max(settings.draws, 1) * rows)
        if {"gpkg", "geojson"}.intersection(settings.export):
            check_gis(fixes.columns, rows, "geojson" in settings.export)
        return jobs


def effort(job: Job) -> float:
    """Roughly, in fixes fitted. A row of output costs a small part of that."""
    fixes = len(job.animal.stamps)
    fitting = WORTH_A_PROCESS + 30 * fixes if job.settings.bayes else 100 + fixes
    return fitting + (1 + job.settings.draws) * (fixes + _count_positions(job)) / 100


def _count_positions(job: Job) -> float:
    own = count_times(job.animal.stamps, job.settings.step, job.settings.gap)
    return own if job.asked is None else len(job.asked)


def _read_asked(table: str | Path, fixes: pd.DataFrame, options: Mapping[str, Any]) -> Asked:
    """The table's dates are read as the fixes' are, and so are its columns if it has the same ones."""
    times, animals = stamps_of(fixes["time"].iloc[:1]), list(fixes["id"].unique())
    dating = {name: options.get(name) for name in ("date_order", "time_zone")}
    for shared in (("id", "time", "date"), ("id",), ("time", "date"), ()):
        try:
            return Asked.read(table, times, animals, **dating, **{name: options.get(name) for name in shared})
        except InputError as error:
            fault = str(error)
    if "--id" in fault or "--time " in fault:
        fault += " In the table of times, it is enough to name the columns id and time."
    raise InputError(fault)
