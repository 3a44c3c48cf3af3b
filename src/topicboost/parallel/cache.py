"""The kernels' machine code on disk.

Numba's own cache looks only at the kernel's file, and runs whatever an entry holds. Here an entry is one
file that starts with a checksum of its contents and of all the sources behind it. A stale, cut or damaged
entry fails that one check and is compiled again. So does one that two processes wrote at once.
"""

import contextlib
import hashlib
import pickle
import sys
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core.caching import CompileResultCacheImpl, NullCache
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

from topicboost.parallel.sources import source_digest

_TOOLCHAIN = f"{sys.version} {numba.__version__} {llvmlite.__version__} {np.__version__}".encode()
_CHECKSUM_BYTES = hashlib.sha256().digest_size


class KernelCache(NullCache):
    """The entries of one kernel. The cache only saves time, so no failure in it is an error."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def load_overload(self, signature: Any, context: Any) -> Any:
        """The compiled kernel for these argument types, or None if there is no good entry."""
        # Machine code needs only the runtime. Importing the compiler too would be a third of a short run.
        rtsys.initialize(context)
        with contextlib.suppress(Exception):
            entry = self._path(signature, context.codegen()).read_bytes()
            checksum, payload = entry[:_CHECKSUM_BYTES], entry[_CHECKSUM_BYTES:]
            if checksum == self._checksum(payload):
                saved_signature, code = pickle.loads(payload)
                if saved_signature == signature:
                    return self._numba.rebuild(context, code)
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        """Write the entry for these argument types, if that is possible."""
        with contextlib.suppress(Exception):
            payload = dumps((signature, self._numba.reduce(compiled)))
            checksum = self._checksum(payload)
            if checksum and self._numba.check_cachable(compiled):
                self._path(signature, compiled.codegen).write_bytes(checksum + payload)

    @cached_property
    def _numba(self) -> Any:
        """Numba's serialiser, which also finds a writable folder and honours NUMBA_CACHE_DIR."""
        return CompileResultCacheImpl(self._function)

    def _path(self, signature: Any, codegen: Any) -> Path:
        """One file for each kernel, signature, processor and Python, which newer code overwrites."""
        closure = [cell.cell_contents for cell in self._function.__closure__ or ()]
        variant = repr((signature, codegen.magic_tuple(), sys.implementation.cache_tag)).encode()
        digest = hashlib.sha256(variant + (dumps(closure) if closure else b"")).hexdigest()
        name = f"{self._function.__module__}.{self._function.__name__}.{digest[:16]}.kernel"
        return Path(self._numba.locator.get_cache_path(), name)

    def _checksum(self, payload: bytes) -> bytes | None:
        sources = source_digest(self._function.__module__)
        if sources is None:
            return None
        return hashlib.sha256(_TOOLCHAIN + sources + self._function.__qualname__.encode() + payload).digest()
