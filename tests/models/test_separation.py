"""The pair's filter and simulation smoother, against the dense joint Gaussian."""

from types import SimpleNamespace

import numpy as np
import pytest
from scipy.stats import multivariate_normal

from truepath.models import separation


@pytest.fixture(scope="module")
def chain():
    rng, size = np.random.default_rng(0), 12
    time = np.append(0, rng.choice([0, 0.1, 0.5, 2], size - 1).cumsum())
    side = np.array([0.5, -0.5, 0.5, 0.5, 0, -0.5, -0.5, 0.5, -0.5, 0, 0.5, -0.5])
    position = np.append(0, rng.normal(size=(size - 1, 2)) @ [1, 1j])
    seen = separation.Sightings(time, position, rng.uniform(0.05, 0.3, size), side, rng.uniform(1, 2, size))
    span, _, values, _, _, *gains = separation._Chain.start(seen, rng)
    values[-1], laws = 2.0, np.empty((4, 2, size))
    for row in range(4):
        separation._fill_law(seen, span, values, row, laws)
    walk, regime = separation._walk(seen, values), np.array([0, 0, 1, 1, 3, 3, 3, 2, 2, 0, 0, 1])
    return SimpleNamespace(seen=seen, walk=walk, laws=laws, regime=regime, gains=gains, rng=rng)


def dense(chain):
    """The covariances of the separations, of those with the fixes, and of the fixes."""
    seen, walk, size = chain.seen, chain.walk, len(chain.regime)
    shocks = np.zeros((3 * size + 3, 3 * size + 3))
    shocks[:2, :2] = np.diag([1e4 * seen.pace[0] + seen.variance[0], 1])
    state, apart, fixes = np.eye(3, len(shocks)), [], []
    for i, (kept, gained) in enumerate(chain.laws[chain.regime, :, np.arange(size)]):
        own, (position, both, velocity) = slice(3 * i + 3, 3 * i + 6), walk.noise[:, i]
        shocks[own, own] = [[position, both, 0], [both, velocity, 0], [0, 0, gained]]
        state = np.array([[1, walk.drift[i], 0], [0, walk.decay[i], 0], [0, 0, kept]]) @ state
        state[:, own] += np.eye(3)
        apart.append(state[2] + walk.lead[i] * state[1])
        fixes.append(state[0] + seen.side[i] * apart[-1])
    apart, fixes = np.array(apart), np.array(fixes)[seen.side != 0]
    errors = np.diag(seen.variance[seen.side != 0])
    return apart @ shocks @ apart.T, apart @ shocks @ fixes.T, fixes @ shocks @ fixes.T + errors


def test_the_likelihood(chain):
    seen = chain.seen
    fixes = seen.position[seen.side != 0]
    expected = multivariate_normal(cov=dense(chain)[2]).logpdf([fixes.real, fixes.imag]).sum()
    found = separation._filter(seen, seen.position, chain.walk, chain.laws, chain.regime, *chain.gains)
    assert found - len(fixes) * np.log(2 * np.pi) == pytest.approx(expected)


def test_draws_of_the_separation(chain):
    seen, (prior, shared, fixes) = chain.seen, dense(chain)
    gain = np.linalg.solve(fixes, shared.T).T
    given = seen, chain.walk, chain.laws, chain.regime, *chain.gains, chain.rng
    own, velocity = np.array([separation._draw_separation(*given) for _ in range(4000)]).swapaxes(0, 1)
    drawn, variance = own + chain.walk.lead * velocity, np.diag(prior - gain @ shared.T)
    assert np.abs((drawn.mean(axis=0) - gain @ seen.position[seen.side != 0]) / variance**0.5).max() < 0.07
    assert drawn.var(axis=0) / 2 == pytest.approx(variance, rel=0.07)
