"""Time together, on pairs that follow none of our models."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from companions import pair
from made_up import after, gps_track, herd, read_table

import truepath as tp
from truepath.analysis import encounters, pairs, proximity
from truepath.errors import InputError
from truepath.tracks.lengths import length_of


@pytest.mark.parametrize("stagger", [0, 0.5])
def test_companions_that_each_miss_a_third_of_their_fixes(stagger, monkeypatch):
    true = pair("companions", seed=1, stagger=stagger)
    fit = tp.fit(true.fixes)
    found = fit.encounters("200m").iloc[0]
    assert found["share_low"] < true.share(200) < found["share_high"]
    assert found["share"] == pytest.approx(true.share(200), abs=0.05)
    assert found["hours"] == pytest.approx(found["share"] * found["hours_tracked"])
    monkeypatch.setattr(encounters, "_sightings", lambda *_: None)
    assert fit.encounters("200m")["share_high"].item() < true.share(200) - 0.15


@pytest.mark.parametrize("kind", ["strangers", "abreast"])
def test_no_bond_is_invented(kind):
    true = pair(kind, seed=2)
    assert tp.fit(true.fixes).encounters(200)["share"].item() == pytest.approx(true.share(200), abs=0.025)


def test_a_bout_has_its_times_and_place_across_the_antimeridian():
    one = gps_track("one", np.arange(60.0), lon=179.999)
    away = np.interp(np.arange(60), [0, 19, 20, 39, 40, 59], [0.1, 0.02, 0, 0, 0.02, 0.1])
    fixes = pd.concat([one, one.assign(id="two", lat=one["lat"] + away + 3e-4)])
    fit = tp.fit(fixes.assign(lon=(fixes["lon"] + 180) % 360 - 180))
    (bout,) = fit.bouts("0.2 km").to_dict("records")
    assert abs(pd.DatetimeIndex([bout["start"], bout["end"]]) - after([20, 39])).max() < pd.Timedelta("1h")
    assert bout["separation"] == pytest.approx(33, abs=25)
    assert abs(bout["lon"]) > 179.9
    assert fit.encounters("200m")["bouts"].item() == pytest.approx(1, abs=0.3)


def test_far_pairs_are_never_drawn_and_gaps_do_not_count(monkeypatch):
    hours = [*range(24), *range(500, 524)]
    tracks = [
        gps_track("a", hours),
        gps_track("b", np.arange(10.0, 511), lat=70),
        gps_track("c", range(600, 624)),
    ]
    monkeypatch.setattr(encounters._Drawn, "of", None)
    found = tp.fit(pd.concat(tracks), "ctcrw").encounters("1km")
    assert found[["id", "other", "share_high", "hours_tracked"]].to_numpy().tolist() == [["a", "b", 0, 23]]


def test_screening_finds_the_pairs_that_brute_force_does():
    rng, ticks = np.random.default_rng(0), np.arange(300)
    places = rng.uniform(0, 150, (40, 1, 2)) + rng.normal(size=(40, 300, 2)).cumsum(axis=1)
    reach = rng.exponential(0.5, (40, 300))
    animals = [proximity.Whereabouts(None, ticks, *each) for each in zip(places, reach, strict=True)]
    near = np.linalg.norm(places[:, None] - places, axis=-1) <= 3 + reach[:, None] + reach
    expected = {(i, j): near[i, j].sum() for i, j in np.argwhere(np.triu(near.any(axis=-1), 1))}
    assert 10 < len(expected) < 200
    assert {each[:2]: len(each.rows[0]) for each in proximity.near_pairs(animals, 3)} == expected


def test_tracks_on_a_line_with_plain_times():
    time = np.arange(30.0)
    x = np.random.default_rng(0).normal(0, 5, 30).cumsum()
    fixes = pd.DataFrame(
        {"id": np.repeat(["a", "b"], 30), "time": np.tile(time, 2), "x": np.append(x, x + 1)}
    )
    fit = tp.fit(fixes, "brownian", fixed={"tau": 0.1})
    assert fit.encounters(3)["share"].item() > 0.9
    assert fit.plot_encounters(3).axes[0].get_xlabel() == "Time"


def test_the_command_writes_what_the_library_gives(run_fit):
    fixes = pair("fission", seed=0, hours=60).fixes.replace({"id": {"a": "<b>"}})
    run_fit(fixes, "--model", "ctcrw", "--encounters", "200m")
    expected = tp.fit("in.csv", "ctcrw").encounters(200)
    pd.testing.assert_frame_equal(read_table("out/encounters.csv"), expected, check_dtype=False)
    assert len(read_table("out/bouts.csv"))
    assert Path("out/encounters.pdf").stat().st_size
    page = Path("out/report.html").read_text("utf-8")
    assert 'id="encounters"' in page
    assert 'id="groups"' not in page
    assert "<b>" not in page.partition('id="encounters"')[2].partition("</section>")[0]


def test_neither_threads_nor_batches_change_the_answer(monkeypatch):
    one = pair("companions", seed=0, hours=40).fixes
    fixes = pd.concat([one, one.assign(id=one["id"] + "2", lat=one["lat"] + 1e-3)])
    expected = tp.fit(fixes, "brownian").encounters(200)
    assert (expected["share"] > 0).sum() == 6
    monkeypatch.setattr(encounters, "_POINTS_KEPT", 2)
    pd.testing.assert_frame_equal(
        tp.fit(fixes, "brownian", cores=2).encounters(200), expected, check_exact=True
    )


def test_a_crowd_is_refused_before_fitting_and_keeps_its_ranges(run_fit, monkeypatch):
    for module in (pairs, proximity):
        monkeypatch.setattr(module, "MAX_NEAR_PAIRS", 2)
    crowd = pd.concat(gps_track("a").assign(id=name) for name in "abc")
    assert "overlap.csv is empty. Over 2 pairs" in run_fit(crowd, "--model", "ou", "--ranges")
    assert len(read_table("out/ranges.csv")) == 12
    run_fit(crowd.assign(lat=crowd["lat"] + crowd["id"].map(ord) % 3), "--model", "ou", "--encounters", "1km")
    monkeypatch.setattr("truepath.run.jobs.run_job", None)
    assert "Over 2 pairs" in run_fit(crowd, "--encounters", "1km", status=2)


def test_one_animal_has_no_encounters(run_fit):
    assert "No two animals were tracked" in run_fit(herd("a"), "--model", "ctcrw", "--encounters", "1km")
    assert read_table("out/encounters.csv").empty


def test_lengths():
    assert [length_of(each) for each in ("200m", " 1,5 KM", 30, "2 kilometres")] == [200, 1500, 30, 2000]
    for wrong in ("1,500m", "2h", 0, "-1m", "nan"):
        with pytest.raises(InputError, match="not a length"):
            length_of(wrong)
