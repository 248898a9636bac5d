import numpy as np
import pytest

from truepath.analysis.measures import Moments, interval


@pytest.mark.parametrize("draws", [10, 32, 200])
@pytest.mark.parametrize("signal", [0, 2, 1e7])
def test_one_more_draw_falls_inside_95_times_in_100(draws, signal):
    noise = np.random.default_rng(2).normal(size=(2, draws + 1, 5000))
    lengths = np.hypot(signal + noise[0], noise[1])
    estimate, low, high = interval(lengths[1:])
    np.testing.assert_allclose(estimate, lengths[1:].mean(axis=0))
    assert np.mean((low <= lengths[0]) & (lengths[0] <= high)) == pytest.approx(0.95, abs=0.012)


def test_batches_change_nothing():
    values, moments = np.random.default_rng(3).gamma(2, size=(30, 4)), Moments()
    for batch in np.array_split(values, 7):
        moments.add(batch)
    np.testing.assert_allclose(moments.interval(), interval(values))


def test_a_few_long_draws_do_not_pull_the_low_end_far_below_every_draw():
    _, low, high = interval(np.append(np.linspace(95, 105, 27), [900, 950, 1000]))
    assert 60 < low < 95
    assert high > 400
