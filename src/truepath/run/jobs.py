"""A job is all the work on one animal: its fit, and then its rows of each table."""

import pickle
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Literal, NamedTuple, Self

import numpy as np
import pandas as pd
lazy from loky import cpu_count
lazy from tqdm import tqdm

from truepath.analysis.barriers import barrier_of
from truepath.analysis.movement import Movement
from truepath.analysis.resolution import Scales
from truepath.analysis.study import FittedAnimal, Outcome
from truepath.analysis.times import count_times
from truepath.arrays import Columns
from truepath.catalogue import OUTPUTS, ExtraColumns, Settings, Table
from truepath.defaults import ADAPTIVE
from truepath.errors import InputError, TrackError
from truepath.inference.bayes.chains import SamplingPlan
from truepath.inference.bayes.gaussian import check_sampler
from truepath.inference.bayes.priors import checked_priors
from truepath.inference.fits.adaptive import AdaptiveFit
from truepath.inference.fits.adaptive_bayesian import BayesianAdaptiveFit
from truepath.inference.fits.base import TrackFit
from truepath.inference.fits.bayesian import BayesianFit
from truepath.inference.fits.gaussian import MaximumFit
from truepath.kalman.compiling import explaining_delay
from truepath.models import MODELS
from truepath.outputs.files import atomic_write
from truepath.run.workers import in_workers
from truepath.threads import in_threads, using_threads
from truepath.tracks import Animal, Track, lay_out
from truepath.tracks.clock import Stamps, stamps_of
from truepath.tracks.sensors.argos import argos_settings
lazy from truepath.inference.fits.barred import fit_with_barrier

MODEL_NAMES = (ADAPTIVE, *MODELS)
# Less effort than this is over before a process could start.
WORTH_A_PROCESS = 10_000
# More would wait on the interpreter's lock.
_MOST_THREADS = 4

type Cores = int | Literal["all"]

_DIED = "The process fitting this animal died. If memory ran out, use fewer cores."
_ADAPTIVE_ONLY, _GAUSSIAN_ONLY = ("copying", "calibration"), ("start", "fixed", "method", "priors")


def method_for(settings: Settings) -> Callable[[Track], TrackFit]:
    """The function from a track to its posterior. Settings that the model cannot use are refused."""
    name = settings.model
    if name not in MODEL_NAMES:
        raise InputError(f"There is no model {name!r}. Choose from {', '.join(MODEL_NAMES)}.")
    others, owners = (_GAUSSIAN_ONLY, ", ".join(MODELS)) if name == ADAPTIVE else (_ADAPTIVE_ONLY, ADAPTIVE)
    for given in (other for other in others if getattr(settings, other) is not None):
        raise InputError(f"`{given}` does not apply to {name}. Leave it out, or choose the model: {owners}.")
    plan = settings.sampling or SamplingPlan(seed=settings.seed)
    if name == ADAPTIVE:
        argos = argos_settings(settings.copying, settings.calibration)
        if settings.bayes:
            return partial(BayesianAdaptiveFit, plan=plan, argos=argos)
        return partial(AdaptiveFit, argos=argos)
    model, method = MODELS[name], settings.method or "marginal"
    if not settings.bayes:
        return partial(MaximumFit, model=model, start=settings.start, fixed=settings.fixed)
    check_sampler(method, model)
    priors = checked_priors(model, settings.priors)
    return partial(BayesianFit, model=model, plan=plan, method=method, priors=priors, start=settings.start)


class Job(NamedTuple):
    animal: Animal
    settings: Settings
    scales: Scales = Scales(np.nan)  # the fit alone needs none
    asked: Stamps | None = None

    @property
    def positions(self) -> float:
        """How many it will give."""
        if self.asked is not None:
            return len(self.asked)
        return count_times(self.animal.stamps, self.settings.step, self.settings.gap)

    @property
    def effort(self) -> float:
        """Roughly, in fixes fitted. A row of output costs a small part of that."""
        fixes = len(self.animal.stamps)
        fitting = WORTH_A_PROCESS + 30 * fixes if self.settings.bayes else 100 + fixes
        return fitting + (1 + self.settings.draws) * (fixes + self.positions) / 100


@dataclass(frozen=True)
class OnDisk:
    """Pickled objects that wait in a file, so that memory holds one at a time."""

    path: Path

    @classmethod
    def of(cls, parts: Iterable[Any], path: Path) -> Self:
        with atomic_write(path) as scratch, scratch.open("wb") as file:
            for part in parts:
                pickle.dump(part, file, pickle.HIGHEST_PROTOCOL)
        return cls(path)

    def __iter__(self) -> Iterator[Any]:
        with self.path.open("rb") as file:
            while file.peek(1):
                yield pickle.load(file)


