"""Simulation-based calibration (Talts et al. 2018, arXiv:1804.06788).

When parameters come from the prior and fixes from the model, the truth is just one more posterior draw,
so its rank among the draws is uniform. Set TRUEPATH_REPLICATES for a longer, sharper run.
"""

import os

import numpy as np
import pytest
from scipy import stats

import truepath as tp
from truepath.inference.bayes.chains import SamplingPlan
from truepath.inference.bayes.gaussian import sample_parameters
from truepath.inference.centred import state_space
from truepath.models import MODELS
from truepath.simulation import simulate
from truepath.tracks.measurements import Measurements

REPLICATES = int(os.environ.get("TRUEPATH_REPLICATES", 100))
RANKS = 20

# Each prior, and a draw from it that scipy makes.
LAWS = {
    "gamma": (tp.Uniform(0, 1), stats.uniform().rvs),
    "beta": (tp.LogNormal(0.5, 1), stats.lognorm(1, scale=0.5).rvs),
    "tau_position": (tp.LogNormal(3, 1), stats.lognorm(1, scale=3).rvs),
    "tau_velocity": (tp.LogNormal(1, 1), stats.lognorm(1).rvs),
    "sigma": (tp.HalfCauchy(2), stats.halfcauchy(scale=2).rvs),
    "tau": (tp.InverseGamma(3, 4), lambda **seed: stats.invgamma(3, scale=4).rvs(**seed) ** 0.5),
}


def ranks(model, method, axes, rng):
    """Of each parameter, the log-likelihood and an unseen position, on a track with every kind of fix."""
    truth = {p.name: LAWS[p.name][1](random_state=rng) for p in (*model.shape_parameters, model.sigma)}
    if truth.get("tau_velocity", 0) > truth.get("tau_position", 0):
        return ranks(model, method, axes, rng)
    tau = LAWS["tau"][1](random_state=rng)
    times = np.arange(16.0) if model.even_steps else rng.exponential(size=16).cumsum()
    path = simulate(model.name, truth, times, rng, axes=axes).points
    seen, unseen = np.array([0, 1, 2, 2, 3, 4, 6, 7, 10, 11, 12, 13, 14, 15]), 8

    scaled, minor = np.arange(len(seen)) % 4 > 0, rng.uniform(0.5, 1.5, len(seen))
    major = minor * (3 if axes == 2 else 1)
    direction = np.exp(1j * (axes - 1) * rng.uniform(0, np.pi, len(seen)))
    along, across = rng.standard_normal((2, len(seen))) * np.where(scaled, tau, 1)
    fixes = path[seen] + direction * (major * along + 1j * minor * across * (axes - 1))
    space = state_space(model, Measurements(times[seen], fixes, major, minor, direction, scaled, axes))

    priors, thinning = {name: LAWS[name][0] for name in space.names}, 200 if method == "gibbs" else 10
    chains = sample_parameters(
        space, rng, SamplingPlan(chains=1, draws=(RANKS - 1) * thinning), method, priors
    )
    rows = np.column_stack([draws[0, thinning - 1 :: thinning] for draws in chains.values()])
    positions = np.append(path[unseen], space.draw(rows, times[[unseen]], len(rows), rng))
    rows = np.vstack([[*truth.values(), tau], rows])
    table = np.column_stack([rows, space.log_likelihood(rows), positions.real])
    return (table[1:] < table[0]).sum(axis=0)


@pytest.mark.parametrize(
    ("name", "method", "axes"),
    [
        *((name, "marginal", 1 + i % 2) for i, name in enumerate(MODELS)),
        *(("crw", "gibbs", axes) for axes in (1, 2)),
    ],
)
def test_the_truth_ranks_uniformly_among_the_draws(name, method, axes):
    rng = np.random.default_rng(1)
    found = np.array([ranks(MODELS[name], method, axes, rng) for _ in range(REPLICATES)])
    scores = stats.norm.ppf((found + rng.uniform(size=found.shape)) / RANKS)
    # Uniform ranks make these standard normal. A shift shows bias, and a spread shows a wrong width.
    assert np.abs(scores.mean(axis=0)).max() < 3.5 / np.sqrt(REPLICATES)
    assert np.abs(scores.std(axis=0) - 1).max() < 3.5 / np.sqrt(2 * REPLICATES)
