from dataclasses import replace

import numpy as np
import pytest
from made_up import after, gps_track

import truepath as tp
from truepath.outputs.plot_data import PlotData


def test_a_thinned_track_keeps_gaps_brief_trips_and_doubted_fixes():
    fixes = gps_track(hours=np.r_[0:1500, 3000:4500])
    fixes[["lon", "lat"]] = np.random.default_rng(0).normal([10, 60], 1e-5, (3000, 2))
    fixes.loc[700:710, "lat"] += 0.1 * np.sin(np.linspace(0, np.pi, 11))
    data = PlotData.of(tp.fit(fixes, model="ctcrw").tracks["a"])
    weight = np.where(np.arange(3000) == 1234, 0.01, 1)
    thin = replace(data, fixes=data.fixes | {"weight": weight}).thinned(100)

    assert len(thin.path["time"]) <= 100
    assert len(thin.fixes["time"]) == 100
    assert thin.fixes["weight"].min() == 0.01
    assert thin.path["lat"].max() > 60.09
    (cut,) = np.flatnonzero(np.diff(thin.path["segment"]))
    assert list(thin.path["time"][[0, cut, cut + 1, -1]]) == list(
        after([0, 1499, 3000, 4499]).tz_localize(None)
    )


@pytest.mark.parametrize(
    "hours",
    [
        pytest.param((np.arange(0, 600, 30)[:, None] + np.arange(0, 2, 0.05)).ravel(), id="bursts"),
        pytest.param(np.arange(501) * 5, id="in step with an even grid"),
    ],
)
def test_the_usual_error_is_the_median_over_time(hours):
    rng = np.random.default_rng(0)
    fixes = gps_track(hours=hours)
    steps = rng.normal(0, 3e-3, (2, len(hours))) * np.sqrt(np.diff(hours, prepend=0))
    fixes[["lon", "lat"]] = steps.cumsum(axis=1).T + rng.normal(0, 1e-4, (len(hours), 2))
    fit = tp.fit(fixes, model="brownian")
    over_time = fit.predict("7min")["major_95"].median()
    assert PlotData.of(fit.tracks["a"]).usual_error == pytest.approx(over_time, rel=0.05)
