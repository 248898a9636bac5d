"""The time on the clock and the peak memory of a job, with all the processes that it starts."""

import json
import os
import subprocess
import sys
import sysconfig
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from typing import Any, NamedTuple

import psutil

OURS = Path(sysconfig.get_path("scripts"), "truepath")


class Cost(NamedTuple):
    seconds: float
    processor_seconds: float  # over all cores, which other work on the machine disturbs less
    gigabytes: float
    answer: Any

    def __str__(self):
        return f"{self.seconds:.1f} s ({self.processor_seconds:.1f} s of CPU), {self.gigabytes:.1f} GB"


def cost(job, here=True):
    """Unless the work is done `here`, this process's own memory is left out."""
    ended = Event()
    with ThreadPoolExecutor() as threads:
        peak = threads.submit(_peak, ended, here)
        began, used = time.perf_counter(), _processor_seconds(here)
        try:
            answer = job()
            seconds = time.perf_counter() - began
        finally:
            ended.set()
    return Cost(seconds, _processor_seconds(here) - used, peak.result() / 1e9, answer)


def truepath(*arguments, program=OURS, folder=None, **environment):
    """The cost of a command, which answers with what it said on standard error."""
    command = [program, *map(str, arguments)]

    def run():
        done = subprocess.run(
            command, cwd=folder, env=os.environ | environment, capture_output=True, text=True
        )
        if done.returncode:
            sys.exit(done.stdout + done.stderr)
        return done.stderr

    return cost(run, here=False)


def workflow(config, program=OURS):
    """The cost of `workflow tracks` on two cores, in an empty folder."""
    with TemporaryDirectory() as folder:
        Path(folder, "config.json").write_text(json.dumps(config))
        options = "--cores", 2, "--configfile", "config.json"
        return truepath("workflow", "tracks", *options, program=program, folder=folder)


def _processor_seconds(here):
    times = os.times()
    return here * time.process_time() + times.children_user + times.children_system


def _peak(ended, here):
    own, peak, last = psutil.Process(), 0, False
    while not last:
        last = ended.wait(0.2)
        with suppress(psutil.NoSuchProcess):
            processes = [own] * here + own.children(recursive=True)
            peak = max(peak, sum(each.memory_info().rss for each in processes))
    return peak
