"""Jobs in other processes, one at a time in each, so that a process that dies takes one animal with it.

The standard library's pools cannot do this: one death breaks every job in the pool, or hangs it.
"""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from multiprocessing.connection import wait
from typing import Any, NamedTuple, TypeVar

Answer = TypeVar("Answer")


class Death(NamedTuple):
    exit_code: int | None


def in_workers(tasks: Sequence[Callable[[], Answer]], cores: int) -> Iterator[tuple[int, Answer | Death]]:
    """Each task's index and answer, as it ends. An exception in a task is raised here, and stops the rest."""
    waiting = list(enumerate(tasks))[::-1]
    idle: list[_Worker] = []
    busy: dict[Any, tuple[int, _Worker]] = {}
    try:
        while waiting or busy:
            # All are started before any is fed, since feeding waits for a worker to be ready.
            idle += [_Worker() for _ in range(min(cores - len(busy), len(waiting)) - len(idle))]
            while idle and waiting:
                (index, task), worker = waiting.pop(), idle.pop()
                busy[worker.pipe] = index, worker
                with suppress(ConnectionError):
                    worker.pipe.send(task)
            for pipe in wait(list(busy)):
                index, worker = busy.pop(pipe)
                try:
                    answer = worker.pipe.recv()
                    idle.append(worker)
                except (EOFError, OSError):
                    answer = Death(worker.stop())
                if isinstance(answer, Exception):
                    raise answer
                yield index, answer
    finally:
        for worker in [*idle, *(worker for _, worker in busy.values())]:
            worker.stop()


class _Worker:
    def __init__(self) -> None:
        # Spawning is the one way to start a process that is safe beside threads, and on every system.
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs,), daemon=True)
        self.process.start()
        theirs.close()

    def stop(self) -> int | None:
        self.process.kill()
        self.process.join()
        self.pipe.close()
        return self.process.exitcode


def _serve(pipe: Any) -> None:
    # Ctrl-C reaches every process. The parent alone acts on it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(EOFError, ConnectionError):
        while True:
            task = pipe.recv()
            try:
                answer = task()
            except Exception as error:
                answer = error
            pipe.send(answer)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
