"""The EM step for counts modelled as mixtures, which serves fold-in, PLSA and SVD-LDA.

The model is p(word | document) = sum over topics of p(topic | document) p(word | topic). The step is the
same from either side: on a matrix of documents it refits their mixes, and on its transpose the words'.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from topicboost.parallel.compile import helper, kernel
from topicboost.parallel.lanes import LANES, lane_rows, load, splat, store, total
from topicboost.parallel.threads import thread_map

# The least prior. Weights that EM drives towards zero would otherwise underflow and never come back.
FLOOR = 1e-9
_TINY = np.float32(1e-25)  # Keeps a word that no topic has from dividing by zero.
_WORK_PER_TASK = 30_000_000  # multiplications, which is a few milliseconds


class CountMatrix(NamedTuple):
    """A CSR matrix in the types that the kernels are compiled for."""

    indptr: np.ndarray
    indices: np.ndarray
    counts: np.ndarray

    @classmethod
    def of(cls, indptr: np.ndarray, indices: np.ndarray, counts: np.ndarray) -> "CountMatrix":
        """The matrix of these arrays, which are copied only if their types differ."""
        return cls(
            np.require(indptr, np.int64, ["C", "W"]),
            np.require(indices, np.int32, ["C", "W"]),
            np.require(counts, np.float32, ["C", "W"]),
        )

    def spans(self, work_per_cell: int) -> list[tuple[int, int]]:
        """Runs of rows, each worth a few milliseconds of a thread."""
        rows, tasks = len(self.indptr) - 1, len(self.indices) * work_per_cell // _WORK_PER_TASK
        if tasks < 2:
            return [(0, rows)]
        cuts = np.searchsorted(self.indptr, np.linspace(0, len(self.indices), tasks + 1)[1:-1])
        return list(pairwise([0, *cuts.tolist(), rows]))


@helper
def _dot(own: np.ndarray, own_start: int, other: np.ndarray, other_start: int, width: int) -> np.float32:
    products = splat(0)
    for lane in range(0, width, LANES):
        products = products + load(own, own_start + lane) * load(other, other_start + lane)
    return total(products)


@kernel
def _refit(
    indptr: np.ndarray,
    indices: np.ndarray,
    counts: np.ndarray,
    own: np.ndarray,
    other: np.ndarray,
    prior: np.ndarray,
    steps: int,
    tolerance: float,
    sums: np.ndarray,
    ratios: np.ndarray,
) -> None:
    """own[r, k] <- prior[k] + own[r, k] sum_c counts[r, c] other[c, k] / (own[r] . other[c]).

    A row is done after `steps`, or once a step moves less than `tolerance` of its weight.
    """
    width = own.shape[1]
    for row in range(len(indptr) - 1):
        for _ in range(steps):
            for lane in range(0, width, LANES):
                store(sums, lane, splat(0))
            # A few cells at a time: their divisions overlap, and their rows are still in cache for the sum.
            for first in range(indptr[row], indptr[row + 1], len(ratios)):
                cells = min(len(ratios), indptr[row + 1] - first)
                for cell in range(cells):
                    expected = _dot(own, row * width, other, indices[first + cell] * width, width)
                    ratios[cell] = counts[first + cell] / (expected + _TINY)
                for lane in range(0, width, LANES):
                    part = splat(0)
                    for cell in range(cells):
                        part = part + splat(ratios[cell]) * load(other, indices[first + cell] * width + lane)
                    store(sums, lane, load(sums, lane) + part)
            moved = weight = splat(0)
            for lane in range(0, width, LANES):
                before = load(own, row * width + lane)
                after = load(prior, lane) + before * load(sums, lane)
                store(own, row * width + lane, after)
                moved = moved + max(after - before, before - after)
                weight = weight + after
            if total(moved) < tolerance * total(weight):
                break


def refit(
    cells: CountMatrix,
    own: np.ndarray,
    other: np.ndarray,
    prior: np.ndarray,
    steps: int = 1,
    tolerance: float = 0.0,
) -> None:
    """Replace each row of `own` by its expected topic counts plus `prior`, holding `other` fixed.

    All three are `lane_rows`. The scale of a row of `own` makes no difference to the step.
    """

    def run(span: tuple[int, int]) -> None:
        first, last = span
        scratch = np.empty(own.shape[1], np.float32), np.empty(LANES, np.float32)
        rows = cells.indptr[first : last + 1], cells.indices, cells.counts
        _refit(*rows, own[first:last], other, prior, steps, tolerance, *scratch)

    thread_map(run, cells.spans((own.shape[1] + 2 * LANES) * steps))


@kernel
def _log_likelihood(
    indptr: np.ndarray, indices: np.ndarray, counts: np.ndarray, mixes: np.ndarray, word_topic: np.ndarray
) -> float:
    """sum over cells of counts[d, w] log(mixes[d] . word_topic[w])."""
    width, result = mixes.shape[1], 0.0
    for row in range(len(indptr) - 1):
        for cell in range(indptr[row], indptr[row + 1]):
            probability = _dot(mixes, row * width, word_topic, indices[cell] * width, width)
            result += counts[cell] * np.log(np.float64(probability + _TINY))
    return result


def log_likelihood(cells: CountMatrix, mixes: np.ndarray, word_topic: np.ndarray) -> float:
    """The log probability of the counts, given p(topic | document) and p(word | topic) as `lane_rows`."""

    def run(span: tuple[int, int]) -> float:
        first, last = span
        rows = cells.indptr[first : last + 1], cells.indices, cells.counts
        return _log_likelihood(*rows, mixes[first:last], word_topic)

    return sum(thread_map(run, cells.spans(mixes.shape[1] + 8 * LANES)))


def prior_row(prior: np.ndarray) -> np.ndarray:
    """A prior as `refit` takes it."""
    row = lane_rows(1, len(prior))
    row[0, : len(prior)] = np.maximum(prior, FLOOR)
    return row
