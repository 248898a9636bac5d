"""The most probable parameters, by Fisher scoring.

The filter gives each fix's own log density, so one pass for each parameter yields both the gradient
and, from the spread of the fixes' scores, the curvature (Berndt, Hall, Hall and Hausman 1974). A few
iterations then suffice.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from truepath.arrays import Floats
from truepath.inference.maximum import maximise
from truepath.inference.state_space import StateSpace
from truepath.models import MODELS
from truepath.models.adaptive.model import AdaptiveModel
from truepath.models.adaptive.parameters import Column, Prior
from truepath.tracks.measurements import spread_stretches
from truepath.tracks.sensors.plausibility import believable_tau, hides_movement

_NUDGE = 1e-4
# No one fix may steer, as it would where a nudge tips the filter into a leap.
_LARGEST_SCORE = 30.0
_LONGEST_STEP = 1.5
# Multiples of the step to try, and shorter ones for when those fail.
_TRIALS = ([0.6, 1.5], [0.05, 0.2])
_ENOUGH_GAIN = 0.7
# Fixes to look at, and the most iterations on them. Far from the summit a few fixes point the way. More
# iterations predict no better, since the very summit gives rest too much credit (see hedging.py).
_STAGES = ((500, 5), (2500, 2), (20_000, 2))
_STRETCHES = 10
# A first guess at the error is not believed beyond this multiple of the sensor's usual one.
_WORST_GUESS = 9.0


class Estimated(NamedTuple):
    values: Floats
    spread: Floats  # (parameters, free parameters): a square root of the covariance

    def plausible(self, normals: Floats) -> Floats:
        """Rows of values from the normal approximation, for rows of standard normals."""
        return np.asarray(self.values + normals[:, : self.spread.shape[1]] @ self.spread.T)


def estimate(model: AdaptiveModel) -> Estimated:
    (size, iterations), *later = _STAGES if len(model) > 2 * _STAGES[1][0] else _STAGES[:2]
    part = _part(model, size)
    found = ascend(part.log_densities, model.prior, _first_guess(part), iterations)
    for size, iterations in later:
        found = ascend(_part(model, size).log_densities, model.prior, found.values, iterations)
    return found


def believable(model: AdaptiveModel) -> tuple[AdaptiveModel, Estimated]:
    """The model with its estimate, but with tau held if the estimate takes movement for error."""
    found = estimate(model)
    if Column.TAU in model.prior.free and hides_movement(model.told, np.exp(found.values[Column.TAU])):
        model = replace(model, prior=model.prior.holding(Column.TAU, at=np.log(believable_tau(model.told))))
        return model, estimate(model)
    return model, found


def tamed(model: AdaptiveModel, found: Estimated, normals: Floats) -> Floats:
    """Plausible rows, each pulled in until the posterior has fallen no more than a normal law's would.

    The ridges of this posterior bend, so the normal approximation's far draws fall off them.
    """
    part, values = _part(model, _STAGES[1][0]), found.plausible(normals)
    rows = np.vstack([found.values, values])
    heights = part.log_densities(rows).sum(axis=1) + model.prior.log_density(rows)
    due = 0.5 * (normals[:, : found.spread.shape[1]] ** 2).sum(axis=1)
    # Off a bent ridge the fall grows faster than the square of the distance.
    pull = (due / np.maximum(heights[0] - heights[1:], due)) ** (1 / 3)
    return np.asarray(found.values + pull[:, None] * (values - found.values))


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
        for lengths in _TRIALS:
            trials = values + np.outer(lengths, step @ axes)
            found = log_densities(trials)
            gains = found.sum(axis=1) + prior.log_density(trials) - height
            if gains.max() > 0:
                values, densities, gain = trials[gains.argmax()], found[gains.argmax()], gains.max()
                break
        if gain < _ENOUGH_GAIN:
            break
    return Estimated(values, axes.T @ np.linalg.cholesky(np.linalg.inv(information)))


def _first_guess(model: AdaptiveModel) -> Floats:
    """The prior's centre, unless the plain `ctcrw` does better: a corner of this model, hard to climb to."""
    if not model.errors.stated.scaled.all() or Column.TAU not in model.prior.free:
        return model.prior.mean
    beta, sigma, tau = maximise(StateSpace(MODELS["ctcrw"], model.errors.stated)).values
    # With no rest and no fast spells, `ctcrw` takes still more of the movement for error.
    if tau > _WORST_GUESS * model.told.usual_tau:
        return model.prior.mean
    plain, rate = model.prior.mean.copy(), np.array(beta * model.interval).clip(1e-4, 30)
    drift, _, variance, _, _ = MODELS["ctcrw"].steps([model.interval], beta)[:, 0]
    plain[: Column.FAST + 1] = np.log(sigma) + 0.5 * np.log(variance + drift**2 / (2 * beta))
    plain[[Column.DIRECTED, Column.DIRECTED_SLOPE, Column.FORGETTING]] = 4.0, 0.0, np.log(rate)
    plain[Column.TAU] = max(np.log(tau), plain[Column.TAU] - 1)
    guesses = np.array([model.prior.mean, plain])
    return np.asarray(guesses[model.log_densities(guesses).sum(axis=1).argmax()])


def _part(model: AdaptiveModel, size: int) -> AdaptiveModel:
    """Evenly spread stretches of the track, with this many fixes in all."""
    if len(model) <= size:
        return model
    return model.take(spread_stretches(len(model), _STRETCHES, size // _STRETCHES))
