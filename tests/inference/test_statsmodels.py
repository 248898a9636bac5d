"""Long tracks, beyond the dense Gaussian's reach, against statsmodels' own filter and smoother."""

from decimal import Decimal

import numpy as np
import pytest
from oracles.animals import wander
from oracles.laws import Law, usual_shape
from statsmodels.tsa.statespace.kalman_smoother import KalmanSmoother

from truepath.inference.state_space import Start, StateSpace
from truepath.models import MODELS, RangeModel
from truepath.tracks.measurements import Measurements

WANDERERS = {name: model for name, model in MODELS.items() if not isinstance(model, RangeModel)}


@pytest.mark.parametrize("model", WANDERERS.values(), ids=WANDERERS)
@pytest.mark.parametrize("longest_ratio", [1, 30, 37_000])
def test_likelihood_and_smoother_agree(model, longest_ratio):
    rng, table = np.random.default_rng(0), wander(2000)
    time, position = table["time"].to_numpy(), (table["x"] + 1j * table["y"]).to_numpy()
    minor, angle = rng.uniform(1, 3, len(time)), rng.uniform(0, np.pi, len(time))
    major = minor * longest_ratio ** rng.random(len(time))
    fixes = Measurements(time, position, major, minor, np.exp(1j * angle), np.zeros(len(time), bool))
    shape, sigma = usual_shape(model), 1.3

    law, intervals = Law(model, shape), np.append(np.diff(time), 1)
    steps = {each: np.array(law.over(Decimal(each)), float) for each in set(intervals)}
    transitions, noises = np.kron([steps[each] for each in intervals], np.eye(2)).transpose(1, 2, 3, 0)
    roots = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]) * [major, minor]
    peer = KalmanSmoother(k_endog=2, k_states=4)
    peer.bind(table[["x", "y"]].to_numpy().copy())
    peer["design"], peer["selection"] = np.eye(2, 4), np.eye(4)
    peer["transition"], peer["state_cov"] = transitions, sigma**2 * noises
    peer["obs_cov"] = np.einsum("ijt,kjt->ikt", roots, roots)
    peer.initialize_known([position[0].real, position[0].imag, 0, 0], np.diag([50.0, 50, 9, 9]))
    expected = peer.smooth()

    space, values = StateSpace(model, fixes, Start(50.0, 9.0)), np.array([*shape, sigma])
    smoothed = space.smooth(values, time)
    assert space.log_likelihood(values)[0] == pytest.approx(expected.llf, abs=1e-5)
    east, north = expected.smoothed_state[:2]
    np.testing.assert_allclose(smoothed.position, east + 1j * north, atol=1e-5)
    np.testing.assert_allclose(
        smoothed.covariance, expected.smoothed_state_cov[[0, 0, 1], [0, 1, 1]], atol=1e-5
    )
