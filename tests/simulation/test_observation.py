import numpy as np
import pytest

from truepath.errors import InputError
from truepath.simulation import Trajectory, observe, regular_times, thin

HOURS = Trajectory(np.arange(12.0), np.arange(12.0) * (1 + 2j))


@pytest.fixture
def stream():
    return np.random.default_rng(1)


def test_errors_have_the_sd_of_their_axis(stream):
    still = Trajectory(np.arange(2e4), np.zeros(20_000, dtype=complex))
    errors = observe(still, stream, np.array([[2.0], [5.0]])).points
    assert (errors.real.std(), errors.imag.std()) == pytest.approx((2, 5), rel=0.02)


@pytest.mark.parametrize(
    ("schedule", "kept"),
    [
        ({}, list(range(12))),
        ({"interval": 4}, [0, 4, 8]),
        ({"duty_cycle": {"awake": 2, "asleep": 3}}, [0, 1, 5, 6, 10, 11]),
        ({"silent": [{"first": 2, "last": 9}]}, [0, 1, 10, 11]),
        ({"interval": 2, "share": 0.5, "spacing": "even"}, [0, 4, 10]),
        ({"fixes": 2}, [0, 11]),
    ],
)
def test_a_schedule_keeps_its_times_with_their_points(stream, schedule, kept):
    fixes = thin(HOURS, stream, **schedule)
    assert fixes.times.tolist() == kept
    assert fixes.points.tolist() == HOURS.points[kept].tolist()


def test_decimal_steps_keep_to_the_schedule(stream):
    times = regular_times(0, 30, 0.1)
    assert np.diff(thin(Trajectory(times, times), stream, interval=0.3).times) == pytest.approx(0.3)


def test_random_thinning_favours_no_inner_fix(stream):
    kept = np.concatenate([thin(HOURS, stream, fixes=7).times for _ in range(2000)]).astype(int)
    assert np.bincount(kept) / 2000 == pytest.approx([1, *[0.5] * 10, 1], abs=0.04)


def test_an_impossible_schedule_says_why(stream):
    with pytest.raises(InputError, match="5 fixes were asked for, but the schedule has 3 times"):
        thin(HOURS, stream, interval=4, fixes=5)
    with pytest.raises(InputError, match="fewer than two"):
        thin(HOURS, stream, silent=[{"first": 0, "last": 99}])
