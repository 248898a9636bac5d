"""Both samplers against quadrature, with the priors' densities taken from scipy."""

import numpy as np
import pytest
from scipy import stats

import truepath as tp
from truepath.inference.bayes.chains import SamplingPlan
from truepath.inference.bayes.gaussian import sample_parameters
from truepath.inference.state_space import StateSpace
from truepath.models import MODELS
from truepath.simulation import observe, simulate
from truepath.tracks.measurements import Measurements


def space_of(name, truth, tau, size, start=None, rounding=0.0, model=None):
    rng = np.random.default_rng(3)
    fixes = observe(simulate(name, truth, np.arange(float(size)), rng), rng, tau)
    measurements = Measurements.of_unknown_error(*fixes, rounding=rounding)
    return StateSpace(MODELS[model or name], measurements, start)


def assert_matches_quadrature(space, chains, edges, log_prior):
    """`edges` bound the cells along each parameter. Each marginal's distribution function must agree."""
    grid = np.stack(np.meshgrid(*((e[1:] + e[:-1]) / 2 for e in edges), indexing="ij"), axis=-1)
    rows = grid.reshape(-1, len(edges))
    heights = (space.log_likelihood(rows) + log_prior(*rows.T)).reshape(grid.shape[:-1])
    mass = np.exp(heights - heights.max()) * np.prod(np.meshgrid(*map(np.diff, edges), indexing="ij"), axis=0)
    for axis, draws in enumerate(chains.values()):
        exact = np.moveaxis(mass, axis, 0).reshape(mass.shape[axis], -1).sum(axis=1).cumsum() / mass.sum()
        found = (draws.ravel() <= edges[axis][1:, None]).mean(axis=1)
        assert np.abs(found - exact).max() < 0.02, space.names[axis]


def sample(space, method="marginal", priors=None, effective_draws=12_000):
    plan = SamplingPlan(effective_draws=effective_draws, max_draws=400_000)
    chains = sample_parameters(space, np.random.default_rng(1), plan, method, priors)
    assert chains.notes() == []
    return chains


@pytest.mark.parametrize("method", ["marginal", "gibbs"])
def test_default_priors_with_tau_held_up_by_the_rounding(method):
    space = space_of("crw", {"gamma": 0.5, "sigma": 2}, 0.5, 12, rounding=0.4)
    step = stats.halfcauchy(scale=np.median(np.abs(np.diff(space.measurements.position))))
    edges = np.linspace(0, 1, 41), np.geomspace(0.2, 10, 61), np.geomspace(0.4, 6, 51)
    assert_matches_quadrature(
        space, sample(space, method), edges, lambda _, sigma, tau: step.logpdf(sigma) + step.logpdf(tau)
    )


@pytest.mark.parametrize("method", ["marginal", "gibbs"])
def test_a_given_start_lets_gamma_leave_the_unit_interval(method):
    space = space_of("crw", {"gamma": 0.3, "sigma": 2}, 1, 10, tp.Start(9, 4))
    priors = {"gamma": tp.Normal(0.2, 0.5), "sigma": tp.InverseGamma(2, 5), "tau": tp.InverseGamma(3, 2)}
    chains = sample(space, method, priors)

    def log_prior(gamma, sigma, tau):
        variances = stats.invgamma.logpdf(sigma**2, 2, scale=5) + stats.invgamma.logpdf(tau**2, 3, scale=2)
        return stats.norm.logpdf(gamma, 0.2, 0.5) + variances + np.log(sigma * tau)

    assert (chains["gamma"] < 0).mean() > 0.02
    edges = np.linspace(-1.5, 1.5, 61), np.geomspace(0.4, 8, 51), np.geomspace(0.2, 5, 51)
    assert_matches_quadrature(space, chains, edges, log_prior)


@pytest.mark.parametrize("method", ["marginal", "gibbs"])
def test_a_log_normal_prior_such_as_a_sensor_gives(method):
    space = space_of("crw", {"gamma": 0.5, "sigma": 2}, 0.5, 12)
    step = stats.halfcauchy(scale=np.median(np.abs(np.diff(space.measurements.position))))
    plan = SamplingPlan(effective_draws=12_000, max_draws=400_000)
    chains = sample_parameters(space, np.random.default_rng(1), plan, method, {"tau": tp.LogNormal(2, 0.8)})
    edges = np.linspace(0, 1, 41), np.geomspace(0.2, 10, 61), np.geomspace(0.03, 6, 61)
    assert_matches_quadrature(
        space,
        chains,
        edges,
        lambda _, sigma, tau: step.logpdf(sigma) + stats.lognorm.logpdf(tau, 0.8, scale=2),
    )


def test_priors_that_cut_the_posterior_short():
    space = space_of("ctcrw", {"beta": 0.5, "sigma": 2}, 1, 30)
    priors = {"beta": tp.Normal(0, 1), "sigma": tp.Uniform(0.5, 1.8), "tau": tp.LogNormal(2, 0.3)}
    edges = np.linspace(0, 2, 61), np.linspace(0.5, 1.8, 41), np.geomspace(0.4, 4, 51)
    assert_matches_quadrature(
        space,
        sample(space, priors=priors),
        edges,
        lambda beta, _, tau: stats.norm.logpdf(beta) + stats.lognorm.logpdf(tau, 0.3, scale=2),
    )


def test_default_priors_of_a_rate_and_of_sigma_beside_it():
    space = space_of("ctcrw", {"beta": 0.3, "sigma": 2}, 1, 20)
    step = stats.halfcauchy(scale=np.median(np.abs(np.diff(space.measurements.position))))

    def log_prior(beta, sigma, tau):
        x = 2 * beta
        reach = np.sqrt((x + 2 * np.expm1(-x) - np.expm1(-2 * x) / 2) / beta**3)
        rate = stats.lognorm.logpdf(beta, 2, scale=19**-0.5)
        return rate + step.logpdf(sigma * reach) + np.log(reach) + step.logpdf(tau)

    edges = np.geomspace(1e-3, 100, 61), np.geomspace(0.2, 500, 101), np.linspace(0, 3, 41)
    assert_matches_quadrature(space, sample(space), edges, log_prior)


@pytest.mark.parametrize("model", ["crw", "ctcrw"])
@pytest.mark.parametrize("tau", [0, 1])
def test_a_ridge_that_runs_out_on_to_a_boundary_is_sampled_efficiently(model, tau):
    """A Brownian animal is a limit of both models, and towards it persistence trades against error."""
    chains = sample(space_of("brownian", {"sigma": 1}, tau, 1000, model=model), effective_draws=1000)
    assert chains.length <= 6000


def test_a_prior_that_is_not_conjugate_is_refused_by_gibbs():
    space = space_of("crw", {"gamma": 0.5, "sigma": 2}, 1, 10)
    with pytest.raises(tp.InputError, match="For tau the Gibbs sampler takes"):
        sample(space, "gibbs", {"tau": tp.Normal(1, 1)})
