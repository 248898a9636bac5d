"""The core on bare arrays, on a case small enough to work on paper."""

import numpy as np
import pytest

from truepath import kalman

# A Brownian walk seen at 0 and then, two unit steps later, at 6 + 3i, with errors of variance 1.
FIXES = np.array([[0.0, 0, 6], [0, 0, 3], [1, 1, 1], [0, 0, 0], [1, 1, 1], [1, 1, 1]])
KIND = np.array([kalman.FIXED, kalman.UNSEEN, kalman.FIXED], np.int8)
STEPS = np.array([[0.0], [1], [1], [0], [0]])
SETTINGS = kalman.Settings(noise=1.0, error=1.0, position_variance=np.inf, velocity_variance=0.0).table()[0]


@pytest.mark.parametrize("is_round", [True, False])
def test_round_and_general_passes_give_the_textbook_answer(is_round):
    timeline = kalman.Timeline(FIXES, KIND, np.zeros(2, np.int64), is_round)
    sums = kalman.score(timeline, STEPS[None], np.zeros(1, np.int64), SETTINGS[None])
    np.testing.assert_allclose(sums, [[np.log(4 * 4), (36 + 9) / 4, 1]])
    states = kalman.filter_states(timeline, STEPS, SETTINGS)
    kalman.smooth_into(timeline, STEPS, SETTINGS, states, states)
    smoothed = kalman.named(states)
    np.testing.assert_allclose(smoothed["position"], [1.5 + 0.75j, 3 + 1.5j, 4.5 + 2.25j])
    np.testing.assert_allclose(smoothed["position_covariance"], [[0.75, 0, 0.75], [1, 0, 1], [0.75, 0, 0.75]])
