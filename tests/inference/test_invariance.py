"""What must not change an answer: units, origins, row order and the times asked for."""

import numpy as np
import pandas as pd
import pytest
from oracles.animals import NOON, on_earth, wander

import truepath as tp
from truepath.models import MODELS

pytestmark = pytest.mark.parametrize("model", MODELS)

SPREAD = ["sd_east", "sd_north", "major_95", "minor_95"]


@pytest.mark.parametrize(("length", "duration"), [(1e3, 1), (1, 3600), (1e-3, 1 / 24)])
@pytest.mark.parametrize("tau", [0.0, 4.0])
def test_units_and_origins(model, length, duration, tau):
    fixes = wander(tau=tau)
    changed = fixes * [duration, length, length] + [1.6e9 * (duration > 1), 7e6 * (length >= 1), 0]
    first, second = tp.fit(fixes, model=model), tp.fit(changed, model=model)
    (track,) = first.tracks.values()
    factors = [length**each.length_power * duration**each.time_power for each in track.space.parameters]
    ends, width = ["estimate", "low", "high"], first.parameters["high"] - first.parameters["low"]
    misses = second.parameters[ends].div(factors, axis=0) - first.parameters[ends]
    assert (misses.abs().max(axis=1) < 0.01 * width).all()
    # A far origin raises the least error there can be. With tau there, other plausible values are sampled.
    leeway = 0.05 if tau == 0 and duration > 1 else 0.0
    np.testing.assert_allclose(second.predict()["y"] / length, first.predict()["y"], atol=1e-3 + leeway / 10)
    np.testing.assert_allclose(second.predict()[SPREAD] / length, first.predict()[SPREAD], leeway, atol=1e-3)


def test_row_order(model):
    fixes = on_earth(wander())
    fixes.loc[5, "time"] = fixes.loc[4, "time"]
    expected = tp.fit(fixes, model=model)
    for rows in (fixes[::-1], fixes.sample(frac=1, random_state=0)):
        fit = tp.fit(rows, model=model)
        pd.testing.assert_frame_equal(fit.parameters, expected.parameters, check_exact=True)
        pd.testing.assert_frame_equal(fit.predict(), expected.predict(), check_exact=True)


def test_prediction_grid(model):
    fit = tp.fit(on_earth(wander()), model=model)
    daily, fine = (fit.predict(step=step).set_index("time") for step in ("24h", "5min"))
    assert len(daily) > 4
    pd.testing.assert_frame_equal(fine.loc[daily.index], daily, rtol=1e-9)


def test_times_come_back_exactly(model):
    fixes = on_earth(wander())
    fixes["time"] = NOON + pd.to_timedelta(wander()["time"], "s") + pd.Timedelta(123, "ms")
    fit = tp.fit(fixes, model=model)
    assert fit.predict()["time"].tolist() == fixes["time"].tolist()
    assert fit.predict(at=fixes[["time"]])["time"].tolist() == fixes["time"].tolist()
    grid = fit.predict(step="10s")["time"]
    assert grid.tolist() == [NOON + pd.Timedelta(10 * (1 + k), "s") for k in range(len(grid))]


def test_a_time_outside_the_track_is_answered_and_marked(model):
    times = pd.DataFrame({"time": [-40.0, -2, 50, 900]})
    table = tp.fit(wander(), model=model).predict(at=times)
    assert table["extrapolated"].tolist() == [True, True, False, True]
    assert table["sd_east"].rank().tolist() == [3, 2, 1, 4]


def test_no_times_give_no_rows(model):
    (track,) = tp.fit(wander(), model=model).tracks.values()
    assert track.locate(np.empty(0)).position.shape == (0,)
    assert track.draw(np.empty(0), 3, np.random.default_rng(0)).shape == (3, 0)
