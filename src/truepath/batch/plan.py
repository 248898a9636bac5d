"""A run before any fitting: its input, read and checked, and cut into jobs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from truepath.batch.job import Job, method_of
from truepath.batch.settings import Settings
from truepath.metrics.resolution import Scales
from truepath.reading import Reading, read_rows, read_times
from truepath.tables.asked import Asked
from truepath.tables.times import check_size, count_times
from truepath.track import animals_of


@dataclass(frozen=True)
class Plan:
    settings: Settings
    reading_options: Mapping[str, Any]
    reading: Reading
    asked: Asked | None

    @classmethod
    def of(cls, files: Sequence[str | Path], settings: Settings, reading_options: Mapping[str, Any]) -> Self:
        method_of(settings)
        asked = None if settings.at is None else Asked(read_times(settings.at))
        return cls(settings, reading_options, read_rows(list(files), **reading_options), asked)

    @property
    def inputs(self) -> list[Path]:
        tables = (self.settings.at, self.reading_options.get("deployments"))
        return list(dict.fromkeys([*self.reading.files, *(Path(table) for table in tables if table)]))

    def jobs(self) -> list[Job]:
        """A job for each animal, in the order of the fixes. A run that would be too large is refused here."""
        animals = list(animals_of(self.reading.usable_fixes()))
        if asked := self.asked:
            asked.check(animals[0].stamps, [animal.id for animal in animals])
        settings = self.settings
        scales = Scales.of(animals, settings.resolution, settings.window, settings.gap)
        jobs = [
            Job(animal, settings, asked.times(animal.id) if asked else None, scales) for animal in animals
        ]
        check_size(max(settings.draws, 1) * sum(map(count_positions, jobs)))
        return jobs


def count_positions(job: Job) -> float:
    own = count_times(job.animal.stamps, job.settings.step, job.settings.gap)
    return own if job.asked is None else len(job.asked)
