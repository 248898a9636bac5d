"""The levels of behaviour that a row of parameters describes, and how the animal switches between them.

From the slowest level to the fastest, the logarithm of the step is a parabola, and each rate is a straight
line on its own scale. The slowest level also pulls the animal home. On the next, the spot becomes home.
"""

from typing import NamedTuple, Self

import numpy as np

from truepath.arrays import Floats
from truepath.models.adaptive import movement
from truepath.models.adaptive.cues import ASLEEP, CUES
from truepath.models.adaptive.parameters import Column, logistic
from truepath.models.adaptive.state import LEVELS

# No level and no switch is ruled out, so that one surprise never costs more than a few fixes can repay.
_LEAST_SHARE, _LEAST_FLOW = 1e-3, 1e-3
_HEIGHT = np.linspace(-1, 1, LEVELS)
_APART = np.abs(np.subtract.outer(np.arange(LEVELS), np.arange(LEVELS)))
# A cue favours the slowest third of the levels over the rest, or the reverse.
_RESTFUL = -np.tanh(2 * (_HEIGHT + 0.2))


class Levels(NamedTuple):
    """Each array starts (rows of parameters, LEVELS). Time is in the track's usual intervals."""

    step: Floats  # the SD of a step of one interval, on each axis
    motions: Floats
    share: Floats  # of the time
    flow: Floats  # the chain's generator, made symmetric by √share
    responses: Floats

    @classmethod
    def of(cls, values: Floats, least_step: Floats) -> Self:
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
        responses[..., ASLEEP] = (x == -1) * value[Column.ASLEEP]
        return cls(step, _motions(value, step), share, flow, responses)

    def switches(self, spans: Floats) -> Floats:
        """(rows, spans, LEVELS × LEVELS): the chance of each level after a span, from each level."""
        rates, modes = np.linalg.eigh(self.flow)
        root = np.sqrt(self.share)[..., None]
        terms = (modes / root)[:, :, None] * (modes * root)[:, None]
        decays = np.exp(np.minimum(rates, 0)[:, None] * spans[:, None])
        # Rounding must not make the rate of the stationary mode differ from zero.
        decays[..., -1] = 1.0
        return np.asarray(decays @ terms.reshape(len(rates), -1, LEVELS).mT).clip(min=1e-12)


def _motions(value: Floats, step: Floats) -> Floats:
    def line(middle: Column) -> Floats:
        return np.asarray(value[middle] + value[middle + 1] * _HEIGHT)

    forgetting, pull, follow = (
        np.exp(line(each)) for each in (Column.FORGETTING, Column.PULL, Column.FOLLOW)
    )
    pull[:, :1] = np.exp(value[Column.HOMING])
    follow[:, 1:2] = np.exp(value[Column.SETTLING])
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
