"""What a question is put to: one `FittedAnimal`, or the whole `Study`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import Any, Literal, Self, cast

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from truepath.analysis.barriers import barrier_of
from truepath.analysis.fine_draws import FineDraws
from truepath.analysis.measures import Interval, Measure, Ranks, check_measure_draws, draw_batches, estimate
from truepath.analysis.movement import Movement, movement_of
from truepath.analysis.resolution import Scales
from truepath.analysis.times import Asked, times_for
from truepath.arrays import Columns, Floats
from truepath.catalogue import Settings
from truepath.earth.barriers import Barrier
from truepath.errors import InputError
from truepath.inference.fits.base import Located, TrackFit
from truepath.limits import MAX_METRIC_STEPS
from truepath.reading import Reading
from truepath.tracks import Animal, Track
from truepath.tracks.clock import Duration, Stamps
from truepath.tracks.measurements import rows_among
from truepath.tracks.paths import Grid, Paths

MEASURE_DRAWS = 200

type PathFunction = Callable[[Paths], ArrayLike | Mapping[str, ArrayLike]]


class Remembering:
    def once[Answer](self, question: Callable[[Self], Answer]) -> Answer:
        """The answer to a question that several outputs show."""
        answers = vars(self).setdefault("_answers", {})
        if question not in answers:
            answers[question] = question(self)
        return cast(Answer, answers[question])


@dataclass
class FittedAnimal(Remembering):
    """One animal's posterior, with what the run asks of it."""

    fit: TrackFit
    fixes: Animal  # as they were read
    settings: Settings
    scales: Scales  # the run's, so the one way in which the other animals matter
    asked: Stamps | None = None  # its times in the table `settings.at`
    movements: dict[object, Movement] = field(default_factory=dict)  # those measured so far
    every_table: bool = False  # whether all the tables of its settings will be made, and so may share work
    located: tuple[Floats, Located] | None = None  # times in order, and what an earlier table found at them

    @property
    def id(self) -> str:
        return self.track.id

    @property
    def track(self) -> Track:
        return self.fit.track

    @cached_property
    def times(self) -> Stamps:
        """Those of its rows in positions.csv."""
        return times_for(self.track, self.settings.step) if self.asked is None else self.asked

    @property
    def movement(self) -> Movement:
        key = self.scales, self.settings.seed, self.settings.metric_draws
        if key not in self.movements:
            self.movements[key] = movement_of(self.fit, *key)
        return self.movements[key]

    def locate(self, time: Floats) -> Located:
        """The fit's, which costs a pass over the whole track unless these times are `located` already."""
        if self.located and (rows := rows_among(self.located[0], time)) is not None:
            return self.located[1].take(rows)
        return self.fit.locate(time)

    @cached_property
    def fine_draws(self) -> FineDraws:
        return FineDraws(self.fit, self.scales.resolution, self.settings.seed)

    def paths(self, step: Duration | None = None, draws: int = MEASURE_DRAWS) -> Iterator[Paths]:
        """Batches of draws over each whole segment, every `step`, or by default at the run's resolution."""
        track = self.track
        spacing = self.scales.resolution if step is None else track.clock.span(step)
        steps = (track.segments.last - track.segments.first).sum() / spacing
        if steps > max(MAX_METRIC_STEPS, 4 * len(track.time)):
            raise InputError(
                f"A path of {self.id} would have {steps:,.0f} steps, and the limit is {MAX_METRIC_STEPS:,}. "
                "Use a longer step."
            )
        return draw_batches(self.fit, Grid.even(track, spacing).time, draws, self.settings.seed)

    def measure(
        self, function: PathFunction, step: Duration | None = None, draws: int = MEASURE_DRAWS
    ) -> Columns:
        """The columns `estimate`, `low` and `high`. If it gives a dict, X, X_low and X_high for each key X.

        Values of shape (draws,) give one row, and those of shape (draws, n) give n rows.
        """
        check_measure_draws(draws, Ranks)
        names: list[str] = []

        def values(paths: Paths) -> Floats:
            found = function(paths)
            names[:] = found if isinstance(found, Mapping) else []
            arrays = found.values() if isinstance(found, Mapping) else [found]
            return np.stack([_one_row_a_draw(array, len(paths)) for array in arrays], axis=1)

        # The first draw comes alone, so that a result with a row for each time cannot pass for the draws'.
        batches = self.paths(step, draws)
        first = next(batches)
        values(first[:1])
        (found,) = estimate(chain([first], batches), Measure(values))
        each = [Interval(*rows) for rows in zip(*found, strict=True)]
        if not names:
            return each[0]._asdict()
        return {
            key: column
            for name, own in zip(names, each, strict=True)
            for key, column in own.columns(name).items()
        }


