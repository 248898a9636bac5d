import numpy as np

from truepath.analysis.along import SpeedAndTurning
from truepath.tracks.paths import Grid


def test_a_steady_circle_has_its_speed_and_the_cosine_of_its_turn_everywhere():
    path = np.cumsum(6 * np.exp(0.5j * np.arange(20)))
    speed, turning = SpeedAndTurning(Grid(2.0 * np.arange(20), np.ones(19, bool)))(path[None])[0]
    np.testing.assert_allclose(speed, 3)
    np.testing.assert_allclose(1 - turning, np.cos(0.5))


def test_nothing_reaches_across_a_gap():
    path = np.append(np.arange(6), 1000j + 5 * (np.arange(6) % 2))
    speed, turning = SpeedAndTurning(Grid(np.arange(12.0), np.arange(11) != 5))(path[None])[0]
    np.testing.assert_allclose(speed, [1] * 6 + [5] * 6)
    np.testing.assert_allclose(turning, [0] * 6 + [2] * 6, atol=1e-12)


def test_a_resting_animals_drift_is_not_persistence():
    path = np.cumsum(np.repeat([100, 1 + 0j], 10))
    turning = SpeedAndTurning(Grid(np.arange(20.0), np.ones(19, bool)))(path[None])[0, 1]
    np.testing.assert_allclose(1 - turning[[3, 16]], [1, 0], atol=0.02)
