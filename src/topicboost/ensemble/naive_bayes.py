"""Naive Bayes: how much more a feature turns up with a label than without it."""

import numpy as np
from scipy.sparse import csr_array

from topicboost.ensemble.one_vs_rest import LOOK_AHEAD, Problems
from topicboost.parallel.compile import kernel
from topicboost.parallel.lanes import LANES, lane_rows, load, prefetch, splat, store

_SMOOTHING = np.float32(0.6)  # A little under add-one, which is too much for features that are rare.


class FeatureCounts:
    """The smoothed count of each feature among the documents with and without each lane's label."""

    def __init__(self, matrix: csr_array, problems: Problems) -> None:
        self.inside, self.outside = lane_rows(matrix.shape[1], LANES), lane_rows(matrix.shape[1], LANES)
        totals = lane_rows(2, LANES)
        _count(matrix.indptr, matrix.indices, matrix.data, *problems, self.inside, self.outside, totals)
        self.totals = totals + _SMOOTHING * matrix.shape[1]
        self.inside += _SMOOTHING
        self.outside += _SMOOTHING

    def ratios(self) -> np.ndarray:
        """log p(feature | label) - log p(feature | other labels)."""
        ratios = np.divide(self.inside, self.outside, out=lane_rows(len(self.inside), LANES))
        ratios *= self.totals[1] / self.totals[0]
        return np.log(ratios, out=ratios)

    def complement(self) -> tuple[np.ndarray, np.ndarray]:
        """Complement naive Bayes: log p(feature) - log p(feature | other labels). It uses up the counts."""
        # A feature that only held-out rows have must count for nothing, as a new document's unknown words do.
        unseen = np.maximum(self.inside, self.outside) == _SMOOTHING
        weights = np.divide(self.inside, self.outside, out=self.inside)
        weights += 1
        weights *= self.totals[1] / self.totals.sum(axis=0)
        np.copyto(weights, 1, where=unseen)
        return np.log(weights, out=weights), np.zeros(LANES, np.float32)


@kernel
def _count(
    indptr: np.ndarray,
    indices: np.ndarray,
    data: np.ndarray,
    rows: np.ndarray,
    positive: np.ndarray,
    negative: np.ndarray,
    inside: np.ndarray,
    outside: np.ndarray,
    totals: np.ndarray,
) -> None:
    """Add each document's weight to the count of each feature that it holds, and to the totals."""
    for row in rows:
        with_label, without = load(positive, row * LANES), load(negative, row * LANES)
        for cell in range(indptr[row], indptr[row + 1]):
            ahead = indices[min(cell + LOOK_AHEAD, len(indices) - 1)] * LANES
            prefetch(inside, ahead)
            prefetch(outside, ahead)
            at = indices[cell] * LANES
            store(inside, at, load(inside, at) + with_label)
            store(outside, at, load(outside, at) + without)
        held = splat(indptr[row + 1] - indptr[row])
        store(totals, 0, load(totals, 0) + with_label * held)
        store(totals, LANES, load(totals, LANES) + without * held)
