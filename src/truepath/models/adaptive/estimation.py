"""The most probable parameters, by Fisher scoring, and other plausible ones about them."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from truepath.arrays import Floats
from truepath.models.adaptive import starts
from truepath.models.adaptive.model import AdaptiveModel
from truepath.models.adaptive.parameters import Prior
from truepath.tracks.measurements import spread_stretches

# The search finds its way on a few fixes, and ends on more. These are several times what a track is worth,
# so still more would add little.
_FIRST_FIXES, _FIRST_ITERATIONS, _MOST_FIXES, _LAST_ITERATIONS = 500, 10, 1500, 4
_FEWEST_STRETCHES, _LONGEST_STRETCH = 4, 400
# Before sampling, this many more searches of this many iterations look for a higher optimum.
_RESTARTS, _LONG_SEARCH = 7, 20
# A row may be this many times less likely, in log density, than the normal approximation says.
_TOLERANCE = 1.5
_NUDGE, _LARGEST_SCORE, _LONGEST_STEP = 1e-4, 30.0, 2.0
# A search ends at a step that gains less log density than this. Plausible rows lie about 12 below the top.
_ENOUGH_GAIN, FINE_GAIN = 1.5, 0.5
_SECANTS, _LEAST_CURVATURE = 6, 0.2
# The Levenberg–Marquardt dampings and the step lengths that are tried together, one in each lane.
_DAMPINGS, _LENGTHS = np.array([(0, 0.5), (0, 1), (0, 2), (3, 1), (3, 2.5), (30, 1), (30, 3), (300, 0.3)]).T


class Estimated(NamedTuple):
    """The normal approximation to the posterior."""

    values: Floats
    spread: Floats  # (parameters, free parameters): a square root of the covariance

    def at(self, normals: Floats) -> Floats:
        """Rows of values, for rows of standard normals."""
        return np.asarray(self.values + normals @ self.spread.T)

    def even_normals(self, count: int) -> Floats:
        """Mirrored pairs with exactly unit variance on each axis, the same on every call."""
        half = np.random.default_rng(0).standard_normal((count // 2, self.spread.shape[1]))
        left, _, right = np.linalg.svd(half, full_matrices=False)
        half = left @ right
        half /= np.sqrt((half**2).mean(axis=0))
        return np.stack([half, -half], axis=1).reshape(count, -1)


def estimate(model: AdaptiveModel) -> Estimated:
    part = sample_of(model, _FIRST_FIXES)
    climb = partial(ascend, part.log_densities, model.prior, iterations=_FIRST_ITERATIONS, weight=part.weight)
    values = climb(starts.first_guess(part)).values
    for start in starts.rivals(part, values):
        both = np.array([values, climb(start).values])
        values = both[part.log_posterior(both).argmax()]
    values, part = starts.second_guess(part, values), evidence_of(model)
    return ascend(part.log_densities, model.prior, values, _LAST_ITERATIONS, part.weight)


def best_of_many(model: AdaptiveModel, rng: np.random.Generator) -> Estimated:
    """The highest optimum from long searches, which start at the estimate and at random points about it."""
    first, prior = estimate(model).values, model.prior
    shifts = 0.5 * prior.sd * rng.standard_normal((_RESTARTS, len(first)))
    found = [
        ascend(model.log_densities, prior, start, _LONG_SEARCH, model.weight, FINE_GAIN)
        for start in (first, *first + shifts)
    ]
    return found[model.log_posterior(np.array([each.values for each in found])).argmax()]


def evidence_of(model: AdaptiveModel) -> AdaptiveModel:
    """The fixes from which the parameters are learnt."""
    return sample_of(model, _MOST_FIXES)


def plausible_values(model: AdaptiveModel, found: Estimated, count: int) -> Floats:
    """Rows from the posterior, by one step of implicit sampling (Chorin, Morzfeld and Tu 2010).

    A row that the posterior likes less than its normal approximation does is drawn in along its ray.
    """
    part, normals = sample_of(model, _FIRST_FIXES), found.even_normals(count)
    rows = np.vstack([found.values, found.at(normals)])
    heights = part.log_posterior(rows)
    due = _TOLERANCE * 0.5 * (normals**2).sum(axis=1)
    # The fall is steeper than a parabola where it goes wrong, hence the cube root.
    return found.at(normals * np.cbrt(due / np.maximum(heights[0] - heights[1:], due))[:, None])


def ascend(
    log_densities: Callable[[Floats], Floats],
    prior: Prior,
    values: Floats,
    iterations: int,
    weight: float = 1.0,
    enough: float = _ENOUGH_GAIN,
) -> Estimated:
    """`log_densities` maps rows of values to a row of log densities, each of which counts by `weight`.

    The information is the outer product of the scores (Berndt, Hall, Hall and Hausman 1974).
    """
    free, axes = prior.free, np.eye(len(values))[prior.free]
    precision = prior.sd[free] ** -2
    trail: list[tuple[Floats, Floats]] = []
    for _ in range(iterations):
        nudged = log_densities(np.vstack([values, values + _NUDGE * axes]))
        densities = nudged[0]
        scores = ((nudged[1:] - densities) / _NUDGE).clip(-_LARGEST_SCORE, _LARGEST_SCORE)
        gradient = weight * scores.sum(axis=1) - (values - prior.mean)[free] * precision
        information = weight * scores @ scores.T + np.diag(precision)
        trail.append((values[free], gradient))
        curvature = _corrected(information, trail[-_SECANTS - 1 :])
        steps = np.linalg.solve(curvature + _DAMPINGS[:, None, None] * np.eye(len(free)), gradient)
        steps *= (_LENGTHS / np.maximum(1.0, np.abs(steps).max(axis=1) / _LONGEST_STEP))[:, None]
        trials = values + steps @ axes
        gains = weight * (log_densities(trials) - densities).sum(axis=1)
        gains += prior.log_density(trials) - prior.log_density(values)
        if gains.max() > 0:
            values = trials[gains.argmax()]
        if gains.max() < enough:
            break
    return Estimated(values, axes.T @ np.linalg.cholesky(np.linalg.inv(information)))


def _corrected(information: Floats, trail: Sequence[tuple[Floats, Floats]]) -> Floats:
    """By damped BFGS updates (Powell 1978) from the last points and their gradients.

    Far from the optimum, or where the model fits badly, the scores alone overstate the curvature.
    """
    for (start, before), (end, after) in pairwise(trail):
        step, fall = end - start, before - after
        expected = information @ step
        due, found = step @ expected, step @ fall
        if found < _LEAST_CURVATURE * due:
            fall = expected + (fall - expected) * (1 - _LEAST_CURVATURE) * due / (due - found)
        information = information - np.outer(expected, expected) / due + np.outer(fall, fall) / (step @ fall)
    return information


def sample_of(model: AdaptiveModel, size: int) -> AdaptiveModel:
    """Evenly spread stretches of the track and its fastest one, with at most this many fixes in all."""
    if len(model) <= size:
        return model
    count = max(size // _LONGEST_STRETCH, _FEWEST_STRETCHES)
    length, guide, time = size // count, model.outline.guide, model.errors.stated.time
    travel = np.abs(guide[10:] - guide[:-10]) / np.sqrt(time[10:] - time[:-10] + model.interval)
    fastest = np.clip(travel.argmax() - length // 2, 0, len(model) - length) + np.arange(length)
    return model.take(np.union1d(spread_stretches(len(model), count - 1, length), fastest))
