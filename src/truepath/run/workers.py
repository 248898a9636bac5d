"""Tasks in other processes, one at a time in each, so that a process that dies takes one animal with it.

A new worker imports this before it can ignore Ctrl-C, so nothing here is slow to import.
"""

import os
import signal
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import suppress
from functools import partial
from typing import Any

lazy import psutil
lazy from loky import ProcessPoolExecutor

from truepath.process import ONE_THREAD


def in_workers[Answer](
    tasks: Sequence[Callable[[], Answer]], cores: int
) -> Iterator[tuple[int, Answer | None]]:
    """Each task's index and answer as it ends, or None if its process died. An exception stops the rest.

    loky's workers do not import the main script, so it needs no main guard. Each has an executor of its own,
    since one death breaks a whole executor, and since on Windows an executor can wait on only 63 handles.
    """
    # loky replaces a worker whose memory has grown, and says so.
    warnings.filterwarnings("ignore", "A worker stopped while some jobs were given")
    start = partial(ProcessPoolExecutor, 1, initializer=_serve, initargs=(os.getpid(),), env=ONE_THREAD)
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


def _serve(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end if it is killed."""

    def end_with_parent() -> None:
        with suppress(psutil.NoSuchProcess):
            psutil.Process(parent).wait()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()
