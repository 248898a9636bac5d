"""The exact sampler as a whole. Set TRUEPATH_REPLICATES for a longer, sharper calibration."""

import os
from dataclasses import replace

import numpy as np
import pytest
from oracles import switching, tiny
from scipy import stats
from scipy.special import logsumexp, softmax

from truepath.models.adaptive.exact import ExactSampler
from truepath.models.adaptive.model import AdaptiveModel
from truepath.models.adaptive.parameters import Column
from truepath.models.adaptive.simulation import simulate_fixes

REPLICATES = int(os.environ.get("TRUEPATH_REPLICATES", 30))
RANKS, THINNING = 5, 8


def test_two_parameters_against_quadrature_over_every_history():
    model, free = (
        tiny.model_of("round", [0, 1, 1.7], [0, 400 + 160j, 1500 - 900j]),
        [Column.MIDDLE, Column.TAU],
    )
    # Centred far from what the fixes say, so that the likelihood has work to do.
    prior = model.prior.holding(*(column for column in Column if column not in free))
    prior.mean[free] += -2.5, 2.5
    model = replace(model, prior=prior)
    ticks = np.linspace(-4, 4, 17)
    normals = np.stack(np.meshgrid(ticks, ticks), axis=-1).reshape(-1, 2)
    grid = prior.mean + (normals * prior.sd[free]) @ np.eye(len(Column))[free]
    heights = [logsumexp(switching.every_history(*tiny.tables(model, row), np.zeros(2))[2]) for row in grid]
    weights = softmax(heights - (normals**2).sum(axis=1) / 2)
    mean = weights @ grid[:, free]
    sd = np.sqrt(weights @ (grid[:, free] - mean) ** 2)
    assert (np.abs(mean - prior.mean[free]) / sd).max() > 0.4

    sampler = ExactSampler(model, prior.mean, np.tile(prior.mean, (20, 1)), np.random.default_rng(0))
    sampler.extend(250)
    scores = (sampler.rows[:, 50:, free].reshape(-1, 2) - mean) / sd
    np.testing.assert_allclose([scores.mean(axis=0), scores.std(axis=0) - 1], 0, atol=0.12)


def ranks(track, rng):
    """Of each parameter and of a position. Priors take their scale from the track, so one is held for all."""
    design = AdaptiveModel.of(track)
    truth = rng.normal(*design.prior)
    path, fixes = next(simulate_fixes(design, truth, rng))
    model = replace(design, errors=AdaptiveModel.of(replace(track, position=fixes)).errors)
    # The truth is itself a draw from the posterior, so a chain that starts there needs no burn-in.
    sampler, rows = ExactSampler(model, truth, truth[None], rng), [[*truth[design.prior.free], path[5].real]]
    for _ in range(RANKS - 1):
        values = [sampler.advance() for _ in range(THINNING)][-1]
        rows.append([*values[0, design.prior.free], sampler.paths[0, model.fix_knots[5], 0].real])
    return (np.array(rows[1:]) < rows[0]).sum(axis=0)


@pytest.mark.parametrize("kind", ["one axis", "argos"])
def test_the_truth_ranks_uniformly_among_the_draws(kind):
    track, rng = tiny.wandering(kind, 10), np.random.default_rng(1)
    found = np.array([ranks(track, rng) for _ in range(REPLICATES)])
    scores = stats.norm.ppf((found + rng.uniform(size=found.shape)) / RANKS)
    # Uniform ranks make these standard normal. A shift shows bias, and a spread shows a wrong width.
    assert np.abs(scores.mean(axis=0)).max() < 3.5 / np.sqrt(REPLICATES)
    assert np.abs(scores.std(axis=0) - 1).max() < 3.5 / np.sqrt(2 * REPLICATES)
