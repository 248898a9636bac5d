"""The levels of behaviour that a row of parameters describes, and how the animal switches between them.

From the slowest level to the fastest, the logarithm of the step is a parabola, and each rate is a straight
line on its own scale. The slowest level also pulls the animal home. On the next, the spot becomes home.
In a long silence that second level is sleep, in which the animal does not move at all. At the silence's ends
the slowest level is the way to or from the den.
"""

from typing import NamedTuple, Self

import numpy as np

from truepath.arrays import Floats
from truepath.models.adaptive import movement
from truepath.models.adaptive.cues import CUES
from truepath.models.adaptive.knots import AFTER, FIRST, INNER, LAST, SECOND, Bins
from truepath.models.adaptive.parameters import Column, logistic
from truepath.models.adaptive.state import LEVELS

# No level and no switch is ruled out, so that one surprise never costs more than a few fixes can repay.
_LEAST_SHARE, _LEAST_FLOW = 1e-3, 1e-3
_HEIGHT = np.linspace(-1, 1, LEVELS)
SETTLED = 1
_APART = np.abs(np.subtract.outer(np.arange(LEVELS), np.arange(LEVELS)))
# A cue favours the slowest third of the levels over the rest, or the reverse.
_RESTFUL = -np.tanh(2 * (_HEIGHT + 0.2))


class Levels(NamedTuple):
    """Each array starts (rows of parameters, LEVELS). Time is in the track's usual intervals."""

    motions: Floats  # with one more axis before the levels, for the values of `Knots.silent`
    steps: Floats  # likewise: the SD of a step of one interval, on each axis
    share: Floats  # of the time
    flow: Floats  # the chain's generator, made symmetric by √share
    responses: Floats
    sleeping: Floats  # the chance of sleeping through a long silence

    @classmethod
    def of(cls, values: Floats, least_step: Floats, least_forgetting: float) -> Self:
        value, x = values.T[..., None], _HEIGHT
        curve = value[Column.SLOW] * x * (x - 1) / 2 + value[Column.FAST] * x * (x + 1) / 2
        step = np.hypot(np.exp(curve + value[Column.MIDDLE] * (1 - x * x)), least_step[:, None])

        share = np.exp(value[Column.TILT] * x + value[Column.BULGE] * x * x)
        share = _LEAST_SHARE + (1 - LEVELS * _LEAST_SHARE) * share / share.sum(axis=-1, keepdims=True)
        root = np.sqrt(share)
        flow = (logistic(value[Column.SKIPPING])[..., None] ** (_APART - 1.0) + _LEAST_FLOW) * (_APART > 0)
        leaving = (flow @ root[..., None])[..., 0] / root
        flow -= leaving[..., None] * np.eye(LEVELS)
        flow *= (np.exp(value[Column.SWITCHING]) / (share * leaving).sum(axis=-1, keepdims=True))[..., None]
        responses = _RESTFUL[:, None] * values[:, None, Column.DAY_COS : Column.DAY_COS + CUES]
        return cls(
            *_with_sleep(_motions(value, step, least_forgetting), step),
            share,
            flow,
            responses,
            logistic(value[Column.SLEEPING]),
        )

    @property
    def step(self) -> Floats:
        return self.steps[:, 0]

    def switches(self, spans: Floats) -> Floats:
        """(rows, spans, LEVELS × LEVELS): the chance of each level after a span, from each level."""
        rates, modes = np.linalg.eigh(self.flow)
        root = np.sqrt(self.share)[..., None]
        terms = (modes / root)[:, :, None] * (modes * root)[:, None]
        decays = np.exp(np.minimum(rates, 0)[:, None] * spans[:, None])
        # Rounding must not make the rate of the stationary mode differ from zero.
        decays[..., -1] = 1.0
        return np.asarray(decays @ terms.reshape(len(rates), -1, LEVELS).mT).clip(min=1e-12)

    def switches_in(self, bins: Bins) -> Floats:
        """The same for each bin, allowing for sleep, and then from any level to the first knot's."""
        found, phase = self.switches(np.append(bins.spans, 1e12)), np.append(bins.kinds, 0)
        if not phase.any():
            return found
        table, (on_the_way, asleep) = found.reshape(len(found), -1, LEVELS, LEVELS), np.eye(LEVELS)[:2]
        either, chance = (on_the_way + asleep) / 2, self.sleeping[..., None, None]
        # Only a traveller has far to go to its den, or from it.
        travels = _HEIGHT > 0.5
        falling, leaving = np.where(travels[:, None], either, asleep), self.share * travels + 1e-12
        for spans, taken in (((SECOND, INNER), asleep), ((FIRST, LAST), on_the_way + asleep)):
            awake = table[:, np.isin(phase, spans)] * (1 - taken) + 1e-12
            table[:, np.isin(phase, spans)] = awake / awake.sum(axis=-1, keepdims=True)
        table[:, phase == FIRST] = (1 - chance) * table[:, phase == FIRST] + chance * falling + 1e-12
        table[:, phase == SECOND, :2] = table[:, phase == INNER, SETTLED:2] = asleep + 1e-12
        table[:, phase == LAST, SETTLED] = either + 1e-12
        table[:, phase == AFTER, 0] = (leaving / leaving.sum(axis=1, keepdims=True))[:, None]
        table[:, phase == AFTER, SETTLED] = self.share[:, None]
        return found


def _motions(value: Floats, step: Floats, least_forgetting: float) -> Floats:
    def line(middle: Column) -> Floats:
        return np.asarray(value[middle] + value[middle + 1] * _HEIGHT)

    forgetting, pull, follow = (
        np.exp(line(each)) for each in (Column.FORGETTING, Column.PULL, Column.FOLLOW)
    )
    forgetting = np.hypot(forgetting, least_forgetting)
    pull[:, :1] = np.exp(value[Column.HOMING])
    follow[:, SETTLED] = np.exp(value[Column.SETTLING, :, 0])
    # A pull undoes part of each step, which must be that much larger to come out the same size.
    variance, directed = step**2 * (1 + pull), logistic(line(Column.DIRECTED))
    # The variance of an integrated heading over one interval.
    reach = np.where(forgetting > 1e-4, 2 * (forgetting + np.expm1(-forgetting)) / forgetting**2, 1.0)
    motions = np.empty((*step.shape, movement.MOTION_SIZE))
    motions[..., movement.SPEED] = np.sqrt(variance * directed / reach)
    motions[..., movement.DIFFUSION] = variance * (1 - directed)
    motions[..., movement.WANDER] = (np.exp(value[Column.WANDER]) * step) ** 2
    motions[..., movement.FORGETTING] = forgetting
    motions[..., movement.PULL], motions[..., movement.FOLLOW] = pull, follow
    motions[..., movement.DRIFT_RATE] = np.exp(value[Column.DRIFT_RATE])
    return motions


def _with_sleep(motions: Floats, step: Floats) -> tuple[Floats, Floats]:
    """The motions and the steps as usual, within a long silence, and at its ends."""
    motions, step = np.stack([motions] * 3, axis=1), np.stack([step] * 3, axis=1)
    step[:, 1:, SETTLED] *= 1e-3
    step[:, 2, 0] = step[:, 0].max(axis=1)
    for own, size in ((motions[:, 1:, SETTLED], step[:, 1:, SETTLED]), (motions[:, 2, 0], step[:, 2, 0])):
        own[..., [movement.SPEED, movement.PULL]] = 0.0
        own[..., movement.DIFFUSION], own[..., movement.FORGETTING] = size**2, 2.0
    return motions, step
