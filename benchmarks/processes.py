"""Time and peak memory of whole commands."""

import os
import subprocess
import sys
import time
from typing import NamedTuple

import psutil


class Usage(NamedTuple):
    seconds: float
    peak: float  # MB, of the process itself
    output: str


def measure(*command: object, **environment: str) -> Usage:
    """Run `python COMMAND`. The peak is sampled, as the system's own figure starts from its parent's."""
    settings = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    started, peak = time.perf_counter(), 0
    with psutil.Popen(
        [sys.executable, *map(str, command)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=settings | environment,
    ) as process:
        while True:
            peak = max(peak, process.memory_info().rss)
            try:
                output, errors = process.communicate(timeout=0.02)
                break
            except subprocess.TimeoutExpired:
                continue
    if process.returncode:
        raise RuntimeError(errors.decode())
    return Usage(time.perf_counter() - started, peak / 1e6, output.decode())


def topicboost(*arguments: object, **environment: str) -> Usage:
    return measure("-m", "topicboost", *arguments, **environment)