def _one_row_a_draw(values: ArrayLike, draws: int) -> Floats:
    array = np.asarray(values)
    if array.dtype.kind not in "biuf" or array.ndim not in (1, 2) or len(array) != draws:
        raise InputError(
            f"A measure gives a number for each draw, but for {draws} it gave {array.dtype} values of shape "
            f"{array.shape}. Draws are the rows, so reduce along the times, as in paths.lat.min(axis=1)."
        )
    return array.astype(float).reshape(draws, -1)


@dataclass
class Outcome:
    """What came of one animal, whether or not it could be fitted."""

    id: str
    status: Literal["ok", "skipped", "failed"]
    fixes: int
    messages: list[str] = field(default_factory=list)  # why it was not fitted, or what could not be made
    length_unit: str = "m"
    time_unit: str = "h"


class Study(Remembering, ABC):
    """Every animal of a run. Posteriors and long tables may wait on disk, so take the animals in turn."""

    settings: Settings
    scales: Scales
    fixes: pd.DataFrame
    reading: Reading
    asked: Asked | None
    outcomes: Sequence[Outcome]

    @property
    def ids(self) -> list[str]:
        """Those of the animals that were fitted."""
        return [each.id for each in self.outcomes if each.status == "ok"]

    @property
    def traits(self) -> pd.DataFrame:
        """The user's columns that are constant for an animal, indexed by id, for all the `outcomes`."""
        return self.reading.traits_of([each.id for each in self.outcomes])

    @property
    def units(self) -> tuple[str, str]:
        """Of length and of time."""
        return next((each.length_unit, each.time_unit) for each in self.outcomes if each.status == "ok")

    @property
    def barrier(self) -> Barrier | None:
        return barrier_of(self.settings, list(self.fixes.columns))

    def __iter__(self) -> Iterator[FittedAnimal]:
        return map(self.animal, self.ids)

    def pairs(self) -> Iterator[tuple[FittedAnimal, FittedAnimal]]:
        """Each two animals whose tracks overlap in time. Only two are in memory at once."""
        spans = [(animal.id, *animal.track.stamps[[0, -1]]) for animal in self]
        for number, (name, start, end) in enumerate(spans):
            others = [other for other, first, last in spans[number + 1 :] if first <= end and start <= last]
            if others:
                animal = self.animal(name)
                yield from ((animal, self.animal(other)) for other in others)

    @property
    @abstractmethod
    def remarks(self) -> list[str]:
        """Those made so far."""

    @abstractmethod
    def remark(self, sentence: str) -> None:
        """Tell the user something that belongs to no one animal."""

    @abstractmethod
    def animal(self, name: str) -> FittedAnimal: ...

    @abstractmethod
    def parts(self, table: str) -> Iterator[tuple[str, Any]]:
        """Each id with each part that the table's `per_animal` gave."""

    @abstractmethod
    def stacked(self, table: str) -> Iterable[pd.DataFrame]:
        """Those parts as DataFrames, with an `id` column."""

    @abstractmethod
    def table(self, name: str) -> pd.DataFrame:
        """A whole table, as it is written."""

    @abstractmethod
    def facts(self) -> dict[str, Any]:
        """The versions, settings and inputs, as in run.json."""
