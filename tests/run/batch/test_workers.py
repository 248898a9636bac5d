import multiprocessing
import os
import time
from functools import partial

import pytest

from truepath.run.batch.workers import Death, in_workers


@pytest.mark.parametrize("cores", [1, 3])
def test_a_worker_that_dies_costs_only_its_own_task(cores):
    tasks = [partial(abs, -1), partial(os._exit, 7), partial(abs, -2), partial(os._exit, 8), partial(abs, -3)]
    assert dict(in_workers(tasks, cores)) == {0: 1, 1: Death(7), 2: 2, 3: Death(8), 4: 3}


def test_an_exception_stops_every_worker():
    with pytest.raises(ValueError, match="literal"):
        list(in_workers([partial(time.sleep, 600), partial(int, "x")], 2))
    assert not multiprocessing.active_children()
