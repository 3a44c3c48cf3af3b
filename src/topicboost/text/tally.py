"""Count what repeats within each document."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from topicboost.parallel.compile import kernel
from topicboost.text.ragged import join_bounds

if TYPE_CHECKING:
    from scipy.sparse import csr_array

ONES = np.empty(0, np.float32)
"""In place of weights: every item counts 1."""


class SparseRows(NamedTuple):
    """Rows of a sparse matrix in CSR form, with the token position that each cell comes from."""

    indptr: np.ndarray
    indices: np.ndarray  # int32
    data: np.ndarray  # float32
    positions: np.ndarray  # int32


@kernel
def tally(
    items: np.ndarray, bounds: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The `SparseRows` of each document's distinct items, as they first appear, with their summed weights.

    Negative items are skipped.
    """
    longest = 0
    for document in range(len(bounds) - 1):
        longest = max(longest, bounds[document + 1] - bounds[document])
    bits = 8
    while 1 << bits < 4 * longest:
        bits += 1
    # A hash table of cell numbers. Those of earlier documents count as empty, so it is never cleared.
    slots = np.empty(1 << bits, np.int64)
    slots[:] = -1
    indptr, indices = np.empty(len(bounds), np.int64), np.empty(len(items), np.int32)
    sums, positions = np.empty(len(items), np.float32), np.empty(len(items), np.int32)
    size = indptr[0] = 0
    for document in range(len(bounds) - 1):
        start = size
        for index in range(bounds[document], bounds[document + 1]):
            item = items[np.uint64(index)]
            if item < 0:
                continue
            slot = (np.uint64(item) * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(64 - bits)
            while slots[slot] >= start and indices[np.uint64(slots[slot])] != item:
                slot = (slot + np.uint64(1)) & np.uint64(len(slots) - 1)
            # Whether an item is new cannot be predicted, so prepare a cell anyway instead of branching.
            spare, new = np.uint64(size), slots[slot] < start
            indices[spare], sums[spare], positions[spare] = item, 0, index - bounds[document]
            cell = slots[slot] = size if new else slots[slot]
            sums[np.uint64(cell)] += weights[np.uint64(index)] if len(weights) else np.float32(1)
            size += new
        indptr[document + 1] = size
    return indptr, indices[:size], sums[:size], positions[:size]


def as_matrix(pieces: list[SparseRows], width: int) -> "csr_array":
    """The rows of all pieces as one SciPy matrix."""
    from scipy.sparse import csr_array  # Prediction uses this module, and has no need of SciPy.

    indptr = join_bounds([piece.indptr for piece in pieces])
    indices = np.concatenate([piece.indices for piece in pieces])
    data = np.concatenate([piece.data for piece in pieces])
    if indptr[-1] < 2**31:
        indptr = indptr.astype(np.int32)
    return csr_array((data, indices, indptr), shape=(len(indptr) - 1, width))
