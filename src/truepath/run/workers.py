"""Many jobs at once, each worker with one at a time, so that a process that dies takes one animal with it."""

import os
import signal
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, Literal, TypeVar

import numpy as np

from truepath.errors import InputError
from truepath.kalman.compiling import explaining_delay
from truepath.run.jobs import WORTH_A_PROCESS, Job, Result, run_job

Answer = TypeVar("Answer")
Cores = int | Literal["all"]

# The cores go to animals. Threads within a sum would also make its last digits depend on their number.
_ONE_THREAD = {f"{name}_THREADS": "1" for name in ("OMP_NUM", "OPENBLAS_NUM", "MKL_NUM", "VECLIB_MAXIMUM")}
_DIED = "The process fitting this animal died. If memory ran out, use fewer cores."


def run_jobs(jobs: Sequence[Job], cores: Cores, scratch: Path | None = None) -> list[Result]:
    """Results in the order of the jobs, with their tables in `scratch` if there is one."""
    if cores != "all" and not (isinstance(cores, int | np.integer) and cores >= 1):
        raise InputError(f'cores is a whole number of 1 or more, or "all", and not {cores!r}.')
    if cores == 1 and not scratch:
        with explaining_delay():
            return list(map(run_job, jobs))

    from tqdm import tqdm

    # The largest start first, so that no core waits long at the end.
    efforts = [job.effort for job in jobs]
    order = sorted(range(len(jobs)), key=lambda index: -efforts[index])
    tasks = [partial(_run_aloud, jobs[index], scratch and scratch / str(index)) for index in order]
    answers: Iterable[tuple[int, Result | None]] = enumerate(task() for task in tasks)
    if (worthwhile := min(len(jobs), int(sum(efforts) / WORTH_A_PROCESS))) > 1:
        from loky import cpu_count

        answers = in_workers(tasks, min(worthwhile, cpu_count() if cores == "all" else cores))
    shown = tqdm(answers, "Fitting", len(jobs), leave=False, unit="animal", disable=None)
    results = {order[turn]: answer for turn, answer in shown}
    return [
        results[index] or Result(job.animal.id, "failed", len(job.animal.stamps), [_DIED])
        for index, job in enumerate(jobs)
    ]


def in_workers(tasks: Sequence[Callable[[], Answer]], cores: int) -> Iterator[tuple[int, Answer | None]]:
    """Each task's index and answer as it ends, or None if its process died. An exception stops the rest.

    loky's workers do not import the main script, so it needs no main guard. Each has an executor of its own,
    since one death breaks a whole executor, and since on Windows an executor can wait on only 63 handles.
    """
    from loky import ProcessPoolExecutor

    # loky replaces a worker whose memory has grown, and says so.
    warnings.filterwarnings("ignore", "A worker stopped while some jobs were given")
    start = partial(ProcessPoolExecutor, 1, initializer=_serve, initargs=(os.getpid(),), env=_ONE_THREAD)
    waiting = list(enumerate(tasks))[::-1]
    idle: list[Any] = []
    busy: dict[Future[Answer], tuple[int, Any]] = {}
    try:
        while waiting or busy:
            while waiting and len(busy) < cores:
                (index, task), worker = waiting.pop(), idle.pop() if idle else start()
                busy[worker.submit(task)] = index, worker
            for future in wait(busy, return_when=FIRST_COMPLETED).done:
                index, worker = busy.pop(future)
                if died := isinstance(future.exception(), BrokenExecutor):
                    worker.shutdown()
                else:
                    idle.append(worker)
                yield index, None if died else future.result()
    finally:
        for worker in [*idle, *(worker for _, worker in busy.values())]:
            worker.shutdown(kill_workers=True)


def _run_aloud(job: Job, folder: Path | None) -> Result:
    with explaining_delay(folder and folder.with_name("compiling")):
        return run_job(job, folder)


def _serve(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end if it is killed."""
    import psutil

    def end_with_parent() -> None:
        with suppress(psutil.NoSuchProcess):
            psutil.Process(parent).wait()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()
