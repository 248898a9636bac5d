"""The ladder of activity levels, and how the animal moves on each and between them.

At level k,  dp = speed_k · v dt + √diffusion_k dW,  where v is a heading of unit variance that is
forgotten at rate_k. Speed multiplies the heading, so an animal that stops does so at once, and carries
no momentum into a gap. The level is a reversible Markov chain that mostly steps to its neighbours.
"""

from typing import NamedTuple, Self

import numpy as np

from truepath.arrays import Floats
from truepath.models import MODELS
from truepath.models.adaptive.course import LEVELS
from truepath.models.adaptive.parameters import Column, logistic

# Every level stays within reach of every other, so that one sudden flight is not taken for wild fixes.
_LEAST_SHARE, _LEAST_FLOW = 1e-3, 1e-3

_HEIGHT = np.linspace(-1, 1, LEVELS)
_APART = np.abs(np.subtract.outer(np.arange(LEVELS), np.arange(LEVELS)))


class Ladder(NamedTuple):
    """Each array is (..., LEVELS), for rows of parameters. Time is in the track's usual intervals."""

    step: Floats  # the SD of a step of one interval, on each axis
    speed: Floats
    rate: Floats
    diffusion: Floats
    share: Floats  # of the time
    flow: Floats  # (..., LEVELS, LEVELS): the chain's generator, made symmetric by √share

    @classmethod
    def of(cls, values: Floats, least_step: float) -> Self:
        value, x = np.moveaxis(values, -1, 0)[..., None], _HEIGHT
        curve = value[Column.SLOW] * x * (x - 1) / 2 + value[Column.FAST] * x * (x + 1) / 2
        step = np.exp(curve + value[Column.MIDDLE] * (1 - x * x)) + least_step
        rate = np.exp(value[Column.FORGETTING] + value[Column.FORGETTING_SLOPE] * x)
        odds = value[Column.DIRECTED] + value[Column.DIRECTED_SLOPE] * x
        drift, _, variance, _, _ = level_steps(np.ones(1), np.ones(1), rate, np.zeros(1))
        speed = step * np.sqrt(logistic(odds) / (drift**2 + variance))

        share = np.exp(value[Column.TILT] * x + value[Column.BULGE] * x * x)
        share = _LEAST_SHARE + (1 - LEVELS * _LEAST_SHARE) * share / share.sum(axis=-1, keepdims=True)
        root = np.sqrt(share)
        flow = (logistic(value[Column.SKIPPING])[..., None] ** (_APART - 1.0) + _LEAST_FLOW) * (_APART > 0)
        leaving = (flow @ root[..., None])[..., 0] / root
        flow -= leaving[..., None] * np.eye(LEVELS)
        flow *= (np.exp(value[Column.SWITCHING]) / (share * leaving).sum(axis=-1, keepdims=True))[..., None]
        return cls(step, speed, rate, step**2 * logistic(-odds), share, flow)

    def take(self, rows: slice) -> Self:
        return type(self)(*(part[rows] for part in self))

    def steps(self, intervals: Floats) -> Floats:
        """(..., intervals, 5, LEVELS)"""
        levels = (part[..., None, :] for part in (self.speed, self.rate, self.diffusion))
        return np.stack(level_steps(intervals[:, None], *levels), axis=-2)

    def switches(self, intervals: Floats) -> Floats:
        """(..., intervals, LEVELS, LEVELS): the chance of each level after an interval, from each level."""
        rates, modes = np.linalg.eigh(self.flow)
        root = np.sqrt(self.share)[..., None]
        left, right = (modes / root)[..., None, :, :], (modes * root).swapaxes(-1, -2)[..., None, :, :]
        decays = np.exp(np.minimum(rates, 0)[..., None, None, :] * intervals[:, None, None])
        return np.asarray((left * decays) @ right).clip(min=1e-12)


def level_steps(interval: Floats, speed: Floats, rate: Floats, diffusion: Floats) -> tuple[Floats, ...]:
    """The five entries of the core's steps. The arguments broadcast."""
    drift, decay, q_pp, q_pv, q_vv = map(np.asarray, MODELS["ctcrw"].step(interval, rate))
    noise = 2 * rate
    moved = noise * speed
    return speed * drift, decay, moved * speed * q_pp + diffusion * interval, moved * q_pv, noise * q_vv
