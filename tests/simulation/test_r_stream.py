import numpy as np
import pytest

from truepath.simulation import RStream


def test_seed_one_gives_what_r_prints():
    assert RStream(1).random(2) == pytest.approx([0.2655086631, 0.3721238996], abs=1e-10)
    assert RStream(1).standard_normal(2) == pytest.approx([-0.6264538107, 0.1836433242], abs=1e-10)
    assert RStream(1).choice(np.arange(1, 101), 5, replace=False).tolist() == [68, 39, 1, 34, 87]


def test_a_stream_resumes_where_another_stopped():
    stream = RStream(7)
    stream.choice(np.arange(100_000), 9, replace=False)
    resumed = RStream(stream.seed, stream.used)
    assert resumed.standard_normal(3).tolist() == stream.standard_normal(3).tolist()
