"""A digest of every source file that a module's compiled code can depend on.

Numba builds helpers, intrinsics and constants from other modules into a kernel's machine code. So the digest
covers the kernel's module and all that it imports from its own package, directly or not.
"""

# This runs at every start-up, and pathlib is slower.
# ruff: noqa: PTH116, PTH118, PTH123

import hashlib
import os
import re
import sys
import time
from functools import cache
from typing import NamedTuple

_STARTED = time.time()


class _Source(NamedTuple):
    path: str
    digest: bytes
    imports: list[str]  # Dotted names, of which some are modules and the others are names inside modules.


@cache
def source_digest(module: str) -> bytes | None:
    """The digest of an imported module and its imports, or None if the files may not be the running code."""
    sources: dict[str, _Source] = {}
    waiting = [module]
    while waiting:
        name = waiting.pop()
        if name not in sources and (source := _read(name)):
            sources[name] = source
            waiting += source.imports
    if module not in sources or any(_changed_while_running(source.path) for source in sources.values()):
        return None
    return hashlib.sha256(b"".join(sources[name].digest for name in sorted(sources))).digest()


def _changed_while_running(path: str) -> bool:
    status = os.stat(path)
    return _STARTED <= max(status.st_mtime, status.st_ctime) <= time.time()


@cache
def _read(module: str) -> _Source | None:
    package, *inner = module.split(".")
    stem = os.sep.join([sys.modules[package].__path__[0], *inner])
    for path in (f"{stem}.py", f"{stem}{os.sep}__init__.py"):
        try:
            with open(path, "rb") as file:
                code = file.read()
        except (FileNotFoundError, NotADirectoryError):
            continue
        imports = _imported_names(code.decode(), package)
        return _Source(path, hashlib.sha256(code).digest(), imports)
    return None


def _imported_names(code: str, package: str) -> list[str]:
    """What `code` imports from `package`. Parsing it would slow every start-up.

    The linter keeps imports absolute and each statement on a line of its own.
    """
    statement = rf"\n *(?:from|import) ({package}\b[\w.]*)(?: import (\([^)]*\)|.*))?"
    names = []
    for module, members in re.findall(statement, "\n" + code):
        names.append(module)
        if hasattr(sys.modules.get(module), "__path__") or module not in sys.modules:
            names += [f"{module}.{member}" for member in re.findall(r"\w+", members)]  # Maybe submodules.
    return names
