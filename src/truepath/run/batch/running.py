"""Many jobs at once, with a progress bar."""

import os
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from tqdm import tqdm

from truepath.kalman.compiling import explaining_delay
from truepath.run.batch.job import Job, Result, run_job
from truepath.run.batch.plan import WORTH_A_PROCESS, effort
from truepath.run.batch.workers import Death, in_workers


def run_jobs(jobs: Sequence[Job], scratch: Path, cores: int | None = None) -> list[Result]:
    """Results in the order of the jobs. The largest start first, so that no core waits long at the end."""
    efforts = [effort(job) for job in jobs]
    order = sorted(range(len(jobs)), key=lambda index: -efforts[index])
    tasks = [partial(run_aloud, jobs[index], scratch / str(index)) for index in order]
    answers: Iterable[tuple[int, Result | Death]]
    worthwhile = min(len(jobs), int(sum(efforts) / WORTH_A_PROCESS))
    if worthwhile > 1:
        answers = in_workers(tasks, min(worthwhile, cores or _usable_cores()))
    else:
        answers = enumerate(task() for task in tasks)
    results = {}
    for turn, answer in tqdm(answers, "Fitting", len(jobs), leave=False, unit="animal", disable=None):
        index = order[turn]
        if isinstance(answer, Death):
            message = (
                f"The process fitting this animal died (exit code {answer.exit_code}). "
                "If memory ran out, use fewer cores."
            )
            answer = Result.of_failure(jobs[index].animal, message)
        results[index] = answer
    return [results[index] for index in range(len(jobs))]


def run_aloud(job: Job, folder: Path) -> Result:
    """`run_job`, with a word on why it is slow if it has to compile."""
    try:
        with explaining_delay(folder.with_name("compiling")):
            return run_job(job, folder)
    except MemoryError:
        return Result.of_failure(job.animal, "Memory ran out. Use fewer cores, or ask for fewer positions.")


def _usable_cores() -> int:
    """Those that this process may use, which on a cluster are fewer than the machine has."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
