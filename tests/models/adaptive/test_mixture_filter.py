import numpy as np
import pytest
from oracles import switching, tiny
from scipy.special import logsumexp, softmax

from truepath.models.adaptive.model import AdaptiveModel


def first_fix(course):
    """Its log density under the vague start, which the filter leaves out."""
    return -np.log(course.far) * (1 + course.planar) / 2


@pytest.mark.parametrize("kind", tiny.KINDS)
def test_with_one_kind_of_level_and_of_error_it_is_the_exact_likelihood(kind):
    model = AdaptiveModel.of(tiny.wandering(kind, 25))
    course, law = tiny.tables(model)
    level, last = len(law.share) - 1, course.parts.shape[1] - 1
    law.steps[:] = law.steps[..., level, None]
    # Steps wide enough that none lies in the far tail, where `bell` is only roughly Gaussian.
    law.steps[:, 2] *= 4
    law.mixing[..., 1], law.mixing[:, last] = 0.0, (4.0, 1.0)
    levels, parts = np.full((1, len(model.spans)), level), np.full((1, len(model)), last)
    expected = switching.log_fixes(course, law, levels, parts, 0 * model.spans).item() - first_fix(course)
    found = model.filter(course._replace(wild=1e-200), law).log_densities.sum()
    assert found == pytest.approx(expected, abs=0.005)


@pytest.mark.parametrize("kind", tiny.KINDS)
def test_it_is_near_the_sum_over_every_history(kind):
    model = tiny.model_of(kind, [0, 1, 1.7], [0, 400 + 160j, 1500 - 900j])
    course, law = tiny.tables(model)
    levels, _, log_weights = switching.every_history(course, law, 0 * model.spans)
    found = model.filter(course, law)
    assert found.log_densities.sum() == pytest.approx(logsumexp(log_weights) - first_fix(course), abs=0.3)
    last_level = np.bincount(levels[:, -1], softmax(log_weights).sum(axis=1))
    np.testing.assert_allclose(found.levels[-1], last_level, atol=0.08)
