import numpy as np
import pytest
from scipy.signal import lfilter

import truepath as tp
from truepath.inference.bayes.chains import SamplingPlan, run_until_good


class Autoregression:
    """Chains whose n draws are worth n (1 − ρ) / (1 + ρ) independent ones."""

    first_draws = 500

    def __init__(self, rho, chains=4, apart=0.0, noise=1.0):
        self.rho, self.noise, self.rng = rho, noise, np.random.default_rng(0)
        self.state, self.centres, self.made = np.zeros((chains, 1)), apart * np.arange(chains)[:, None], 0

    def extend(self, count):
        shocks = self.noise * self.rng.standard_normal((len(self.state), count))
        draws, self.state = lfilter([1], [1, -self.rho], shocks, zi=self.state)
        self.made += count
        return {"slow": draws + self.centres, "quick": self.rng.standard_normal(draws.shape)}


@pytest.mark.parametrize("count", [1, 4])
def test_sampling_goes_on_until_the_slowest_quantity_is_good(count):
    chains = run_until_good(Autoregression(0.9, count), SamplingPlan(chains=count), cap=10**6)
    slow, _ = chains.diagnoses
    assert chains.notes() == []
    assert 1000 <= slow.ess_bulk < 2500
    assert slow.ess_bulk == pytest.approx(count * chains.length / 19, rel=0.2)


def test_good_chains_stop_at_the_first_look():
    assert run_until_good(Autoregression(0), SamplingPlan(), cap=10**6).length == 500


def test_chains_that_disagree_stop_at_the_cap_and_say_so():
    chains = run_until_good(Autoregression(0, apart=1), SamplingPlan(max_draws=3000), cap=10**6)
    (note,) = chains.notes()
    assert chains["slow"].shape == (4, 3000)
    assert "stopped at 3,000 draws" in note
    assert f"slow has an R-hat of {chains.diagnoses[0].r_hat:.3f}" in note


def test_a_chain_that_never_moves_is_not_taken_for_good():
    assert (
        "slow has not moved"
        in run_until_good(Autoregression(0, noise=0), SamplingPlan(), cap=1000).notes()[0]
    )


def test_a_set_number_of_draws_is_kept_to_and_still_judged():
    sampler = Autoregression(0.9)
    chains = run_until_good(sampler, SamplingPlan(draws=100, burn_in=30), cap=50)
    assert (chains.length, sampler.made) == (100, 130)
    assert "raise draws" in chains.notes()[0]


@pytest.mark.parametrize(
    "bad", [{"chains": 0}, {"chains": None}, {"draws": 2.5}, {"burn_in": -1}, {"seed": "a"}, {"draws": 10**9}]
)
def test_impossible_plans_are_refused(bad):
    with pytest.raises(tp.InputError, match=next(iter(bad))):
        SamplingPlan(**bad)
