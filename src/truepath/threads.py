"""Threads for work that divides. The kernels release the interpreter's lock, so they run side by side.

How work is divided must never depend on the number of threads, so that results do not.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")
Answer = TypeVar("Answer")

# A new thread starts from the default, so work that is already in a thread is not divided again.
_allowed = ContextVar("threads", default=1)


@contextmanager
def using_threads(count: int) -> Iterator[None]:
    """Let `in_threads` use this many."""
    token = _allowed.set(count)
    try:
        yield
    finally:
        _allowed.reset(token)


def in_threads(function: Callable[[Item], Answer], items: Iterable[Item]) -> list[Answer]:
    """The answers in order. An interrupt does not wait for the items that have begun."""
    items = list(items)
    if (count := min(_allowed.get(), len(items))) < 2:
        return list(map(function, items))

    from multiprocessing.pool import ThreadPool

    with ThreadPool(count) as pool:
        return list(pool.imap(function, items))
