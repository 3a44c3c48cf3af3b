"""SVD-LDA's filter: rebuild counts from their leading singular vectors, and keep the result sparse.

BLAS would do these products, but its sums change order with the batch and the thread count.
"""

from collections.abc import Callable

import numpy as np

from topicboost.parallel.compile import kernel
from topicboost.parallel.lanes import LANES, as_lane_rows, lane_rows, load, splat, store
from topicboost.parallel.threads import thread_map
from topicboost.topic_space.em import CountMatrix

# Rebuilt cells under this many occurrences are always dropped, which bounds a row's number of cells.
NEGLIGIBLE = 0.05
_TILE_ROWS, _TILE_WORDS = 4, 2 * LANES  # Eight vectors of sums, which fit in a processor's registers.
_BLOCK_CELLS, _BLOCK_ROWS = 3_000_000, 256  # The most of the dense reconstruction that a thread holds.


@kernel
def _project(
    indptr: np.ndarray, indices: np.ndarray, counts: np.ndarray, basis: np.ndarray, factors: np.ndarray
) -> None:
    """factors += counts @ basis."""
    width = basis.shape[1]
    for row in range(len(indptr) - 1):
        for cell in range(indptr[row], indptr[row + 1]):
            count, source, target = splat(counts[cell]), indices[cell] * width, row * width
            for lane in range(0, width, LANES):
                term = count * load(basis, source + lane)
                store(factors, target + lane, load(factors, target + lane) + term)


@kernel
def _rebuild(factors: np.ndarray, panels: np.ndarray, rebuilt: np.ndarray) -> None:
    """rebuilt = factors @ basis.T, by tiles of four rows and one panel of words, held in registers."""
    rank, width = panels.shape[1], rebuilt.shape[1]
    for panel in range(len(panels)):
        for row in range(0, len(factors), _TILE_ROWS):
            left0 = left1 = left2 = left3 = right0 = right1 = right2 = right3 = splat(0)
            for factor in range(rank):
                source = (panel * rank + factor) * _TILE_WORDS
                left, right = load(panels, source), load(panels, source + LANES)
                weight = splat(factors[row, factor])
                left0, right0 = left0 + weight * left, right0 + weight * right
                weight = splat(factors[row + 1, factor])
                left1, right1 = left1 + weight * left, right1 + weight * right
                weight = splat(factors[row + 2, factor])
                left2, right2 = left2 + weight * left, right2 + weight * right
                weight = splat(factors[row + 3, factor])
                left3, right3 = left3 + weight * left, right3 + weight * right
            target = row * width + panel * _TILE_WORDS
            for left, right in ((left0, right0), (left1, right1), (left2, right2), (left3, right3)):
                store(rebuilt, target, left)
                store(rebuilt, target + LANES, right)
                target += width


class Projector:
    """A (words, rank) basis, laid out for the two products."""

    def __init__(self, basis: np.ndarray) -> None:
        words, rank = basis.shape
        self.basis = as_lane_rows(basis)
        whole_panels = np.pad(self.basis[:, :rank], ((0, -words % _TILE_WORDS), (0, 0)))
        panels = whole_panels.reshape(-1, _TILE_WORDS, rank).transpose(0, 2, 1)
        self.panels = as_lane_rows(panels.reshape(-1, _TILE_WORDS)).reshape(panels.shape)

    def clean(self, cells: CountMatrix) -> CountMatrix:
        """The reconstruction counts @ basis @ basis.T as sparse counts, none of them negative.

        Each row keeps its largest cells, up to the row's own sum. What it drops is its negative cells and
        the small positive ones that cancel them, both of which are mostly error of the truncation.
        """
        return self._sparse_reconstruction(cells, _up_to_row_sums)

    def clip(self, cells: CountMatrix) -> CountMatrix:
        """The reconstruction with all but its negative and negligible cells, as in models of format 1."""
        return self._sparse_reconstruction(cells, _not_negligible)

    def _sparse_reconstruction(
        self, cells: CountMatrix, choose: Callable[[np.ndarray], np.ndarray]
    ) -> CountMatrix:
        """`choose` takes a dense block of rebuilt rows, and gives the flat positions of the cells to keep."""
        width = len(self.panels) * _TILE_WORDS
        block = max(1, min(_BLOCK_CELLS // width, _BLOCK_ROWS) // _TILE_ROWS) * _TILE_ROWS

        def run(first: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
            indptr = cells.indptr[first : first + block + 1]
            rows = len(indptr) - 1
            whole_tiles = rows + -rows % _TILE_ROWS
            factors, rebuilt = lane_rows(whole_tiles, self.basis.shape[1]), lane_rows(whole_tiles, width)
            _project(indptr, cells.indices, cells.counts, self.basis, factors)
            _rebuild(factors, self.panels, rebuilt)
            kept = choose(rebuilt)
            lengths = np.bincount(kept // width, minlength=rows)
            return lengths, (kept % width).astype(np.int32), rebuilt.ravel()[kept]

        blocks = thread_map(run, range(0, max(1, len(cells.indptr) - 1), block))
        lengths, indices, counts = map(np.concatenate, zip(*blocks, strict=True))
        return CountMatrix.of(np.concatenate([[0], np.cumsum(lengths)]), indices, counts)


def _not_negligible(rebuilt: np.ndarray) -> np.ndarray:
    return np.flatnonzero(rebuilt >= NEGLIGIBLE)


def _up_to_row_sums(rebuilt: np.ndarray) -> np.ndarray:
    """Each row's largest cells, as many as bring their sum nearest to the sum of the whole row."""
    positions = _not_negligible(rebuilt)
    rows, values = positions // rebuilt.shape[1], rebuilt.ravel()[positions]
    order = np.lexsort((-values, rows))
    values = values[order].astype(np.float64)
    before = np.cumsum(values) - values
    before_in_row = before - before[np.searchsorted(rows, rows)]
    row_sums = rebuilt.sum(axis=1, dtype=np.float64)
    return np.sort(positions[order][before_in_row + values / 2 < row_sums[rows]])
