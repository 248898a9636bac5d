"""The exact sampler's likelihoods, against dense Gaussians."""

import numpy as np
import pytest
from oracles import switching, tiny
from scipy.special import logsumexp, softmax

from truepath.models.adaptive import conditionals

LEAPS = np.array([0.0, 1e6, 0.0])


@pytest.fixture(params=tiny.KINDS)
def tables(request):
    return tiny.tables(tiny.model_of(request.param, [0, 1, 1.7, 2.5], [0, 400 + 160j, 1500 - 900j, 1700]))


def test_the_fixes_given_a_history(tables):
    (course, law), rng = tables, np.random.default_rng(0)
    chances, fixes = switching.part_chances(course, law), np.arange(4)
    for _ in range(20):
        levels = rng.integers(len(law.share), size=(1, 3), dtype=np.int8)
        parts = np.array([[rng.choice(np.flatnonzero(row)) for row in chances]], np.int8)
        tame, terms = parts[0] < course.parts.shape[1], np.zeros(3)
        conditionals.fixes_given_history(course, law, LEAPS, levels[0], parts[0], terms)
        expected = switching.log_fixes(course, law, levels, parts, LEAPS) + switching.log_chain(
            course, law, levels
        )
        mixing = np.log(law.mixing[course.group[tame], parts[0, fixes[tame]], 1]).sum()
        assert terms.sum() == pytest.approx(expected.item() + mixing, rel=1e-5)


def test_a_path_with_the_levels_summed_out(tables):
    course, law = tables
    path = np.array([[0, 0.5], [300 + 200j, 1 + 0.3j], [1200 - 700j, 0.4 - 1j], [1400 - 800j, 0.1j]])
    path = path if course.planar else path.real.astype(complex)
    levels = switching.every_level(course, law)
    covariance = switching.state_covariance(switching.steps_of(course, law, levels, LEAPS), far=1.0)
    axes = [path.real.ravel(), path.imag.ravel()][: 1 + course.planar]
    # The product takes the first state as given.
    given = sum(switching.log_normal(axis, covariance) + axis[:2] @ axis[:2] / 2 for axis in axes)
    log_weights = given + switching.log_chain(course, law, levels)

    terms, chances = np.zeros(2), np.empty((3, len(law.share)))
    conditionals.path_density(course, law, LEAPS, path, terms, chances)
    assert terms.sum() == pytest.approx(logsumexp(log_weights), abs=1e-3)
    np.testing.assert_allclose(chances[-1], np.bincount(levels[:, -1], softmax(log_weights)), atol=1e-3)


def test_the_fixes_with_the_parts_summed_out(tables):
    course, law = tables
    axes, expected = 1 + course.planar, switching.part_chances(course, law)
    places = course.parts[:, -1, 0] + 100 + 1j * (course.parts[:, -1, 1] - 50) * course.planar
    for fix, part in zip(*np.nonzero(expected[:, :-1]), strict=True):
        row, factor = course.parts[fix, part], law.mixing[course.group[fix], part, 0]
        miss, error = row[:2] - [places[fix].real, places[fix].imag], factor * row[[[2, 3], [3, 4]],]
        expected[fix, part] *= np.exp(switching.log_normal(miss[:axes], error[:axes, :axes]))

    terms, chances = np.zeros(4), np.empty_like(expected)
    conditionals.fixes_given_path(course, law.mixing, places, terms, chances)
    totals = expected.sum(axis=1, keepdims=True)
    np.testing.assert_allclose(terms, np.log(totals[:, 0]), atol=1e-3)
    np.testing.assert_allclose(chances / totals, expected / totals, atol=1e-3)
