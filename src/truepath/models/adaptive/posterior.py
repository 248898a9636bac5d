"""The posterior over paths: a set of histories, each at its own plausible parameters."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any, Self

import numpy as np

from truepath.arrays import Floats, Integers, Points
from truepath.kalman.lanes import WIDTH
from truepath.kalman.tracing import in_lanes
from truepath.models.adaptive import constants
from truepath.models.adaptive.histories import Histories, checkpoints_of, draw_histories, residuals_given
from truepath.models.adaptive.levels import Levels
from truepath.models.adaptive.model import AdaptiveModel
from truepath.models.adaptive.places import PlaceTable, known_places
from truepath.models.adaptive.regions import summarise
from truepath.models.adaptive.smoother import OUTWARD, Given, Timeline
from truepath.models.adaptive.state import LEVELS, Choices, Law
from truepath.threads import in_threads


class Posterior:
    def __init__(
        self, model: AdaptiveModel, values: Floats, places: PlaceTable, histories: list[Histories]
    ) -> None:
        """`values` has `WIDTH` rows for each item of `histories`."""
        self.model, self.values, self.places, self.histories = model, values, places, histories

    @classmethod
    def given(cls, model: AdaptiveModel, values: Floats, rng: np.random.Generator) -> Self:
        """With one history for each row of values."""
        track, laws = model.observations, list(model.laws(values))
        preparations: tuple[Callable[[], Any], ...] = (
            partial(checkpoints_of, track, laws[0]),
            partial(known_places, model.sightings, model.knots.time, model.interval, model.outline.fast),
        )
        checkpoints, places = in_threads(lambda prepare: prepare(), preparations)
        groups = zip(values.reshape(len(laws), WIDTH, -1), laws, _generators(rng, len(laws)), strict=True)

        def histories(rows: Floats, law: Law, rng: np.random.Generator) -> Histories:
            levels = model.levels(rows)
            drawn = draw_histories(track, law, in_lanes(levels.step**2), places, checkpoints, rng)
            beyond = _outward_levels(levels, drawn.levels[[-1, 0]], rng)
            return drawn._replace(levels=np.vstack([drawn.levels, *beyond]))

        found = in_threads(lambda group: histories(*group), groups)
        return cls(model, values, places.table, found)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.model, self.values, self.places, self.histories)

    def locate(self, time: Floats) -> tuple[Points, Floats, Floats]:
        """The best position at each time, and about it the covariance and the 95% ellipse."""
        (timeline, rows), errors = self._timeline(time), self.model.errors
        passes, parts = [given.smooth(timeline) for given in self._givens], []
        for _ in timeline.blocks():
            mixtures = np.concatenate(in_threads(lambda each: next(each), passes), axis=2).swapaxes(1, 2)
            parts.append(
                summarise(mixtures, constants.REGION_SHARE, errors.stated.axes == 2, errors.slow.lasting)
            )
        centres, covariances, ellipses = (np.hstack(each)[..., rows] for each in zip(*parts, strict=True))
        return centres + self.model.origin, covariances, ellipses

    def draw(self, time: Floats, count: int, rng: np.random.Generator) -> tuple[Points, Integers]:
        """Paths, and the number of each one's history. These take turns, so that few draws span them all."""
        (timeline, rows), groups = self._timeline(time), -(-count // WIDTH)
        chosen = rng.permutation(len(self._givens))[:groups]
        found = np.empty((groups, WIDTH, int(timeline.wanted.sum()), 2))
        shares = np.array_split(found, len(chosen))
        tasks = zip(chosen, _generators(rng, len(chosen)), shares, strict=True)
        in_threads(lambda task: self._givens[task[0]].draw(timeline, *task[1:]), tasks)
        sets = np.repeat(chosen, [len(each) for each in shares])
        kept = rng.permutation(groups * WIDTH)[:count]
        paths = found.view(complex).reshape(groups * WIDTH, -1)[kept[:, None], rows]
        lasting = self.model.errors.slow.lasting * rng.standard_normal((count, 2)).view(complex)
        paths += self.model.origin + lasting
        if self.model.errors.stated.axes == 1:
            paths.imag = 0.0
        return paths, sets[kept // WIDTH] * WIDTH + kept % WIDTH

    def speeds(self, time: Floats, histories: Integers) -> Floats:
        """(histories, times): that of the level on which each has the animal."""
        timeline, rows = self._timeline(time)
        knots = timeline.knot[timeline.wanted][rows]
        speeds = self.model.levels(self.values).steps.reshape(len(self.values), -1) / self.model.interval
        first = LEVELS * np.pad(self.model.knots.silent, (0, 2 * len(OUTWARD)))[knots]
        return np.array(
            [
                speeds[each, first + self.histories[each // WIDTH].levels[knots, each % WIDTH]]
                for each in histories
            ]
        )

    def weights(self) -> Floats:
        """Each fix's precision, as a share of what is usual for its kind."""
        trust = self.model.fix_tables.trust
        return np.asarray(
            np.mean([np.take_along_axis(trust, each.parts, 1).mean(1, float) for each in self.histories], 0)
        )

    def residuals(self) -> Points:
        """Innovations given one history, which are standard normal if the model is right. NaN where wild."""
        histories = self.histories[0]
        along, across = residuals_given(self.model.observations, self._givens[0].law, histories)[..., 0].T
        stated, wild = self.model.errors.stated, histories.parts[:, 0] == self.model.errors.part_count
        return np.where(
            wild, np.nan, (along + 1j * across) * stated.direction if stated.axes == 2 else along + 0j
        )

    @cached_property
    def _givens(self) -> list[Given]:
        laws = zip(self.model.laws(self.values), self.histories, strict=True)
        model = self.model
        knots = partial(Timeline.of, model.knots.time, model.observations.leaps, np.empty(0), model.interval)
        return [Given(model.observations, self.places, *each, lambda: knots()[0]) for each in laws]

    def _timeline(self, time: Floats) -> tuple[Timeline, Integers]:
        return Timeline.of(self.model.knots.time, self.model.observations.leaps, time, self.model.interval)


def _generators(rng: np.random.Generator, count: int) -> list[np.random.Generator]:
    """One for each thread's task. `spawn` would repeat those that the caller spawns from the same seed."""
    return [np.random.default_rng(seed) for seed in rng.integers(2**63, size=count)]


def _outward_levels(levels: Levels, starts: Choices, rng: np.random.Generator) -> Choices:
    """(ends, spans, WIDTH): beyond each end of the track. The chain is reversible, so one law serves both."""
    switches = levels.switches(np.diff(OUTWARD, prepend=0)).reshape(WIDTH, -1, LEVELS, LEVELS).cumsum(axis=-1)
    found, lanes = [starts], np.arange(WIDTH)
    for span, uniforms in enumerate(rng.random((len(OUTWARD), *starts.shape, 1))):
        found.append((switches[lanes, span, found[-1], :-1] < uniforms).sum(axis=-1))
    return np.array(found[1:], np.int8).swapaxes(0, 1)
