import numpy as np
import pandas as pd
import pytest
from scipy import stats

from truepath.studies.summary import summarise


@pytest.fixture(scope="module")
def rows():
    tau = np.random.default_rng(1).normal(4.2, 0.5, 400)
    rows = pd.DataFrame({"tau": tau, "tau_true": 4.0, "tau_low": tau - 0.8, "tau_high": tau + 0.8})
    rows = rows.assign(position_error=tau, linear_error=2 * tau, position_coverage=0.9, boundary=tau < 3.5)
    failures = pd.DataFrame({"status": ["failed"] * 100})
    return pd.concat([failures, rows.assign(status="ok")], ignore_index=True).assign(message="", fixes=9)


def indexed(batches):
    return summarise(batches).set_index(["quantity", "statistic"])


def test_each_statistic_and_its_error_match_a_bootstrap(rows):
    summary, tau = indexed([rows]), rows["tau"].dropna().to_numpy()
    definitions = {
        ("tau", "bias"): lambda tau: np.mean(tau - 4),
        ("tau", "relative_bias"): lambda tau: np.mean(tau / 4 - 1),
        ("tau", "rmse"): lambda tau: np.sqrt(np.mean((tau - 4) ** 2)),
        ("tau", "coverage"): lambda tau: np.mean(abs(tau - 4) <= 0.8),
        ("position_linear", "rmse"): lambda tau: np.sqrt(np.mean(4 * tau**2)),
        ("fit", "boundary"): lambda tau: np.mean(tau < 3.5),
    }
    for key, statistic in definitions.items():
        spread = stats.bootstrap([tau], statistic, n_resamples=2000, method="basic", random_state=1)
        assert summary.loc[key, "value"] == pytest.approx(statistic(tau), rel=1e-5)
        assert summary.loc[key, "standard_error"] == pytest.approx(spread.standard_error, rel=0.07)
    assert summary.loc[("tau", "width"), "value"] == 1.6
    assert summary.loc[("position", "ratio_to_linear"), "value"] == 0.5


def test_failures_are_counted(rows):
    summary = indexed([rows])
    assert summary.loc[("fit", "failed"), ["value", "replicates"]].tolist() == [0.2, 500]
    assert summary.loc[("tau", "bias"), "replicates"] == 400


def test_the_size_of_the_batches_changes_nothing(rows):
    batches = [rows[first : first + 70].dropna(axis=1, how="all") for first in range(0, 500, 70)]
    pd.testing.assert_frame_equal(indexed(batches), indexed([rows]), check_exact=True)
