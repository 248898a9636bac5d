"""Speed along the curved path, and saying what any other speed is measured in."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from made_up import gps_track, read_table
from scipy.signal import lfilter

import truepath as tp


def flight(memory, seed=0):
    """Fixes at every 50th step of a velocity that lasts `memory` fixes, and the true distance."""
    rng, kept = np.random.default_rng(seed), np.exp(-1 / (50 * memory))
    steps = lfilter([np.sqrt(1 - kept**2)], [1, -kept], rng.normal(0, 10, (30_000, 2)) @ [1, 1j])
    fixes = np.append(0, steps.cumsum())[::50] + rng.normal(0, 1, (601, 2)) @ [1, 1j]
    return pd.DataFrame({"time": np.arange(601.0), "x": fixes.real, "y": fixes.imag}), np.abs(steps).sum()


def test_the_curved_path_recovers_what_straight_steps_lose():
    fixes, true = flight(memory=1)
    fit = tp.fit(fixes, "ctcrw")
    found = fit.metrics().iloc[0]
    assert found["distance_high"] < 0.9 * true
    assert found["curved_distance"] == pytest.approx(true, rel=0.05)
    assert found["curved_distance_low"] < true < found["curved_distance_high"]
    assert found["curved_speed"] == pytest.approx(found["curved_distance"] / 600)
    assert fit.metrics(resolution=10)["curved_distance"].item() == pytest.approx(true, rel=0.05)


def test_no_curved_speed_is_invented_from_sparse_fixes():
    found = tp.fit(flight(memory=0.05)[0], "ctcrw").metrics().iloc[0]
    assert found["distance"] > 0
    assert found.filter(like="curved").isna().all()


def test_the_resolution_stands_beside_every_speed(run_fit):
    printed = run_fit(gps_track(hours=1.5 * np.arange(48)), "--model", "ctcrw")
    assert "Distance and speed are in straight steps of 1.5 h" in printed
    assert "curved speed" in printed
    assert set(read_table("out/positions.csv")["resolution"]) == {1.5}
    assert "are in straight steps of 1.5 h" in Path("out/report.html").read_text("utf-8")
