import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.tsa.stattools import acf

import truepath as tp
from benchmarks.metrics import switching_animal
from truepath.analysis.checks import autocorrelation, quantiles
from truepath.outputs.figures.checks import save_checks
from truepath.simulation import observe, simulate, thin

TRUE = {
    "crw": {"gamma": 0.7, "sigma": 4},
    "ctcrw": {"beta": 0.3, "sigma": 4},
    "brownian": {"sigma": 4},
    "irw": {"sigma": 1},
}


def fixes_of(model, seed=0, axes=2):
    rng = np.random.default_rng(seed)
    truth = simulate(model, TRUE[model], np.arange(600.0), rng, axes=axes)
    return observe(thin(truth, rng, share=0.7), rng, 3.0).table()


def share_outside(checks):
    return (~checks["observed"].between(checks["low"], checks["high"])).groupby(checks["check"]).mean()


@pytest.mark.parametrize(("model", "axes"), [("crw", 2), ("ctcrw", 2), ("brownian", 1)])
def test_the_right_model_passes_every_check(model, axes):
    fit = tp.fit(pd.concat(fixes_of(model, seed, axes).assign(id=str(seed)) for seed in range(3)), model)
    assert stats.kstest(fit.residuals()["east"], "norm").pvalue > 0.01
    assert ("north" in fit.residuals()) == (axes == 2)
    assert (share_outside(fit.checks()) < 0.13).all()


def test_a_wrong_model_fails_every_check():
    fit = tp.fit(switching_animal(1, 100.0).iloc[:, :6], "brownian")
    outside = share_outside(fit.checks())
    assert len(outside) == 5
    assert (outside > 0.25).all()


def test_replicates_have_each_fixs_own_error_ellipse():
    rng, size = np.random.default_rng(1), 2000
    errors = {"sd_east": 100.0, "sd_north": 5.0}
    points = {"x": rng.normal(0, 100, size), "y": rng.normal(0, 5, size)}
    (fit,) = tp.fit(pd.DataFrame({"time": np.arange(size), **points, **errors}), "brownian").tracks.values()
    steps = np.diff(next(fit.replicates(rng))) / np.sqrt(2)
    np.testing.assert_allclose([steps.real.std(), steps.imag.std()], [100, 5], rtol=0.07)


def test_autocorrelation_and_quantiles_agree_with_statsmodels_and_scipy():
    values = np.convolve(np.random.default_rng(2).normal(size=150), [1, 0.6])
    values -= values.mean()
    np.testing.assert_allclose(autocorrelation(values[None])["observed"], acf(values, nlags=24)[1:])
    expected, observed = stats.probplot(values, fit=False)
    np.testing.assert_allclose(quantiles(values[None])["observed"], observed)
    np.testing.assert_allclose(quantiles(values[None])["expected"], expected, atol=0.12)


@pytest.mark.parametrize("model", ["brownian", "irw", "ctcrw"])
def test_comparison_favours_the_true_model_over_the_same_fixes(model):
    fixes = fixes_of(model)
    table = tp.compare(fixes, ["brownian", "irw", "ctcrw"]).set_index("model")
    assert table.loc[model, "difference"] > -0.005
    assert table["difference"].min() < -0.05
    assert table["score"].is_monotonic_decreasing
    assert set(table["fixes"]) == {len(fixes) - 2}


def test_a_model_that_does_not_apply_says_why_it_has_no_score():
    fixes = fixes_of("ctcrw").assign(time=lambda table: table["time"] ** 1.1)
    last = tp.compare(fixes, ["crw", "ctcrw"]).iloc[-1]
    assert (last["model"], np.isnan(last["score"])) == ("crw", True)
    assert "evenly spaced" in last["message"]


def test_figures_draw_the_tables_even_for_three_fixes(tmp_path):
    fixes = fixes_of("ctcrw")
    fit = tp.fit(pd.concat([fixes.assign(id="$a$"), fixes[:3].assign(id="b")]), "irw")
    checks = fit.checks()
    own = checks[(checks["id"] == "$a$") & (checks["check"] == "steps")]
    np.testing.assert_array_equal(fit.plot_checks().axes[2].lines[0].get_ydata(), own["observed"])
    save_checks(checks, tmp_path / "checks.pdf", ("m", "h"))
    assert b"/Count 2" in (tmp_path / "checks.pdf").read_bytes()


def test_a_long_tracks_few_replicates_still_give_95_percent_ranges():
    held = []
    for seed in range(12):
        rng = np.random.default_rng(seed)
        truth = simulate("ctcrw", {"beta": 0.5, "sigma": 6}, np.arange(2000.0), rng)
        found = tp.fit(observe(truth, rng, 2.0).table(), "ctcrw").checks().query("check == 'turns'")
        held += list(found["observed"].between(found["low"], found["high"]))
        # Nine classes of 2,000 turns: no range is much wider than the binomial's.
        assert (found["high"] - found["low"]).max() < 0.08
    assert np.mean(held) > 0.88
