"""The joint Gaussian of every fix and every position asked for, written out in full.

With 150 digits, a variance of 10⁶⁰ is as good as infinite and nothing cancels.
"""

import math
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from oracles.laws import Law, exact

VAST = Decimal(10) ** 60


class Posterior(NamedTuple):
    log_densities: np.ndarray  # of each fix given those before it; NaN where it has none
    squares: np.ndarray  # the squared Mahalanobis length of each fix's innovation
    mean: np.ndarray  # (times, axes)
    covariance: np.ndarray  # (times, axes, times, axes)

    @property
    def log_likelihood(self):
        return np.nansum(self.log_densities)


def posterior(model, values, fixes, asked=(), start=None):
    """`values` are the shape parameters, sigma and perhaps tau. In even steps, times are step numbers."""
    axes, seen = fixes.axes, fixes.axes * len(fixes.time)
    joint = np.kron(_prior(model, values, [*fixes.time, *asked], start), exact(np.eye(axes)))
    for i in range(len(fixes.time)):
        block = slice(axes * i, axes * (i + 1))
        joint[block, block] += _error(fixes, i, values[-1])[:axes, :axes]
    places = exact([fixes.position.real, fixes.position.imag]).T[:, :axes]
    mean = np.tile(places[0], len(joint) // axes)

    densities, squares = [], []
    for k, place in enumerate(places.ravel()):
        variance, surprise, column = joint[k, k], place - mean[k], joint[k + 1 :, k]
        squares.append(float(surprise**2 / variance) if variance < VAST * Decimal("1e-25") else math.nan)
        densities.append(-0.5 * (math.log(2 * math.pi * float(variance)) + squares[-1]))
        mean[k + 1 :] += column * (surprise / variance)
        joint[k + 1 :, k + 1 :] -= np.outer(column, column / variance)
    densities, squares = (np.reshape(each, (-1, axes)).sum(axis=1) for each in (densities, squares))
    if start and not start.first_fix_counts:
        densities[0] = squares[0] = math.nan
    shape = len(asked), axes
    covariance = joint[seen:, seen:].astype(float).reshape(2 * shape)
    return Posterior(densities, squares, mean[seen:].astype(float).reshape(shape), covariance)


def _prior(model, values, times, start):
    """The covariance of one axis's positions."""
    count = len(model.shape_parameters)
    law, noise = Law(model, values[:count]), exact(values[count]) ** 2
    knots = np.unique([np.floor(times), np.ceil(times)] if model.even_steps else times)
    position, velocity = VAST, min(noise * law.velocity_variance(), VAST)
    if law.velocity_variance() > 1e50:
        velocity = VAST
    if start:
        position = min(Decimal(start.position_variance), VAST)
        velocity = (
            velocity if start.velocity_variance is None else min(Decimal(start.velocity_variance), VAST)
        )

    state, centre = np.diag([position, velocity]), 0
    if (stationary := law.stationary()) is not None:
        state, centre = noise * stationary, VAST
    with_earlier = state[:, :1]  # the state's covariance with each position so far
    covariance = exact(np.zeros((len(knots), len(knots))))
    covariance[0, 0] = state[0, 0]
    for i, (before, now) in enumerate(pairwise(exact(knots)), start=1):
        transition, spread = law.over(now - before)
        state = transition @ state @ transition.T + noise * spread
        with_earlier = np.hstack([transition @ with_earlier, state[:, :1]])
        covariance[i, : i + 1] = covariance[: i + 1, i] = with_earlier[0]
    # Between even steps the path runs straight.
    weights = exact([np.interp(times, knots, unit) for unit in np.eye(len(knots))])
    weights /= weights.sum(axis=0)
    return weights.T @ covariance @ weights + centre


def _error(fixes, i, tau):
    cos, sin = exact([fixes.direction[i].real, fixes.direction[i].imag])
    root = np.array([[cos, -sin], [sin, cos]]) * exact([fixes.major[i], fixes.minor[i]])
    return root @ root.T * (exact(tau) ** 2 if fixes.scaled[i] else 1)
