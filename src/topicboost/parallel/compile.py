"""The decorators that turn a Python function into machine code."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

import numba
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys


class _QuickCache(FunctionCache):
    """Numba's disk cache, loaded without first importing the compiler, which is a third of a short run.

    Machine code needs only the runtime. On a miss, compiling sets up the rest by itself.
    """

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile `function` at its first call, to run without the GIL and be cached on disk.

    Kernels check no bounds, so their callers validate what comes from outside. They do not use fast
    maths either: sums keep their written order, which is what makes results repeat exactly.
    """
    compiled = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function)
    with contextlib.suppress(RuntimeError):  # If no folder is writable, each process compiles for itself.
        compiled._cache = _QuickCache(function)
    return compiled


def helper(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a small function that only kernels call, and that LLVM inlines into them."""
    return numba.njit(error_model="numpy", forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)(
        function
    )


class _FirstCompilation(event.Listener):
    def __init__(self, tell: Callable[[], None]) -> None:
        self._waiting = [tell]

    def on_start(self, happening: event.Event) -> None:
        while self._waiting:
            self._waiting.pop()()

    def on_end(self, happening: event.Event) -> None:
        pass


@contextlib.contextmanager
def announced(tell: Callable[[], None]) -> Iterator[None]:
    """Call `tell` once if a kernel inside the block is not in the cache and has to be compiled."""
    with event.install_listener("numba:compile", _FirstCompilation(tell)):
        yield
