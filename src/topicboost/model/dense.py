"""A dense matrix product in which each row depends on its own vector alone, to the last bit.

BLAS picks its order of summation by the size of the batch, so a text's scores would vary with its company.
"""

import numpy as np

from topicboost.errors import DataError
from topicboost.parallel.compile import kernel
from topicboost.parallel.lanes import LANES, as_lane_rows, load, splat, store


class DenseWeights:
    """A (dimensions, columns) matrix, laid out for the product."""

    def __init__(self, weights: np.ndarray) -> None:
        self._rows, self._n_columns = as_lane_rows(weights), weights.shape[1]

    def product(self, vectors: np.ndarray) -> np.ndarray:
        """`vectors @ weights`, as float32."""
        if vectors.shape[1] != len(self._rows):
            raise DataError(f"Expected vectors of {len(self._rows)} dimensions, not {vectors.shape[1]}.")
        results = np.empty((len(vectors), self._rows.shape[1]), np.float32)
        _multiply(np.ascontiguousarray(vectors, np.float32), self._rows, results)
        return results[:, : self._n_columns]


@kernel
def _multiply(vectors: np.ndarray, weights: np.ndarray, results: np.ndarray) -> None:
    width = weights.shape[1]
    for row in range(len(vectors)):
        for first in range(0, width, LANES):
            sums = splat(0)
            for dimension in range(len(weights)):
                sums = sums + splat(vectors[row, dimension]) * load(weights, dimension * width + first)
            store(results, row * width + first, sums)
