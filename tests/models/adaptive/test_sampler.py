from dataclasses import replace

import numpy as np
import pytest
from oracles import tiny
from scipy.special import softmax

from truepath.models.adaptive.estimation import estimate
from truepath.models.adaptive.model import AdaptiveModel
from truepath.models.adaptive.parameters import Column
from truepath.models.adaptive.sampler import ParameterSampler


@pytest.mark.parametrize("chains", [2, 8])
def test_the_chains_match_the_posterior_on_a_grid(chains):
    model, free = AdaptiveModel.of(tiny.wandering("round", 8)), [Column.FAST, Column.TAU]
    model = replace(model, prior=model.prior._replace(sd=model.prior.sd * np.isin(list(Column), free)))
    ticks = np.linspace(-5, 5, 41)
    rows = np.tile(model.prior.mean, (len(ticks) ** 2, 1))
    rows[:, free] += np.dstack(np.meshgrid(ticks, ticks)).reshape(-1, 2) * model.prior.sd[free]
    chances = softmax(model.log_posterior(rows))
    mean = chances @ rows[:, free]
    sd = np.sqrt(chances @ (rows[:, free] - mean) ** 2)

    sampler = ParameterSampler(model, estimate(model), chains, 10, np.random.default_rng(0))
    sampler.extend(500 // chains)
    found = sampler.rows[..., free].reshape(-1, 2)
    np.testing.assert_allclose((found.mean(axis=0) - mean) / sd, 0, atol=0.2)
    np.testing.assert_allclose(found.std(axis=0) / sd, 1, atol=0.15)
