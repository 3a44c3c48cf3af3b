"""Runs of unequal length, held end to end in one array with the bounds between them."""

from collections.abc import Sequence

import numpy as np

from topicboost.parallel.compile import kernel


def join_bounds(pieces: Sequence[np.ndarray]) -> np.ndarray:
    """The bounds of runs laid end to end."""
    return np.cumsum(np.concatenate([[0], *(np.diff(bounds) for bounds in pieces)]))


@kernel
def gather(values: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The runs `values[start:end]` end to end, and their bounds."""
    bounds = np.empty(len(starts) + 1, np.int64)
    bounds[0] = 0
    for run in range(len(starts)):
        bounds[run + 1] = bounds[run] + ends[run] - starts[run]
    gathered = np.empty(bounds[-1], np.uint32)
    for run in range(len(starts)):
        for offset in range(ends[run] - starts[run]):
            gathered[np.uint64(bounds[run] + offset)] = values[np.uint64(starts[run] + offset)]
    return gathered, bounds
