"""The posterior over paths: a set of histories, each at its own plausible parameters."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, Self

import numpy as np

from truepath.arrays import Floats, Integers, Points
from truepath.kalman.lanes import WIDTH
from truepath.kalman.tracing import in_lanes, lane_array
from truepath.models.adaptive import constants
from truepath.models.adaptive.histories import Histories, draw_histories, residuals_given
from truepath.models.adaptive.levels import Levels
from truepath.models.adaptive.model import AdaptiveModel
from truepath.models.adaptive.places import known_places
from truepath.models.adaptive.regions import summarise
from truepath.models.adaptive.smoother import (
    OUTWARD,
    Given,
    Timeline,
    conditioned_steps,
    draw_forward,
    smooth_forward,
)
from truepath.models.adaptive.state import LEVELS, STATES, STORED, Choices


class Posterior:
    def __init__(
        self, model: AdaptiveModel, values: Floats, places: Floats, histories: list[Histories]
    ) -> None:
        """`values` has `WIDTH` rows for each item of `histories`."""
        self.model, self.values, self.places, self.histories = model, values, places, histories

    @classmethod
    def given(cls, model: AdaptiveModel, values: Floats, rng: np.random.Generator) -> Self:
        """With one history for each row of values."""
        places, found = (
            known_places(model.sightings, model.knots.time, model.interval, model.outline.fast),
            [],
        )
        for rows, law in zip(values.reshape(-1, WIDTH, values.shape[1]), model.laws(values), strict=True):
            levels = model.levels(rows)
            drawn = draw_histories(model.observations, law, in_lanes(levels.step**2), places, rng)
            beyond = (_outward_levels(levels, drawn.levels[end], rng) for end in (-1, 0))
            found.append(drawn._replace(levels=np.vstack([drawn.levels, *beyond])))
        return cls(model, values, places.table, found)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.model, self.values, self.places, self.histories)

    def locate(self, time: Floats) -> tuple[Points, Floats, Floats]:
        """The best position at each time, and about it the covariance and the 95% ellipse."""
        (timeline, rows), errors = self._timeline(time), self.model.errors
        states, parts = lane_array(len(self._givens), 2, STORED), []
        for block, number, steps in self._conditioned(self._givens, timeline):
            if not number:
                found = lane_array(len(states), int(block.wanted.sum()), 5)
            smooth_forward(block, steps, states[number], found[number])
            if number == len(states) - 1:
                mixtures = found.transpose(1, 0, 3, 2).reshape(found.shape[1], len(self.values), 5)
                parts.append(
                    summarise(mixtures, constants.REGION_SHARE, errors.stated.axes == 2, errors.slow.lasting)
                )
        centres, covariances, ellipses = (np.hstack(each)[..., rows] for each in zip(*parts, strict=True))
        return centres + self.model.origin, covariances, ellipses

    def draw(self, time: Floats, count: int, rng: np.random.Generator) -> tuple[Points, Floats]:
        """Paths, and at each time their speed. The histories take turns, so that few draws span them all."""
        (timeline, rows), groups = self._timeline(time), -(-count // WIDTH)
        chosen = rng.permutation(len(self._givens))[:groups]
        givens, knots = [self._givens[number] for number in chosen], timeline.knot[timeline.wanted]
        states, found, done = lane_array(groups, 2, STATES), np.empty((groups, WIDTH, len(knots), 2)), 0
        for block, number, steps in self._conditioned(givens, timeline):
            for group in range(number, groups, len(givens)):
                normals = rng.standard_normal((len(block.span), STATES, WIDTH))
                draw_forward(block, steps, normals, states[group], found[group, :, done:])
            done += int(block.wanted.sum()) * (number == len(givens) - 1)
        kept = rng.permutation(groups * WIDTH)[:count]
        paths = found.view(complex).reshape(groups * WIDTH, -1)[kept[:, None], rows] + self.model.origin
        paths += self.model.errors.slow.lasting * rng.standard_normal((count, 2)).view(complex)
        if self.model.errors.stated.axes == 1:
            paths.imag = 0.0
        speeds = np.vstack([self._speeds(number, knots[rows]) for number in chosen])
        return paths, speeds[kept % len(speeds)]

    def weights(self) -> Floats:
        """Each fix's precision, as a share of what is usual for its kind."""
        trust = self.model.parts.trust
        return np.asarray(
            np.mean([np.take_along_axis(trust, each.parts, 1).mean(1) for each in self.histories], 0)
        )

    def residuals(self) -> Points:
        """Innovations given one history, which are standard normal if the model is right. NaN where wild."""
        law, histories = self._givens[0]
        along, across = residuals_given(self.model.observations, law, histories)[..., 0].T
        stated, wild = self.model.errors.stated, histories.parts[:, 0] == self.model.parts.table.shape[1]
        return np.where(
            wild, np.nan, (along + 1j * across) * stated.direction if stated.axes == 2 else along + 0j
        )

    @cached_property
    def _givens(self) -> list[Given]:
        return [Given(*each) for each in zip(self.model.laws(self.values), self.histories, strict=True)]

    def _conditioned(self, givens: list[Given], timeline: Timeline) -> Iterator[tuple[Timeline, int, Floats]]:
        return conditioned_steps(self.model.observations, self.places, givens, timeline)

    def _speeds(self, number: int, knots: Integers) -> Floats:
        """(WIDTH, knots): that of the level on the span to each knot, in one set of histories."""
        steps = self.model.levels(self.values[number * WIDTH : (number + 1) * WIDTH]).steps
        silent = np.pad(self.model.knots.silent, (0, 2 * len(OUTWARD)))[knots]
        columns = LEVELS * silent + self.histories[number].levels[knots].T
        return np.take_along_axis(steps.reshape(WIDTH, -1) / self.model.interval, columns, axis=1)

    def _timeline(self, time: Floats) -> tuple[Timeline, Integers]:
        return Timeline.of(self.model.knots.time, self.model.observations.leaps, time, self.model.interval)


def _outward_levels(levels: Levels, start: Choices, rng: np.random.Generator) -> Choices:
    """Beyond an end of the track. The chain is reversible, so one law serves both ends."""
    switches = levels.switches(np.diff(OUTWARD, prepend=0)).reshape(WIDTH, -1, LEVELS, LEVELS).cumsum(axis=-1)
    found, lanes = [start], np.arange(WIDTH)
    for span, uniforms in enumerate(rng.random((len(OUTWARD), WIDTH, 1))):
        found.append((switches[lanes, span, found[-1], :-1] < uniforms).sum(axis=1))
    return np.array(found[1:], np.int8)
