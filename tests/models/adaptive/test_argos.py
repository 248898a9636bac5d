"""The Argos error model in use: what it detects, what it gains, and how it is recalibrated."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import truepath as tp
from benchmarks.accuracy import scores, summary
from benchmarks.no_harm import gaussian_trial
from truepath.models.adaptive import calibration
from truepath.models.adaptive.parameters import Column
from truepath.models.adaptive.simulation import simulate_fixes
from truepath.run import calibrating
from truepath.run.cli import main
from truepath.simulation.example import example_fixes
from truepath.tracks.sensors import argos


@pytest.fixture(scope="module")
def seal():
    (fit,) = tp.fit(example_fixes().query("id == 'seal_1'")).tracks.values()
    return fit


def replicate(fit, seed, table=None, copying=5.0):
    """A new animal at the same times and with the same ellipses: its fixes, and where it was."""
    model, values = replace(fit.model, table=fit.model.table if table is None else table), fit.values.copy()
    values[Column.COPYING], track = copying, fit.track
    fixes = example_fixes().query("id == 'seal_1'")
    truth, seen = (
        dict(zip(("lon", "lat"), track.frame.from_plane(track.time, points), strict=False))
        for points in next(simulate_fixes(model, values, np.random.default_rng(seed)))
    )
    return fixes.assign(id=str(seed), **seen), fixes[["time"]].assign(id=str(seed), **truth)


def copying_of(fit):
    return fit.parameters.set_index("parameter")["estimate"]["copying"]


def test_copying_is_told_from_the_track_and_can_be_overridden(seal):
    copied, independent = (replicate(seal, 1, copying=odds)[0] for odds in (9.0, -9.0))
    assert copying_of(tp.fit(copied)) > 0.9
    fit = tp.fit(independent)
    assert copying_of(fit) < 0.2
    assert "least-squares" in fit.animals["message"][0]
    assert copying_of(tp.fit(copied, copying=0)) == pytest.approx(0)


def test_a_first_ellipse_as_thin_as_any_changes_nothing_far_from_it():
    fixes = example_fixes().query("id == 'seal_1'").reset_index(drop=True)
    thin = fixes.copy()
    thin.loc[0, ["semi_major", "semi_minor"]] = 370_000, 10
    usual, found = (tp.fit(each).predict()[20:] for each in (fixes, thin))
    assert (111_000 * (found["lat"] - usual["lat"]).abs() < 0.5 * usual["major_95"]).all()


def test_calibration_finds_a_tag_whose_major_errors_are_larger(seal, tmp_path, monkeypatch):
    monkeypatch.setattr(calibration, "_ROUNDS", 1)
    row, table = argos.ROWS.index(("ellipse", "constant")), argos.shipped_table().copy()
    table[row, 2] += 0.8
    fixes, truth = zip(*(replicate(seal, seed, table) for seed in range(3)), strict=True)
    pd.concat(fixes).to_csv(tmp_path / "argos.csv", index=False)
    pd.concat(truth)[::2].to_csv(tmp_path / "gps.csv", index=False)
    out = tmp_path / "mine.toml"
    run = CliRunner().invoke(
        main, ["calibrate", str(tmp_path / "argos.csv"), str(tmp_path / "gps.csv"), "--out", out]
    )
    assert run.exit_code == 0, run.output
    major, minor = (argos.read_table(out) - argos.shipped_table())[row, 2:]
    assert major - minor == pytest.approx(0.8, abs=0.3)
    assert tp.fit(fixes[0], calibration=out).log_likelihood > tp.fit(fixes[0]).log_likelihood


def test_calibration_needs_both_kinds_of_fix():
    with pytest.raises(tp.InputError, match="both Argos and GPS"):
        calibrating.calibrate(example_fixes())


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda text: text.replace("after_b", "after"), "no entry 'after_b'"),
        (lambda text: text.replace("format = 1", "format = 2"), "needs format = 1"),
        (lambda _: "id,time\n1,2", "not a table of Argos coefficients"),
    ],
)
def test_a_spoilt_table_is_refused_by_name(tmp_path, spoil, words):
    path = tmp_path / "mine.toml"
    path.write_text(spoil(argos.table_text(argos.shipped_table())))
    with pytest.raises(tp.InputError, match=f"mine.toml.*{words}"):
        argos.read_table(path)


@pytest.mark.parametrize(("beta", "tau"), [(0.3, 0.3), (0.1, 1.0), (3.0, 0.3)])
def test_no_harm_on_a_plain_gaussian_track(beta, tau):
    ratio, coverage = np.mean([gaussian_trial(beta, tau, seed) for seed in range(2)], axis=0)
    assert ratio < 1.05
    assert 0.92 < coverage < 0.985


@pytest.mark.parametrize(
    ("group", "limits"),
    [("classes", (0.73, 0.91, 0.82)), ("gps", (0.72, 0.94, 0.78))],
)
def test_real_tracks_come_out_closer_than_with_any_peer(shared, group, limits):
    folder = shared / "tracks" / "benchmark"
    found = summary(folder / group, scores(folder / group), pd.read_csv(folder / "peers.csv"))
    assert np.less_equal([found["median_error"], found["mean_error"], found["region_score"]], limits).all()
    assert 0.91 < found["coverage"] < 0.97
    assert found["share_over_0.88"] >= 0.7
