"""A Metropolis–Hastings move that needs no tuning: part of a Newton step, plus matching noise.

With gradient g and curvature G, and a share a of the way to go, the proposal is

    x′ ~ Normal(x + a G⁻¹ g,  a (2 − a) G⁻¹),

which a Gaussian target always accepts, and which forgets x altogether at a = 1. As in `estimation`,
g and G both come from nudging each parameter once, so a move is two batches for all the chains. Their
errors cost efficiency and never correctness (Girolami and Calderhead 2011).
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from truepath.arrays import Floats, Integers
from truepath.models.adaptive.parameters import Prior

# From values (chains, rows, parameters) to log densities (chains, rows, blocks of the track).
Terms = Callable[[Floats], Floats]

_NUDGE = 1e-4
# Shares are drawn from this range, so that short moves get on where the target is far from Gaussian.
_SHARES = (0.05, 0.8)
# No proposal is scored this many prior SDs out, where the model's numbers would overflow.
_FURTHEST = 12.0


class _Slope(NamedTuple):
    height: Floats
    root: Floats  # G = root · rootᵀ
    pull: Floats  # root⁻¹ g

    def log_proposal(self, step: Floats, share: Floats) -> Floats:
        miss = (step[:, None] @ self.root)[:, 0] - share * self.pull
        volume = np.log(np.diagonal(self.root, axis1=1, axis2=2))
        return np.asarray((volume - miss**2 / (2 * share * (2 - share))).sum(axis=1))


def move(terms: Terms, prior: Prior, columns: Integers, values: Floats, rng: np.random.Generator) -> Floats:
    """Each chain's row of `values` after one move of some of its columns."""
    if not len(columns):
        return values
    here, share = _slope(terms, prior, columns, values), rng.uniform(*_SHARES, (len(values), 1))
    whitened = share * here.pull + np.sqrt(share * (2 - share)) * rng.standard_normal(here.pull.shape)
    step = np.asarray(np.linalg.solve(here.root.mT, whitened[..., None])[..., 0], float)
    furthest = np.abs(((values - prior.mean)[:, columns] + step) / prior.sd[columns]).max(axis=1)
    proposed = values.copy()
    proposed[:, columns] += step * (furthest < _FURTHEST)[:, None]
    there = _slope(terms, prior, columns, proposed)
    gain: Floats = there.height - here.height
    gain += there.log_proposal(-step, share) - here.log_proposal(step, share)
    return np.where((gain + rng.standard_exponential(len(values)) > 0)[:, None], proposed, values)


def _slope(terms: Terms, prior: Prior, columns: Integers, values: Floats) -> _Slope:
    nudges = _NUDGE * np.eye(values.shape[1] + 1, values.shape[1], -1)[np.append(0, columns + 1)]
    with np.errstate(all="ignore"):
        found = terms(values[:, None] + nudges)
    found = np.nan_to_num(found, nan=-1e30, posinf=-1e30, neginf=-1e30)
    scores, precision = ((found[:, 1:] - found[:, :1]) / _NUDGE).clip(-1e4, 1e4), prior.sd[columns] ** -2
    gradient = scores.sum(axis=2) - (values - prior.mean)[:, columns] * precision
    root = np.linalg.cholesky(scores @ scores.mT + np.diag(precision))
    pull = np.linalg.solve(root, gradient[..., None])[..., 0]
    return _Slope(found[:, 0].sum(axis=1) + prior.log_density(values), root, pull)
