import numpy as np
import pytest
from oracles import switching, tiny
from scipy.linalg import expm

from truepath.kalman.tracing import in_lanes, lane_array
from truepath.models.adaptive.model import AdaptiveModel
from truepath.models.adaptive.movement import FOLLOW, PULL, tabulate_steps
from truepath.models.adaptive.state import LEVELS, STEP_SIZE, Step


@pytest.fixture(scope="module")
def levels():
    model = AdaptiveModel.of(tiny.wandering("round", 20))
    normals = np.random.default_rng(0).standard_normal((8, len(model.prior.mean)))
    return model.levels(model.prior.mean + model.prior.sd * normals)


@pytest.mark.parametrize("span", [1e-5, 0.03, 1.0, 7.0, 5000.0])
def test_steps_match_the_matrix_exponential(levels, span):
    steps = lane_array(2, LEVELS, STEP_SIZE)
    tabulate_steps(in_lanes(levels.motions), np.array([span]), np.array([0]), lane_array(1), steps)
    for lane, level in np.ndindex(8, LEVELS):
        transition, noise = (each.astype(float) for each in Step.unpack(steps[0, level, :, lane]))
        F, Q = switching.step(levels.motions[lane, 0, level], span)
        np.testing.assert_allclose(transition, F, rtol=1e-4, atol=1e-6 * np.abs(F).max())
        scale = np.sqrt(np.outer(np.diag(Q), np.diag(Q)))
        np.testing.assert_allclose(noise / scale, Q / scale, atol=1e-3)


def test_with_no_pull_a_levels_step_is_the_sd_of_one_intervals_move(levels):
    for size, motion in zip(levels.step[0], levels.motions[0, 0].copy(), strict=True):
        pull, motion[[PULL, FOLLOW]] = motion[PULL], 0.0
        F, Q = switching.step(motion, 1.0)
        assert (Q[1, 1] + F[1, 3] ** 2) / (1 + pull) == pytest.approx(size**2)


def test_switches_match_the_matrix_exponential(levels):
    spans = np.array([0.0, 0.01, 1.0, 300.0])
    for share, flow, found in zip(levels.share, levels.flow, levels.switches(spans), strict=True):
        generator, found = flow * np.sqrt(share / share[:, None]), found.reshape(-1, LEVELS, LEVELS)
        assert (generator[~np.eye(LEVELS, dtype=bool)] > 0).all()
        np.testing.assert_allclose(found, [expm(generator * span) for span in spans], atol=1e-10)
        np.testing.assert_allclose(found.sum(axis=2), 1, atol=1e-9)
        np.testing.assert_allclose(share @ found, np.tile(share, (4, 1)), atol=1e-9)
