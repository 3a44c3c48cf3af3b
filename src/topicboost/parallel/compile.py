"""The decorators that turn a Python function into machine code."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

import numba
from numba.core import event

from topicboost.parallel.cache import KernelCache


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile `function` at its first call, to run without the GIL and be cached on disk.

    Kernels check no bounds, so their callers validate what comes from outside. They do not use fast
    maths either: sums keep their written order, which is what makes results repeat exactly.
    """
    compiled = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function)
    compiled._cache = KernelCache(function)
    return compiled


def helper(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a small function that only kernels call, and that LLVM inlines into them."""
    inline = numba.njit(error_model="numpy", forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)
    return inline(function)


class _FirstCompilation(event.Listener):
    def __init__(self, notify: Callable[[], None]) -> None:
        self._waiting = [notify]

    def on_start(self, compilation: event.Event) -> None:
        while self._waiting:
            self._waiting.pop()()

    def on_end(self, compilation: event.Event) -> None:
        pass


@contextlib.contextmanager
def announced(notify: Callable[[], None]) -> Iterator[None]:
    """Call `notify` once if a kernel inside the block is not in the cache and has to be compiled."""
    with event.install_listener("numba:compile", _FirstCompilation(notify)):
        yield
