import numpy as np
import pytest

from truepath.analysis import geometry
from truepath.analysis.metrics import METRICS, Windows, path_metrics, window_metrics


@pytest.mark.parametrize("axes", [1, 2])
def test_whole_paths_agree_with_plain_geometry(axes):
    x, y = np.random.default_rng(1).normal(0.3, 1, (2, 5, 60)).cumsum(axis=-1)
    paths = x + 1j * y if axes == 2 else x
    steps, away = geometry.step_lengths(paths), np.abs(paths - paths[:, :1])
    expected = {
        "distance": steps.sum(axis=1),
        "speed": steps.sum(axis=1) / 118,
        "net_displacement": away[:, -1],
        "greatest_displacement": away.max(axis=1),
        "step_mean": steps.mean(axis=1),
        "step_sd": steps.std(axis=1),
        "straightness": away[:, -1] / steps.sum(axis=1),
        "turning_concentration": geometry.turning_concentration(paths),
    }
    found = path_metrics(paths, 2.0 * np.arange(60))
    assert set(found) == set(expected)
    for name, values in expected.items():
        np.testing.assert_allclose(found[name], values, atol=1e-12, err_msg=name)


def test_a_gap_adds_no_distance_time_or_turn():
    path, time = np.array([[0, 1, 2, 2 + 100j, 1 + 100j, 100j]]), np.array([0.0, 1, 2, 50, 51, 52])
    windows = Windows.flat(np.array([0]), np.array([5]), np.array([True, True, False, True, True]))
    found = dict(zip(METRICS, window_metrics(path, windows, windows.covered(time))[0, :, 0], strict=True))
    assert (found["distance"], found["speed"], found["turning_concentration"]) == (4, 1, 1)
    assert found["straightness"] == pytest.approx(100 / 104)


def test_a_path_that_never_moves_has_no_length_and_no_turns():
    found = path_metrics(np.zeros(5, complex))
    assert found["distance"] == found["straightness"] == found["turning_concentration"] == 0
    assert np.isnan(path_metrics(np.array([0, 1j]))["turning_concentration"])
