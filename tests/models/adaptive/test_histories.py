"""The Kalman core given one history, against the dense Gaussian."""

import numpy as np
import pytest
from oracles import switching, tiny

from truepath.models.adaptive.histories import Given, History
from truepath.models.adaptive.model import AdaptiveModel


@pytest.fixture(params=tiny.KINDS)
def case(request):
    """`Given`, a history with a leap and wild fixes, and the dense mean and covariance at the times asked."""
    model, rng = AdaptiveModel.of(tiny.wandering(request.param, 12)), np.random.default_rng(1)
    (course, law), knots, ladder = tiny.tables(model), model.knots, model.ladder(model.prior.mean)
    parts = np.array([rng.choice(np.flatnonzero(row[:-1])) for row in switching.part_chances(course, law)])
    parts[[0, 6]] = course.parts.shape[1]
    levels, leaps = rng.integers(len(law.share), size=len(model.spans)), (np.array([3]), np.array([1e7]))
    history = History(model.prior.mean, levels.astype(np.int8), parts.astype(np.int8), leaps)
    asked = np.array(
        [knots[-1] + 2, knots[3:5].mean(), knots[0] - 1, knots[2], *rng.uniform(0, knots[-1], 3)]
    )

    clock = np.union1d(knots, asked)
    spans = np.searchsorted(knots, clock[:-1], side="right") - 1
    on, lengths = levels[spans.clip(0, len(levels) - 1)], np.diff(clock) / model.interval
    steps = np.array(
        list(map(switching.step, lengths, ladder.speed[on], ladder.rate[on], ladder.diffusion[on]))
    )
    steps[:, 2] += 1e7 * (spans == 3) * lengths / model.spans[3]
    axes = 1 + course.planar
    prior = np.kron(switching.state_covariance(steps, 1e13)[::2, ::2], np.eye(axes))
    (offsets,), (errors,), (tame,) = switching.measurements(course, law.mixing, parts[None])
    seen, wanted = (
        (axes * np.searchsorted(clock, times)[:, None] + np.arange(axes)).ravel()
        for times in (knots[model.fix_knots], asked)
    )
    link = prior[seen[tame]][:, wanted]
    gain = np.linalg.solve((prior[seen][:, seen] + errors)[tame][:, tame], link).T
    mean = (gain @ offsets[tame]).reshape(-1, axes) + course.parts[0, -1, :axes]
    return Given(model, asked), history, mean, prior[wanted][:, wanted] - gain @ link


def test_smoothing(case):
    given, history, mean, covariance = case
    found, (times, axes) = given.smooth([history])[:, 0], mean.shape
    np.testing.assert_allclose(found[:, :axes], mean, atol=0.05)
    blocks = np.einsum("iaib->iab", covariance.reshape(times, axes, times, axes))
    np.testing.assert_allclose(found[:, [[2, 3], [3, 4]]][:, :axes, :axes], blocks, rtol=1e-4, atol=1)


def test_draws_have_the_right_mean_and_covariance_across_time(case):
    (given, history, mean, covariance), rng, count = case, np.random.default_rng(2), 800
    paths = np.array(list(given.draw([history] * count, rng)))
    offsets = np.stack([paths.real, paths.imag], axis=2)[..., : mean.shape[1]] - mean
    white = np.linalg.solve(np.linalg.cholesky(covariance), offsets.reshape(count, -1).T)
    assert np.abs(white.mean(axis=1)).max() < 4 / np.sqrt(count)
    assert np.abs(np.cov(white) - np.eye(len(white))).max() < 5 / np.sqrt(count)
