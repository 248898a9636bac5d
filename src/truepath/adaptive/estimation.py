"""The most probable parameters, by Fisher scoring.

The filter gives each fix's own log density, so one pass for each parameter yields both the gradient
and, from the spread of the fixes' scores, the curvature (Berndt, Hall, Hall and Hausman 1974). A few
iterations then suffice.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from truepath.adaptive.model import AdaptiveModel
from truepath.adaptive.parameters import Prior
from truepath.arrays import Floats, Integers

_NUDGE = 1e-4
# No one fix may steer, as it would where a nudge tips the filter into a leap.
_LARGEST_SCORE = 30.0
_LONGEST_STEP = 1.5
_ENOUGH_GAIN = 0.5
# Fixes to look at, and the most iterations on them. Far from the summit a few fixes point the way.
_STAGES = ((500, 6), (2500, 3), (20_000, 2))
_STRETCHES = 10


class Estimated(NamedTuple):
    values: Floats
    spread: Floats  # (parameters, free parameters): a square root of the covariance

    def plausible(self, normals: Floats) -> Floats:
        """Rows of values from the normal approximation, for rows of standard normals."""
        return np.asarray(self.values + normals[:, : self.spread.shape[1]] @ self.spread.T)


def estimate(model: AdaptiveModel) -> Estimated:
    found = Estimated(model.prior.mean, np.empty((0, 0)))
    for stage, (size, iterations) in enumerate(_STAGES):
        if stage < 2 or len(model) > 2 * _STAGES[stage - 1][0]:
            part = model if len(model) <= size else model.take(_stretches(len(model), size))
            found = ascend(part.log_densities, model.prior, found.values, iterations)
    return found


def ascend(
    log_densities: Callable[[Floats], Floats], prior: Prior, values: Floats, iterations: int
) -> Estimated:
    """`log_densities` maps rows of values to a row of log densities, one for each observation."""
    free, axes = prior.free, np.eye(len(values))[prior.free]
    precision, densities = prior.sd[free] ** -2, log_densities(values[None])[0]
    information = np.diag(precision)
    for _ in range(iterations):
        scores = (log_densities(values + _NUDGE * axes) - densities) / _NUDGE
        scores = scores.clip(-_LARGEST_SCORE, _LARGEST_SCORE)
        gradient = scores.sum(axis=1) - (values - prior.mean)[free] * precision
        information = scores @ scores.T + np.diag(precision)
        step = np.linalg.solve(information, gradient)
        step /= max(1.0, np.abs(step).max(initial=0.0) / _LONGEST_STEP)
        height, gain = densities.sum() + prior.log_density(values), 0.0
        for lengths in ([0.6, 1.5], [0.05, 0.2]):
            trials = values + np.outer(lengths, step @ axes)
            found = log_densities(trials)
            gains = found.sum(axis=1) + prior.log_density(trials) - height
            if gains.max() > 0:
                values, densities, gain = trials[gains.argmax()], found[gains.argmax()], gains.max()
                break
        if gain < _ENOUGH_GAIN:
            break
    return Estimated(values, axes.T @ np.linalg.cholesky(np.linalg.inv(information)))


def _stretches(length: int, size: int) -> Integers:
    firsts = np.linspace(0, length - size // _STRETCHES, _STRETCHES).astype(int)
    return np.unique(firsts[:, None] + np.arange(size // _STRETCHES))
