"""All the work on one animal. The fit stays in the process that made it, and only tables come back."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from truepath.analysis.along import Along
from truepath.analysis.checks import check_columns, residual_columns
from truepath.analysis.metrics.movement import Movement, measure
from truepath.analysis.metrics.resolution import Scales
from truepath.analysis.times import times_for
from truepath.arrays import Columns
from truepath.inference.bayes.chains import SamplingPlan
from truepath.inference.fits.base import TrackFit
from truepath.outputs.plot_data import Sketch
from truepath.outputs.tables import (
    PART_ROWS,
    assemble,
    draw_parts,
    fate_columns,
    parameter_table,
    position_columns,
)
from truepath.run.api.fitting import MODEL_NAMES, Method, fit_animal, method_for
from truepath.run.api.outcome import Outcome
from truepath.run.api.sampling import sampler_for
from truepath.run.batch.settings import Settings
from truepath.run.batch.spool import Spool
from truepath.run.comparing import comparison_table, methods_for
from truepath.tracks import Animal
from truepath.tracks.clock import Stamps


class Job(NamedTuple):
    animal: Animal
    settings: Settings
    asked: Stamps | None  # the animal's times in the table `settings.at`
    scales: Scales  # the run's, so the one way in which the other animals matter


@dataclass
class Result:
    summary: dict[str, Any]  # the animal's row of animals.csv
    fates: Columns = field(default_factory=dict)  # a row for each of its fixes
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)  # its rows of each short table, by name
    spools: dict[str, Spool] = field(default_factory=dict)  # and of each long one
    units: tuple[str, str] = ("m", "h")  # of length and time

    @classmethod
    def of_failure(cls, animal: Animal, message: str) -> Self:
        return cls(Outcome(animal.id, "failed", message, animal.rows).summary())

    @property
    def ok(self) -> bool:
        return bool(self.summary["status"] == "ok")


def method_of(settings: Settings) -> Method:
    copying, calibration = settings.copying, settings.calibration
    if settings.bayes:
        return sampler_for(
            settings.model, SamplingPlan(seed=settings.seed), copying=copying, calibration=calibration
        )
    return method_for(settings.model, copying=copying, calibration=calibration)


def run_job(job: Job, folder: Path) -> Result:
    """Fit the animal and make its tables, the long ones in `folder`. Only the machine's faults are raised."""
    try:
        outcome = fit_animal(job.animal, method_of(job.settings), job.settings.gap)
        movement = measure(outcome.fit, job.scales, job.settings.seed) if outcome.fit else None
        result = Result(outcome.summary(movement))
        if outcome.fit and movement:
            _tabulate(outcome.fit, movement, job, folder, result)
    except (OSError, MemoryError):
        raise
    except Exception as error:
        return Result.of_failure(job.animal, f"The fit failed: {error!r}.")
    return result


def _tabulate(fit: TrackFit, movement: Movement, job: Job, folder: Path, result: Result) -> None:
    settings = job.settings
    stamps = times_for(fit.track, settings.step) if job.asked is None else job.asked
    if job.asked is None and not len(stamps):
        note = "It has no positions, as no time of the grid falls on its track. Use a shorter step."
        result.summary["message"] = f"{note} {result.summary['message']}".strip()
    result.units = fit.track.length_unit, fit.track.clock.unit
    result.fates = fate_columns(fit)
    result.tables["parameters"] = parameter_table([fit], settings.intervals)
    result.spools["positions"] = Spool.of(_position_parts(fit, movement.along, stamps), folder / "positions")
    if settings.draws:
        parts = draw_parts(fit, stamps, settings.draws, settings.seed)
        result.spools["draws"] = Spool.of(parts, folder / "draws")
    if movement.windows:
        result.tables["windows"] = assemble([(fit.track.id, movement.windows)])
    checks = check_columns(fit, settings.seed) if settings.checks or settings.report else {}
    if settings.report:
        result.spools["sketch"] = Spool.of([vars(Sketch.of(fit, movement.along)), checks], folder / "sketch")
    if settings.checks:
        result.tables["residuals"] = assemble([(fit.track.id, residual_columns(fit))])
        result.tables["checks"] = assemble([(fit.track.id, checks)])
    if settings.compare:
        methods = methods_for(MODEL_NAMES, settings.copying, settings.calibration)
        result.tables["comparison"] = comparison_table(job.animal, methods, settings.gap)


def _position_parts(fit: TrackFit, along: Along, stamps: Stamps) -> Iterator[Columns]:
    # Each part costs a pass over the whole track, so none is shorter than the track.
    size = max(PART_ROWS, len(fit.track.time))
    for first in range(0, max(len(stamps), 1), size):
        part = position_columns(fit, stamps[first : first + size])
        if not all(np.isfinite(part[name]).all() for name in (*fit.track.frame.names, "major_95")):
            raise FloatingPointError("a position is not finite")
        yield part | along.at(fit.track, part["time"])
