import os
import subprocess
import sys
import time
from functools import partial

import pandas as pd
import psutil
import pytest
from made_up import herd

import truepath as tp
from truepath.models.adaptive import histories, smoother
from truepath.run.workers import in_workers

SCRIPT = """
import os, pandas as pd, truepath as tp
from truepath.run import jobs

print("started")
jobs.WORTH_A_PROCESS, calls, share = 1, [], jobs.in_workers
jobs.in_workers = lambda tasks, cores: calls.append(cores) or share(tasks, cores)
apart, alone = (tp.sample("in.csv", "irw", draws=20, cores=cores) for cores in (2, 1))
pd.testing.assert_frame_equal(apart.draw(2, "5h"), alone.draw(2, "5h"))
print(calls)
"""


@pytest.mark.parametrize("cores", [1, 3])
def test_a_worker_that_dies_costs_only_its_own_task(cores):
    tasks = [partial(abs, -1), partial(os._exit, 7), partial(abs, -2)]
    assert dict(in_workers(tasks, cores)) == {0: 1, 1: None, 2: 2}


def test_an_exception_stops_every_worker():
    answers = in_workers([os.getpid, partial(time.sleep, 600), partial(int, "x")], 2)
    _, worker = next(answers)
    with pytest.raises(ValueError, match="literal"):
        list(answers)
    assert not psutil.pid_exists(worker)


def test_a_script_with_no_main_guard_gets_the_same_posteriors_from_workers(tmp_path):
    herd("a", "b").to_csv(tmp_path / "in.csv", index=False)
    (tmp_path / "script.py").write_text(SCRIPT)
    assert subprocess.check_output([sys.executable, "script.py"], cwd=tmp_path).split() == [
        b"started",
        b"[2]",
    ]


@pytest.mark.parametrize("names", ["a", "abc"])
def test_threads_give_the_same_answers_as_one_core(names, monkeypatch):
    monkeypatch.setattr(histories, "_KNOTS_AT_ONCE", 16)
    monkeypatch.setattr(smoother, "_POINTS_AT_ONCE", 16)
    alone, shared = (tp.fit(herd(*names), cores=cores) for cores in (1, 3))
    for ask in (lambda fit: fit.predict("1h"), lambda fit: fit.draw(40, "2h"), lambda fit: fit.animals):
        pd.testing.assert_frame_equal(ask(shared), ask(alone), check_exact=True)
