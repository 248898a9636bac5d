"""Positions averaged over the parameters' posterior.

Given the parameters a position is Gaussian, so its posterior is a mixture of Gaussians. A few dozen
well-spread rows of parameters stand for all the draws. They depend on no time asked for.
"""

import numpy as np

from truepath.arrays import Floats, Points
from truepath.inference.bayes.posterior import Posterior
from truepath.inference.bayes.priors import Priors
from truepath.inference.bayes.proposal import Proposal
from truepath.inference.state_space import StateSpace
from truepath.kalman.mixtures import squares_holding

_BLOCK = 4096
_GOLDEN_RATIO = (1 + 5**0.5) / 2
# Importance sampling spends about this many fixes on a round, within these bounds on its points.
_FIXES_A_ROUND, _ROUND_SIZES, _MOST_ROUNDS = 500_000, (48, 400), 6
# It stops once its points are worth this share of a round in independent draws.
_ENOUGH = 0.4


def resampled_values(priors: Priors, start: Floats, count: int) -> Floats:
    """Equally likely rows from the posterior, by adaptive importance resampling from near one row of values.

    The random numbers are the same on every call, so that positions depend on no seed.
    """
    posterior, rng = Posterior(priors), np.random.default_rng(0)
    size = int(np.clip(_FIXES_A_ROUND // len(priors.space.measurements), *_ROUND_SIZES))
    proposal = Proposal(posterior, posterior.modes(start[None]), size)
    for _ in range(_MOST_ROUNDS):
        proposal.explore(rng)
        weights = proposal.weights()
        if 1 / (weights @ weights) > _ENOUGH * size:
            break
        proposal.refit()
        proposal.add_components()
    chosen = np.searchsorted(weights.cumsum(), (np.arange(count) + 0.5) / count)
    return posterior.values(proposal.points[chosen])


def representatives(rows: Floats, count: int) -> Floats:
    """A stratified sample of equally likely rows, on a lattice over the quantiles of their last two columns.

    Those are sigma and tau, which between them set the size of a region.
    """
    strata = np.array_split(np.argsort(rows[:, -1], kind="stable"), min(count, len(rows)))
    other = rows[:, max(rows.shape[1] - 2, 0)]
    quantiles = (0.5 + _GOLDEN_RATIO * np.arange(len(strata))) % 1
    pairs = zip(strata, quantiles, strict=True)
    return rows[[each[np.argsort(other[each], kind="stable")[int(at * len(each))]] for each, at in pairs]]


def averaged(space: StateSpace, rows: Floats, time: Floats) -> tuple[Points, Floats, Floats]:
    """The mixture's mean, its covariance (xx, xy, yy), and the multiple of that which holds 95%."""
    mean = np.zeros(len(time), complex)
    within, between = np.zeros((2, 3, len(time)))
    sizes = np.empty((len(rows), len(time)), np.float32)
    for seen, values in enumerate(rows):
        position, covariance = space.smooth(values, time)
        offset = position - mean
        mean += offset / (seen + 1)
        between += seen / (seen + 1) * np.array([offset.real**2, offset.real * offset.imag, offset.imag**2])
        within += covariance
        sizes[seen] = covariance[0] + covariance[2]
    axes = space.measurements.axes
    sizes += (between[0] + between[2]) * (2 / axes / len(rows))
    multiple = np.empty(len(time))
    for first in range(0, len(time), _BLOCK):
        block = slice(first, first + _BLOCK)
        # Where the scale itself is unsure the tails are heavy, and χ²'s 95% point would hold too little.
        scales = np.maximum(sizes[:, block].T.astype(float, "C"), 1e-30)
        scales /= scales.mean(axis=1, keepdims=True)
        multiple[block] = squares_holding(0.95, axes * scales, 2 * axes * scales**2)
    return mean, (within + between) / len(rows), multiple
