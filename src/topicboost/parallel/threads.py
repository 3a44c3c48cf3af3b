"""Run kernels side by side on plain threads, which survive forks and nest inside other pools."""

import contextlib
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from functools import cache
from numbers import Integral
from typing import Any, TypeVar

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
def _pool(size: int, process: int) -> ThreadPoolExecutor:
    """A lasting pool. The process id is in the key because a forked child inherits no threads."""
    return ThreadPoolExecutor(size, "topicboost", initializer=_requested.set, initargs=(1,))


def thread_map(function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """`function` of each item, in order. A map inside another one runs on its caller's thread.

    Cut work into items by the data alone, never by the thread count, so that results do not depend on it.
    """
    items = list(items)
    if len(items) < 2 or (size := thread_count()) == 1:
        return [function(item) for item in items]
    return list(_pool(size, os.getpid()).map(function, items))


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def single_threaded_blas() -> contextlib.AbstractContextManager[Any]:
    """BLAS rounds differently with each thread count, and its idle threads spin on cores that we need."""
    return _blas().limit(limits=1, user_api="blas")
