import numpy as np
import pandas as pd
import pytest

import truepath as tp
from truepath.errors import InputError
from truepath.outputs.formats import write_csv
from truepath.simulation import simulate
from truepath.studies.data import generate
from truepath.studies.pilot import fit_pilot, with_pilot
from truepath.studies.replicate import batch, replicate
from truepath.tracks.quality import CLASSES

MOVEMENT = {"model": "ctcrw", "parameters": {"beta": 0.3, "sigma": 300}}
CELL = {
    "simulate": MOVEMENT | {"times": {"first": 0, "last": 150, "step": 0.5}},
    "thin": {"share": 0.5},
    "observe": {"tau": 200},
    "fit": {"model": "ctcrw"},
}
MIX = {"argos": {"1": 3, "B": 1}, "gps": {"2": 4}}


def test_a_replicate_is_what_the_public_functions_give_on_its_fixes():
    truth, animal = generate(CELL, 3)
    fit = tp.fit(pd.DataFrame({"time": animal.stamps, **animal.coordinates}), model="ctcrw")
    row = replicate(CELL, 3)
    for name, estimate, low, high in fit.parameters[["parameter", "estimate", "low", "high"]].to_numpy():
        assert [row[name], row[f"{name}_low"], row[f"{name}_high"]] == pytest.approx([estimate, low, high])
    miss = fit.predict(at=pd.DataFrame({"time": truth.times}))[["x", "y"]] - truth.table()[["x", "y"]]
    assert row["position_error"] == pytest.approx(np.sqrt((miss**2).sum(axis=1).mean()))


def test_a_replicate_does_not_depend_on_its_batch():
    cell = CELL | {"metrics": {"draws": 5}}
    assert batch(cell, [5, 2, 9]).iloc[1].to_dict() == replicate(cell, 2) != replicate(cell, 5) | {"seed": 2}


def test_cells_that_differ_in_their_schedule_follow_the_same_animal():
    assert np.array_equal(generate(CELL, 1)[0].points, generate(CELL | {"thin": {"fixes": 9}}, 1)[0].points)


@pytest.mark.parametrize("observe", [{"tau": 200}, {"argos": {"3": 3, "1": 1, "B": 1}}])
@pytest.mark.parametrize("axes", [1, 2])
def test_the_true_models_regions_cover(observe, axes):
    rows = batch(CELL | {"observe": observe, "simulate": CELL["simulate"] | {"axes": axes}}, range(15))
    assert rows["position_coverage"].mean() == pytest.approx(0.945, abs=0.02)
    assert (rows["position_error"] < rows["linear_error"]).all()


def test_a_mix_gives_each_kind_of_fix_its_share_and_its_published_error():
    movement = MOVEMENT | {"times": {"first": 1, "last": 20_000, "step": 1}}
    truth, animal = generate({"simulate": movement, "observe": MIX}, 1)
    kinds = [*(animal.quality.grade == CLASSES.index(name) for name in "1B"), animal.quality.hdop == 2]
    assert np.mean(kinds, axis=1) == pytest.approx([3 / 8, 1 / 8, 4 / 8], abs=0.01)
    errors = pd.DataFrame(animal.coordinates) - pd.DataFrame(truth.coordinates())
    found = [sd for kind in kinds for sd in errors[kind].std()]
    assert found == pytest.approx([1021, 494, 7214, 4596, 14.14, 14.14], rel=0.05)


def test_another_models_parameters_have_no_true_value():
    row = replicate(CELL | {"fit": {"model": "irw"}}, 1)
    assert [name for name in row if name.endswith("_true")] == ["tau_true", "length_true", "turning_true"]


def test_a_failed_fit_is_a_row_that_says_why():
    row = replicate(CELL | {"thin": {"fixes": 2}}, 1)
    assert row["status"] == "failed"
    assert "3 or more times" in row["message"]


def test_a_pilot_track_sets_the_true_parameters(tmp_path):
    hours = np.arange(2000.0)
    pilot = simulate(**MOVEMENT, times=hours, stream=np.random.default_rng(1)).table()
    pilot["time"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(hours, "h")
    write_csv(pd.concat([pilot.assign(id="007"), pilot[:9].assign(id="8")]), tmp_path / "pilot.csv")
    with pytest.raises(InputError, match=r"one of those in .*: 007, 8"):
        fit_pilot("ctcrw", tmp_path / "pilot.csv")
    write_csv(fit_pilot("ctcrw", tmp_path / "pilot.csv", "007"), tmp_path / "fitted.csv")
    cell = CELL | {"simulate": CELL["simulate"] | {"parameters": {"beta": 9, "sigma": 9}, "pilot": {}}}
    row = replicate(with_pilot(cell, tmp_path / "fitted.csv"), 1)
    assert [row["beta_true"], row["sigma_true"]] == pytest.approx([0.3, 300], rel=0.1)


def test_credible_intervals_follow_the_priors_given():
    priors = {"tau": {"distribution": "uniform", "low": 300, "high": 301}}
    cell = CELL | {"fit": {"model": "ctcrw", "method": "sample", "sample": {"priors": priors, "draws": 100}}}
    row = replicate(cell, 1)
    assert 300 <= row["tau_low"] < row["tau"] < row["tau_high"] <= 301
    assert row == replicate(cell, 1)


def test_a_home_range_is_set_beside_the_true_area_of_a_resident_and_refused_for_a_wanderer():
    resident = {"model": "ou", "parameters": {"sigma": 1000, "tau_position": 1}}
    cell = {"observe": {"gps": {"1.5": 1}}, "fit": {"model": "ou"}, "metrics": {"home_range": 0.5}}
    times = {"times": {"first": 0, "last": 400, "step": 1}}
    row = replicate(cell | {"simulate": resident | times}, seed=1)
    assert row["area_true"] == pytest.approx(np.pi * 1177.41**2)
    assert row["area_low"] < row["area_true"] < row["area_high"] < 2 * row["area_low"]
    with pytest.raises(InputError, match="ou or ouf"):
        replicate(cell | {"simulate": MOVEMENT | times}, seed=1)
