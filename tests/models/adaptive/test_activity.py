import numpy as np
import pytest
from oracles import switching, tiny
from scipy.linalg import expm

from truepath.models.adaptive.model import AdaptiveModel


@pytest.fixture(params=range(3))
def ladder(request):
    model = AdaptiveModel.of(tiny.wandering("round", 20))
    normals = np.random.default_rng(request.param).standard_normal(len(model.prior.mean))
    return model.ladder(model.prior.mean + model.prior.sd * normals)


def test_steps_match_the_matrix_exponential(ladder):
    intervals = np.array([1e-5, 0.03, 1.0, 7.0, 5000.0])
    levels = list(zip(ladder.speed, ladder.rate, ladder.diffusion, strict=True))
    expected = [[switching.step(interval, *level) for level in levels] for interval in intervals]
    np.testing.assert_allclose(ladder.steps(intervals).mT, expected, rtol=1e-6, atol=1e-12)


def test_a_levels_step_is_the_sd_of_one_intervals_move(ladder):
    for size, *level in zip(ladder.step, ladder.speed, ladder.rate, ladder.diffusion, strict=True):
        variance = switching.state_covariance(switching.step(1.0, *level)[None], far=0.0)[2, 2]
        assert variance == pytest.approx(size**2)


def test_switches_match_the_matrix_exponential(ladder):
    root, intervals = np.sqrt(ladder.share), np.array([0.0, 0.01, 1.0, 300.0])
    generator = ladder.flow * root / root[:, None]
    assert (generator[~np.eye(len(root), dtype=bool)] > 0).all()
    found = ladder.switches(intervals)
    np.testing.assert_allclose(found, [expm(generator * each) for each in intervals], atol=1e-10)
    np.testing.assert_allclose(found.sum(axis=2), 1, atol=1e-9)
    np.testing.assert_allclose(ladder.share @ found, np.tile(ladder.share, (4, 1)), atol=1e-9)
