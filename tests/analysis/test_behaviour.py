from itertools import product

import numpy as np
import pandas as pd
import pytest
from made_up import after, read_table

import truepath as tp
from benchmarks.metrics import switching_animal
from truepath.kalman.markov import decode, expected_counts
from truepath.simulation.example import example_fixes

STATES = ["rest", "search", "travel"]
CHANCES, SHARES = ([f"{prefix}_{state}" for state in STATES] for prefix in ("p", "share"))


def switching(spells, seed=0, size=1.0, name="a", each=30):
    """Hourly fixes, with the state of the step to each."""
    rng, state = np.random.default_rng(seed), np.repeat(spells.split(), each)
    length, kappa = np.array(
        [{"rest": (1, 0), "search": (400, 0.3), "travel": (1500, 8)}[s] for s in state]
    ).T
    path = (size * rng.gamma(4, length / 4) * np.exp(1j * rng.vonmises(0, kappa).cumsum())).cumsum()
    path += 10 * rng.normal(size=2 * len(path)).view(complex)
    place = {"lon": path.real / 111_320, "lat": path.imag / 110_574}
    return pd.DataFrame({"id": name, "time": after(np.arange(len(path))), **place, "sensor": "gps"}), state


def test_the_recursions_agree_with_a_sum_over_every_sequence():
    rng, codes = np.random.default_rng(0), np.array([[0, 1, 1, 2, 0, 1]], np.int16)
    emissions = np.vstack([rng.random((2, 3)), np.ones(3)])
    switches, shares = rng.dirichlet(np.ones(3), 3), rng.dirichlet(np.ones(3))
    chances = np.zeros((6, 3))
    for states in product(range(3), repeat=6):
        moves = [shares[states[i]] if i in (0, 4) else switches[states[i - 1], states[i]] for i in range(6)]
        chances[range(6), states] += np.prod(moves) * emissions[codes[0], states].prod()
    total, sums, many = chances[0].sum(), np.zeros((6, 3)), codes.repeat(4000, axis=0)
    assert expected_counts(codes, emissions, switches, shares)[0] == pytest.approx(np.log(total))
    drawn = decode(many, emissions, switches, shares, rng.random(many.shape, np.float32), sums)
    np.testing.assert_allclose(sums / 4000, chances / total)
    np.testing.assert_allclose((drawn[..., None] == range(3)).mean(axis=0), chances / total, atol=0.03)


@pytest.mark.parametrize(
    ("spells", "size"),
    [
        ("rest search travel search rest travel", 1),
        ("rest search travel search rest travel", 10),
        ("search travel search travel", 1),
        ("rest travel rest travel", 0.5),
        ("rest search rest search", 1),
        ("rest rest rest", 1),
        ("search search search", 1),
        ("travel travel travel", 1),
    ],
)
def test_a_state_means_the_same_in_animals_fitted_one_by_one(spells, size):
    fixes, state = switching(spells, size=size)
    fit = tp.fit(fixes)
    found, budget = fit.predict(states=True), fit.animals.iloc[0]
    assert np.mean(found["state"] == state) > 0.93
    np.testing.assert_allclose(found[CHANCES].sum(axis=1), 1)
    for name in STATES:
        assert budget[f"share_{name}"] == pytest.approx(
            np.mean(state == name), abs=0.05 if name in state else 0.005
        )


def test_steps_of_twice_the_error_are_not_taken_for_rest():
    animals = [switching_animal(seed, 500.0) for seed in range(10, 13)]
    found = pd.concat([tp.fit(each.iloc[:, :6]).predict(states=True) for each in animals])
    moving = pd.concat(animals)["state"].to_numpy() != "rest"
    assert found["p_rest"][moving].mean() < 0.08


def test_slow_foraging_that_argos_error_hides_from_step_to_step_is_not_rest():
    """The example's seals never stop."""
    assert tp.fit(example_fixes()).metrics()["share_rest"].mean() < 0.2


def test_windows_share_out_the_whole_budget_and_gaps_have_no_state(run_fit):
    fixes, _ = switching("rest travel search rest", each=24)
    fixes.loc[48:, "time"] += pd.Timedelta(days=30)
    run_fit(fixes, "--window", "1d", "--no-report")
    days, whole = read_table("out/windows.csv"), read_table("out/animals.csv")
    assert list(days[SHARES].idxmax(axis=1)) == ["share_rest", "share_travel", "share_search", "share_rest"]
    np.testing.assert_allclose(days["hours_covered"] @ days[SHARES] / 94, whole[SHARES].iloc[0])
    assert read_table("out/positions.csv")["state"].iloc[30] == "travel"
    found = tp.fit(fixes, "ctcrw").predict(at=after([-5, 30, 300]), states=True)
    assert list(found["state"]) == ["", "travel", ""]
    assert list(found["p_rest"].isna()) == [True, False, True]
