import numpy as np
import pytest
from scipy import stats

from truepath.analysis import geometry

SQUARE = np.array([0, 2, 2 + 2j, 2j, 0])


def test_a_square_has_four_sides_and_three_left_turns():
    assert geometry.step_lengths(SQUARE).tolist() == [2, 2, 2, 2]
    assert geometry.path_length(SQUARE) == 8
    assert geometry.turning_angles(SQUARE) == pytest.approx([np.pi / 2] * 3)


def test_a_path_on_a_line_goes_on_or_turns_back():
    path = np.array([0.0, 3, 4, 2])
    assert geometry.path_length(path) == 6
    assert geometry.turning_angles(path) == pytest.approx([0, np.pi])


def test_concentration_is_one_minus_the_circular_variance_for_each_path_of_a_batch():
    paths = np.random.default_rng(1).normal(1, 1, (2, 3, 50, 2)).cumsum(axis=2) @ [1, 1j]
    angles = geometry.turning_angles(paths)
    expected = 1 - stats.circvar(angles, axis=-1)
    assert geometry.turning_concentration(paths) == pytest.approx(expected)


@pytest.mark.filterwarnings("error")
def test_standing_still_is_no_turn():
    path = np.array([0, 1, 1, 1 + 1j, 1j])
    assert geometry.turning_angles(path) == pytest.approx([np.nan, np.nan, np.pi / 2], nan_ok=True)
    assert geometry.turning_concentration(path) == pytest.approx(1)
    assert np.isnan(geometry.turning_concentration(np.zeros(5)))


def test_root_mean_square_distance_is_in_the_plane():
    assert geometry.root_mean_square_distance(SQUARE + 3 + 4j, SQUARE) == pytest.approx(5)
