import numpy as np
from scipy import stats

from truepath.models.adaptive.langevin import move
from truepath.models.adaptive.parameters import Prior


def test_chains_settle_on_a_skewed_posterior():
    """A normal sample's mean and log SD, whose curvature changes from place to place."""
    data, rng = np.array([0.3, -1.2, 2.5, 0.9, 0.4]), np.random.default_rng(0)
    prior = Prior(np.array([0.0, 7.0, 0.0]), np.array([2.0, 0.0, 1.0]))

    def terms(values):
        return -values[..., 2:] - ((data - values[..., :1]) / np.exp(values[..., 2:])) ** 2 / 2

    values = np.tile(prior.mean, (2000, 1))
    for _ in range(60):
        values = move(terms, prior, prior.free, values, rng)

    ticks = np.linspace(-6, 6, 601)
    grid = np.stack(np.broadcast_arrays(ticks[:, None], 7.0, ticks), axis=-1)
    mass = np.exp(terms(grid).sum(axis=-1) - ticks[:, None] ** 2 / 8 - ticks**2 / 2)
    for draws, margin in ((values[:, 0], mass.sum(axis=1)), (values[:, 2], mass.sum(axis=0))):
        ranks = np.interp(draws, ticks + 0.01, margin.cumsum() / margin.sum())
        assert stats.kstest(ranks, "uniform").pvalue > 0.01
    assert (values[:, 1] == 7).all()
