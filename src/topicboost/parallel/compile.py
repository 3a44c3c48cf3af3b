"""The decorators that turn a Python function into machine code."""

from collections.abc import Callable
from typing import Any

import numba


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile `function` at its first call, to run without the GIL and be cached on disk.

    Kernels check no bounds, so their callers validate what comes from outside. They do not use fast
    maths either: sums keep their written order, which is what makes results repeat exactly.
    """
    compiled = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function)
    try:
        compiled.enable_caching()
    except RuntimeError:  # No folder is writable: each process compiles for itself.
        return compiled
    return compiled


def helper(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a small function that only kernels call, and that LLVM inlines into them."""
    return numba.njit(error_model="numpy", forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)(
        function
    )
