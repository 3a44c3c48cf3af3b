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


class _Module(NamedTuple):
    path: str
    digest: bytes
    imports: list[str]


@cache
def source_digest(module: str) -> bytes | None:
    """The digest of an imported module and its imports, or None if the files may not be the running code."""
    sources: dict[str, _Module] = {}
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
def _path_of(module: str) -> str | None:
    package, *inner = module.split(".")
    stem = os.sep.join([sys.modules[package].__path__[0], *inner])
    return next(filter(os.path.isfile, (f"{stem}.py", f"{stem}{os.sep}__init__.py")), None)


@cache
def _read(module: str) -> _Module | None:
    path = _path_of(module)
    if path is None:
        return None
    with open(path, "rb") as file:
        code = file.read()
    imports = _imported_modules(code.decode(), module.partition(".")[0])
    return _Module(path, hashlib.sha256(code).digest(), imports)


def _imported_modules(code: str, package: str) -> list[str]:
    """What `code` imports from `package`. Parsing it would slow every start-up.

    The linter keeps imports absolute and each statement on a line of its own.
    """
    statement = rf"\n *(?:from|import) ({package}\b[\w.]*)(?: import (\([^)]*\)|.*))?"
    modules = []
    for module, members in re.findall(statement, "\n" + code):
        is_package = (_path_of(module) or "").endswith("__init__.py")
        names = [f"{module}.{member}" for member in re.findall(r"\w+", members)] if is_package else []
        submodules = list(filter(_path_of, names))
        modules += submodules
        if not names or submodules != names:  # Taking only submodules uses nothing in the package's own file.
            modules.append(module)
    return modules
