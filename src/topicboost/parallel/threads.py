"""Run kernels side by side on plain threads, which survive forks and nest inside other pools."""

import contextlib
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from functools import cache
from numbers import Integral
from typing import TypeVar

from topicboost.errors import SettingError

Item = TypeVar("Item")
Result = TypeVar("Result")

_requested: ContextVar[int | None] = ContextVar("threads", default=None)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def thread_count() -> int:
    """How many threads `thread_map` may use here."""
    return _requested.get() or _cores()


@contextlib.contextmanager
def threads(n_jobs: int | None) -> Iterator[None]:
    """Set the thread count inside the block. None keeps it; -1 is every core, -2 all but one."""
    if n_jobs is None:
        yield
        return
    if not isinstance(n_jobs, Integral) or n_jobs == 0:
        raise SettingError(f"The number of threads must be a whole number other than 0, not {n_jobs!r}.")
    token = _requested.set(int(n_jobs) if n_jobs > 0 else max(1, _cores() + 1 + int(n_jobs)))
    try:
        yield
    finally:
        _requested.reset(token)


@cache
def _pool(size: int, inner: int, process: int) -> ThreadPoolExecutor:
    """A lasting pool. The process id is in the key because a forked child inherits no threads."""
    return ThreadPoolExecutor(size, "topicboost", initializer=_requested.set, initargs=(inner,))


@contextlib.contextmanager
def meanwhile(function: Callable[[], Result]) -> Iterator[Callable[[], Result]]:
    """Run `function` on one more thread during the block, which gets a way to wait for its result."""
    if thread_count() == 1:
        yield function
        return
    with ThreadPoolExecutor(1, "topicboost", initializer=_requested.set, initargs=(1,)) as pool:
        yield pool.submit(function).result


def thread_map(
    function: Callable[[Item], Result], items: Iterable[Item], at_once: int | None = None
) -> list[Result]:
    """`function` of each item, in order. A map inside another one runs on its caller's thread.

    Items that each need much memory can be run only `at_once` at a time; maps inside them then share all
    the threads. Cut work into items by the data alone, so that results never depend on the thread count.
    """
    items = list(items)
    if len(items) < 2 or (size := thread_count()) == 1:
        return [function(item) for item in items]
    outer, inner = (at_once, size) if at_once and at_once < size else (size, 1)
    pool = _pool(outer, inner, os.getpid())
    return list(pool.map(function, items))