@dataclass
class Result(Outcome):
    posterior: Iterable[TrackFit] = ()  # one, if it was kept
    tables: dict[str, Iterable[Any]] = field(default_factory=dict)  # the parts of each
    columns: dict[str, list[str]] = field(default_factory=dict)  # and their names
    movements: dict[object, Movement] = field(default_factory=dict)
    lacked_memory: bool = False

    @property
    def fit(self) -> TrackFit | None:
        return next(iter(self.posterior), None)

    @contextmanager
    def guard(self, what: str, vital: bool = False, strict: bool = True) -> Iterator[None]:
        """Turn a fault into a message. If the step was `vital`, the animal counts as not fitted.

        A fault of the disk is raised. So is one of the options, if `strict`: where no finished work is lost.
        """
        try:
            yield
        except Exception as error:
            if isinstance(error, OSError) or (strict and type(error) is InputError):
                raise
            if isinstance(error, MemoryError):
                self.lacked_memory = True
                self.messages.append(f"Memory ran out in {what}. Use fewer cores, or ask for less.")
            elif isinstance(error, InputError):
                self.messages.append(str(error))
            else:
                self.messages.append(f"{what[0].upper()}{what[1:]} failed: {error!r}.")
            if vital:
                self.status = "skipped" if isinstance(error, TrackError) else "failed"

    def answer(self, table: Table, animal: FittedAnimal, folder: Path | None = None) -> None:
        """Make the animal's rows of a table, in memory or in `folder`. Only its positions are vital."""
        self.tables[table.name], extra = [], []
        for each in OUTPUTS:
            if isinstance(each, ExtraColumns) and each.table == table.name and each.when(animal.settings):
                with self.guard(
                    f"its {each.per_animal.partition(':')[2].replace('_', ' ')}", strict=not folder
                ):
                    extra.append(_as_columns(resolve_name(each.per_animal)(animal)))
        with self.guard(f"its {table.name.replace('_', ' ')}", table.name == "positions", not folder):
            parts = self._parts(table, animal, extra)
            self.tables[table.name] = OnDisk.of(parts, folder / table.name) if folder else list(parts)

    def _parts(self, table: Table, animal: FittedAnimal, extra: list[Columns]) -> Iterator[Any]:
        found, done = resolve_name(str(table.per_animal))(animal), 0
        for part in map(_as_columns, [found] if isinstance(found, Mapping | pd.DataFrame) else found):
            if isinstance(part, dict):
                rows = slice(done, done := done + len(next(iter(part.values()))))
                for name, column in (item for columns in extra for item in columns.items()):
                    before = part[name] if name == "message" and name in part else None
                    part[name] = (
                        column[rows] if before is None else np.strings.strip(before + " " + column[rows])
                    )
                self.columns[table.name] = list(part)
            yield part


def fit_animal(animal: Animal, settings: Settings, saved: Path | None = None) -> Result:
    """Whatever is wrong with this animal goes into its result. A posterior that is `saved` is used again."""
    result = Result(animal.id, "ok", len(animal.stamps))
    with result.guard("the fit", vital=True):
        if saved and saved.is_file():
            (fit,) = OnDisk(saved)
        else:
            method, track = method_for(settings), lay_out(animal, settings.gap)
            if barrier := barrier_of(settings, track.frame.names):
                fit = fit_with_barrier(method, track, barrier)
            else:
                fit = method(track)
            if saved:
                OnDisk.of([fit], saved)
        result.posterior, result.fixes = [fit], len(fit.track.time)
        result.length_unit, result.time_unit = fit.track.length_unit, fit.track.clock.unit
    return result


def run_job(job: Job, folder: Path | None = None, saved: Path | None = None) -> Result:
    """Fit the animal. Given a `folder`, also make its tables there, and leave little in memory."""
    if folder and any(isinstance(each, Table) and not each.per_animal for each in job.settings.wanted()):
        saved = saved or folder / "posterior"
    result = fit_animal(job.animal, job.settings, saved)
    if folder and (fit := result.fit):
        animal = FittedAnimal(fit, *job, every_table=True)
        for table in job.settings.animal_tables():
            if result.status == "ok":
                result.answer(table, animal, folder)
        result.posterior = OnDisk(saved) if saved else ()
    return result


def count_cores(cores: Cores) -> int:
    if cores == "all":
        return int(cpu_count())
    if not (isinstance(cores, int | np.integer) and cores >= 1):
        raise InputError(f'cores is a whole number of 1 or more, or "all", and not {cores!r}.')
    return int(cores)


def run_jobs(jobs: Sequence[Job], cores: Cores, scratch: Path | None = None) -> list[Result]:
    """Results in the order of the jobs, with their tables in `scratch` if there is one."""
    cores, efforts = count_cores(cores), [job.effort for job in jobs]
    # The largest start first, so that no core waits long at the end.
    order = sorted(range(len(jobs)), key=lambda index: -efforts[index])
    if not jobs or (not scratch and (cores == 1 or _suit_threads(jobs[0].settings, cores))):
        with using_threads(cores), explaining_delay():
            found = in_threads(lambda index: run_job(jobs[index]), order)
        return [found[turn] for turn in np.argsort(order)]

    workers = min(len(jobs), cores, max(int(sum(efforts) / WORTH_A_PROCESS), 1))
    tasks = [partial(_run_aloud, jobs[i], scratch and scratch / str(i), cores // workers) for i in order]
    answers = in_workers(tasks, workers) if workers > 1 else enumerate(task() for task in tasks)
    shown = tqdm(answers, "Fitting", len(jobs), leave=False, unit="animal", disable=None)
    results = {order[turn]: answer for turn, answer in shown}
    return [
        results[index] or Result(job.animal.id, "failed", len(job.animal.stamps), [_DIED])
        for index, job in enumerate(jobs)
    ]


def _suit_threads(settings: Settings, cores: int) -> bool:
    """The default fit is mostly kernels, so a few threads do as well as processes, and start at once."""
    return (
        cores <= _MOST_THREADS and settings.model == ADAPTIVE and not (settings.bayes or settings.has_barrier)
    )


def _run_aloud(job: Job, folder: Path | None, threads: int) -> Result:
    with using_threads(threads), explaining_delay(folder and folder.with_name("compiling")):
        return run_job(job, folder)


def _as_columns(part: Any) -> Any:
    if isinstance(part, pd.DataFrame):
        own = part.drop(columns="id", errors="ignore").items()
        return {name: stamps_of(each) if each.dtype.kind == "M" else each.to_numpy() for name, each in own}
    return {name: np.atleast_1d(each) for name, each in part.items()} if isinstance(part, Mapping) else part
