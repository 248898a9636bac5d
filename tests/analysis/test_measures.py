import numpy as np
import pandas as pd
import pytest
from made_up import gps_track
from pyproj import Geod

import truepath as tp
from truepath.analysis.measures import Moments, Ranks, interval
from truepath.simulation import observe, simulate


@pytest.mark.parametrize("draws", [10, 32, 200])
@pytest.mark.parametrize("signal", [0, 2, 1e7])
def test_one_more_draw_falls_inside_95_times_in_100(draws, signal):
    noise = np.random.default_rng(2).normal(size=(2, draws + 1, 5000))
    lengths = np.hypot(signal + noise[0], noise[1])
    estimate, low, high = interval(lengths[1:])
    np.testing.assert_allclose(estimate, lengths[1:].mean(axis=0))
    assert np.mean((low <= lengths[0]) & (lengths[0] <= high)) == pytest.approx(0.95, abs=0.012)


def test_batches_change_nothing():
    values, moments = np.random.default_rng(3).gamma(2, size=(30, 4)), Moments()
    for batch in np.array_split(values, 7):
        moments.add(batch)
    np.testing.assert_allclose(moments.interval(), interval(values))


def test_a_few_long_draws_do_not_pull_the_low_end_far_below_every_draw():
    _, low, high = interval(np.append(np.linspace(95, 105, 27), [900, 950, 1000]))
    assert 60 < low < 95
    assert high > 400


@pytest.mark.parametrize("draws", [39, 200])
@pytest.mark.parametrize("law", [lambda z: z - 1, lambda z: -np.exp(2 * z), lambda z: np.maximum(z - 1.3, 0)])
def test_ranks_hold_one_more_draw_whether_it_is_signed_skewed_or_mostly_zero(law, draws):
    values, ranks = law(np.random.default_rng(4).normal(size=(draws + 1, 8000))), Ranks()
    for batch in np.array_split(values[1:], 3):
        ranks.add(batch)
    _, low, high = ranks.interval()
    # A value that is mostly zero cannot fall below its interval, so it has only the upper tail.
    expected = 0.975 if values.min() == 0 else 0.95
    assert np.mean((low <= values[0]) & (values[0] <= high)) == pytest.approx(expected, abs=0.008)
    assert low.min() >= values.min()


def test_draws_with_no_value_are_left_out():
    ranks = Ranks()
    ranks.add(np.array([[1, np.nan], [np.nan, np.nan], [3, np.nan]]))
    np.testing.assert_array_equal(ranks.interval(), [[2, np.nan], [1, np.nan], [3, np.nan]])


def test_a_users_measures_hold_the_truth():
    def of(x, y):
        return {"area": (x[..., :-1] * np.diff(y)).sum(axis=-1), "beyond": (x > 8).sum(axis=-1)}

    rng, time = np.random.default_rng(5), np.arange(41.0)
    truths = [simulate("brownian", {"sigma": 1}, time, rng) for _ in range(150)]
    fixes = [observe(each, rng, 2.0).table().assign(id=f"{number:03}") for number, each in enumerate(truths)]
    fit = tp.fit(pd.concat(fixes), "brownian", fixed={"sigma": 1, "tau": 2})
    found = fit.measure(lambda paths: of(paths.x, paths.y))
    points = np.array([each.points for each in truths])
    for name, true in of(points.real, points.imag).items():
        assert np.mean((found[f"{name}_low"] <= true) & (true <= found[f"{name}_high"])) > 0.9
    assert (found["area_low"] < 0).any()
    assert (found["beyond_high"] == 0).mean() > 0.5


def test_paths_lie_on_the_earth_and_skip_gaps():
    fixes = gps_track(hours=np.append(np.arange(20), 1000 + np.arange(11)))
    fit = tp.fit(fixes, "ctcrw")
    assert fit.measure(lambda paths: (paths.lat > -90) @ paths.hours)["estimate"].item() == pytest.approx(29)
    walked = fit.measure(lambda paths: paths.steps.sum(axis=1))
    assert list(walked) == ["id", "estimate", "low", "high"]
    assert walked["estimate"].item() == pytest.approx(fit.animals["distance"].item(), rel=0.01)
    away = fit.measure(lambda paths: paths.distance_to(-60, 5)[:, -1])["estimate"].item()
    assert away == pytest.approx(Geod(ellps="WGS84").inv(-60, 5, *fixes[["lon", "lat"]].iloc[-1])[2], abs=50)


@pytest.mark.parametrize(
    ("function", "options", "words"),
    [
        (lambda paths: paths.lat.min(), {}, "a number for each draw"),
        (lambda paths: paths.lat.min(axis=0), {"draws": 48}, "reduce along the times"),
        (lambda paths: paths.x.min(axis=1), {}, "lon and lat, and no x"),
        (lambda paths: paths.lat[:, 0], {"draws": 20}, "39 to"),
        (lambda paths: paths.lat[:, 0], {"step": "1ms"}, "longer step"),
    ],
)
def test_a_measure_that_cannot_be_right_is_refused(function, options, words):
    with pytest.raises(tp.InputError, match=words):
        tp.fit(gps_track(), "irw").measure(function, **options)
