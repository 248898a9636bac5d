import numpy as np
import pytest

from truepath.errors import InputError
from truepath.models import MODELS
from truepath.simulation import regular_times, simulate


class OneHot:
    """Stands in for a stream, to read off the linear map from normals to positions."""

    def __init__(self, index):
        self.index = index

    def standard_normal(self, size):
        return (np.arange(size) == self.index).astype(float)


def position_covariance(model, shape, intervals, velocity_variance):
    """The dense covariance of the positions, by stacking the model's transitions."""
    count = len(intervals) + 1
    loading, noise = np.eye(2 * count), np.zeros((2 * count, 2 * count))
    noise[1, 1] = velocity_variance
    for step, (drift, decay, q_pp, q_pv, q_vv) in enumerate(model.steps(intervals, *shape).T, start=1):
        now = slice(2 * step, 2 * step + 2)
        loading[now] += np.array([[1, drift], [0, decay]]) @ loading[2 * step - 2 : 2 * step]
        noise[now, now] = [[q_pp, q_pv], [q_pv, q_vv]]
    return (loading @ noise @ loading.T)[::2, ::2]


@pytest.mark.parametrize(("model", "slow", "fast"), [("ou", 4.0, 0.0), ("ouf", 4.0, 0.7)])
def test_a_resident_has_the_stationary_covariance_from_its_first_time(model, slow, fast):
    times = np.array([0, 1e-3, 0.5, 0.5, 3, 40])
    parameters = {"sigma": 3, "tau_position": slow} | ({"tau_velocity": fast} if fast else {})
    paths = np.array([simulate(model, parameters, times, OneHot(k), axes=1).points for k in range(13)])
    lag = np.abs(times - times[:, None])
    expected = (slow * np.exp(-lag / slow) - (fast and fast * np.exp(-lag / fast))) / (slow - fast)
    assert paths.T @ paths == pytest.approx(9 * expected, rel=1e-6)


@pytest.mark.parametrize("name", ["brownian", "crw", "irw", "ctcrw"])
def test_paths_have_exactly_the_models_covariance(name):
    model = MODELS[name]
    times = np.arange(6.0) if model.even_steps else np.array([0, 1e-3, 0.5, 0.5, 3, 40])
    shape = {parameter.name: 0.6 for parameter in model.shape_parameters}
    paths = np.array(
        [simulate(model.name, {"sigma": 3, **shape}, times, OneHot(k), axes=1).points for k in range(11)]
    )
    start = np.nan_to_num(model.velocity_variance(*shape.values()), posinf=0)
    expected = 9 * position_covariance(model, shape.values(), np.diff(times), start)
    assert paths.T @ paths == pytest.approx(expected, rel=1e-6, abs=1e-20)


@pytest.mark.parametrize("draw_order", ["by_axis", "by_step"])
def test_the_axes_are_independent_and_alike(draw_order):
    stream = np.random.default_rng(1)
    steps = np.diff(simulate("brownian", {"sigma": 2}, np.arange(2e4), stream, draw_order=draw_order).points)
    assert np.cov(steps.real, steps.imag) == pytest.approx(4 * np.eye(2), abs=0.15)


def test_another_models_parameters_are_refused_by_name():
    with pytest.raises(
        InputError, match="takes the parameters sigma and beta, but was given gamma and sigma"
    ):
        simulate("ctcrw", {"gamma": 0.7, "sigma": 1}, np.arange(5.0), np.random.default_rng(1))


def test_regular_times_reach_the_last_despite_rounding_and_refuse_absurd_sizes():
    assert regular_times(0, 0.3, 0.1) == pytest.approx([0, 0.1, 0.2, 0.3])
    for last in (-5, 1e12):
        with pytest.raises(InputError, match="Choose a range"):
            regular_times(0, last, 1)
