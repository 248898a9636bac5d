import numpy as np
import pandas as pd
import pytest

from truepath.analysis.resolution import Scales, spelled
from truepath.tracks import animals_of
from truepath.tracks.clock import Clock

RNG = np.random.default_rng(0)
CALENDAR = Clock(np.datetime64("2024-01-01", "us"))


def resolution(*animals, calendar=True):
    clock = CALENDAR if calendar else Clock()
    tables = [pd.DataFrame({"id": i, "time": clock.stamps(1.0 * t), "x": 0.0}) for i, t in enumerate(animals)]
    return spelled(Scales.of(list(animals_of(pd.concat(tables)))).resolution, clock)


@pytest.mark.parametrize(
    ("hours", "expected"),
    [
        (np.arange(500) + RNG.uniform(0, 0.02, 500), "1h"),
        (5 * np.arange(500) + RNG.uniform(0, 0.01, 500), "5h"),
        (1.5 * np.arange(500), "90min"),
        (np.arange(500) / 3600, "1s"),
        (RNG.exponential(3, 500).cumsum(), "2h"),
        ((np.arange(100)[:, None] / 4 + np.arange(10) / 3600).ravel(), "15min"),
        ((24 * np.arange(20)[:, None] + np.arange(100) / 12).ravel(), "5min"),
        (np.append(np.arange(50) / 60, 9000 + np.arange(50) / 60), "1min"),
    ],
    ids=["jitter", "own schedule", "90 min", "1 Hz", "irregular", "bursts", "off at night", "year's gap"],
)
def test_the_default_is_a_round_duration_near_the_usual_interval(hours, expected):
    assert resolution(hours) == expected


def test_numeric_time_keeps_its_own_step():
    assert resolution(0.37 * np.arange(50), calendar=False) == "0.37"


def test_a_run_takes_the_middle_animals_interval_and_ignores_those_that_cannot_be_fitted():
    steps = np.arange(50)
    assert resolution(steps, 2 * steps, 12 * steps, 100 * steps[:2], 100 * steps[:1]) == "2h"
