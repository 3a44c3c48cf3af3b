"""Keep BLAS to one thread: it rounds differently with each count, and its idle threads spin on our cores."""

import contextlib
import threading
from collections.abc import Iterator
from functools import cache

import scipy.linalg  # noqa: F401 (loads both NumPy's BLAS and SciPy's, before the controller looks for them)
from threadpoolctl import ThreadpoolController

_controller = cache(ThreadpoolController)
_lock = threading.Lock()
_limit = contextlib.ExitStack()
_users: list[None] = []


@contextlib.contextmanager
def single_threaded_blas() -> Iterator[None]:
    """The setting belongs to the process, so the first thread in sets it and the last one out restores it."""
    with _lock:
        if not _users:
            _limit.enter_context(_controller().limit(limits=1, user_api="blas"))
        _users.append(None)
    try:
        yield
    finally:
        with _lock:
            _users.pop()
            if not _users:
                _limit.close()
