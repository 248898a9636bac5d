"""Threads for work that divides. The kernels release the interpreter's lock, so they run side by side.

How work is divided must never depend on the number of threads, so that results do not.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
lazy from multiprocessing.pool import ThreadPool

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


def in_threads[Item, Answer](function: Callable[[Item], Answer], items: Iterable[Item]) -> list[Answer]:
    """The answers in order. An interrupt does not wait for the items that have begun."""
    items = list(items)
    return list(ahead_in_threads(function, items, len(items)))


def ahead_in_threads[Item, Answer](
    function: Callable[[Item], Answer], items: Sequence[Item], ahead: int = 4
) -> Iterator[Answer]:
    """The same one by one, for large answers. At most so many are made before they are wanted."""
    if (count := min(_allowed.get(), len(items), ahead)) < 2:
        yield from map(function, items)
        return

    with ThreadPool(count) as pool:
        begun = deque(pool.apply_async(function, [item]) for item in items[:ahead])
        for item in items[ahead:]:
            answer = begun.popleft().get()
            begun.append(pool.apply_async(function, [item]))
            yield answer
        while begun:
            yield begun.popleft().get()
