"""Options and inputs that a Python user gives as the command line's would."""

import numpy as np
import pandas as pd
import pytest
from made_up import gps_track, herd

import truepath as tp
from truepath.simulation.example import example_fixes


def test_an_animal_with_no_usable_fix_is_listed():
    fit = tp.fit(pd.concat([gps_track("a"), gps_track("lost").assign(lon=None)]), "irw")
    assert fit.animals.set_index("id").loc["lost", "message"] == "It has no usable fix: no position."
    assert set(fit.predict()["id"]) == {"a"}


@pytest.mark.parametrize("kind", [list, pd.Series, pd.DatetimeIndex])
def test_bare_times_ask_for_every_animal(kind):
    fit = tp.fit(herd("a", "b"), "irw")
    times = fit.fixes["time"].iloc[[7, 3]].tolist()
    pd.testing.assert_frame_equal(fit.predict(at=kind(times)), fit.predict(at=pd.DataFrame({"time": times})))


def test_a_comparison_scores_the_copying_that_was_asked_for():
    fixes = example_fixes().query("id == 'seal_1'")[:150]
    free, held = (tp.compare(fixes, "adaptive", copying=share).iloc[0] for share in (None, 0))
    assert held["score"] < free["score"]
    assert held["parameters"] == free["parameters"] - 1


def test_a_comparison_counts_a_parameter_that_ends_on_its_boundary():
    fixes = pd.DataFrame({"time": np.arange(60.0), "x": np.arange(60.0) ** 2})
    assert "boundary" in tp.fit(fixes, "ctcrw").animals["message"][0]
    assert tp.compare(fixes, "ctcrw")["parameters"].tolist() == [3]


def test_a_misspelt_kind_of_interval_is_refused():
    with pytest.raises(tp.InputError, match="Choose from auto, wald, profile"):
        tp.fit(gps_track(), "irw").intervals("Profile")


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    tp.fit(gps_track(), "irw").export("~/path.parquet")
    assert (tmp_path / "path.parquet").is_file()
