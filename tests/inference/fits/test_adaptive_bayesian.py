import numpy as np
import pandas as pd
import pytest
from oracles.animals import wander

import truepath as tp

SHORT = {"chains": 2, "max_draws": 12, "burn_in": 3}


def argos_fixes():
    fixes = wander(30)[["x", "y"]] * 300
    time = pd.date_range("2020-01-01", periods=30, freq="h", tz="UTC")
    return fixes.assign(time=time, sensor="argos", **{"class": np.resize(["1", "B", "A"], 30)})


def test_the_default_model_is_sampled_and_says_when_it_stopped_short():
    fixes = wander(30)
    fit = tp.sample(fixes, seed=3, **SHORT)
    assert list(fit.chains) == list(tp.fit(fixes).parameters["parameter"])
    assert fit.chains["tau"].shape == (2, 12)
    assert fit.parameters["estimate"].tolist() == pytest.approx([np.median(d) for d in fit.chains.values()])
    assert "Sampling stopped at 12 draws" in fit.animals["message"].item()
    assert np.abs(fit.predict()["x"] - fixes["x"].to_numpy()).max() < 10
    assert len(fit.draw(3)) == 90
    np.testing.assert_array_equal(fit.chains["tau"], tp.sample(fixes, seed=3, **SHORT).chains["tau"])
    assert (fit.chains["tau"] != tp.sample(fixes, seed=4, **SHORT).chains["tau"]).any()


@pytest.mark.parametrize("copying", [0.0, 0.5, 1.0])
def test_copying_that_is_held_is_reported_but_not_diagnosed(copying):
    fit = tp.sample(argos_fixes(), copying=copying, **SHORT)
    assert fit.parameters.set_index("parameter").loc["copying", "estimate"] == pytest.approx(copying)
    assert "copying" not in fit.chains
    assert np.ptp(fit.chains["argos_scale"]) > 0


def test_fixes_that_share_a_time_or_never_move():
    fixes = wander(30)
    for odd in (fixes.assign(time=np.arange(30) // 2 * 1.0), fixes.assign(x=3.0, y=4.0)):
        fit = tp.sample(odd, **SHORT)
        assert np.isfinite(fit.predict()[["x", "y", "major_95"]]).all(axis=None)
        assert np.ptp(fit.chains["bout"], axis=1).all()


@pytest.mark.parametrize(
    "options", [{"method": "gibbs"}, {"priors": {"tau": tp.HalfCauchy(1)}}, {"model": "crw", "copying": 0.5}]
)
def test_options_of_the_other_kind_of_model_are_refused(options):
    with pytest.raises(tp.InputError, match="does not apply"):
        tp.sample(wander(30), **options)
