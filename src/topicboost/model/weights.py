"""The weight matrix, at one byte a cell, and its product with documents."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from topicboost.parallel.compile import kernel
from topicboost.parallel.lanes import LANES, load, padded, prefetch, splat, store
from topicboost.parallel.threads import thread_map
from topicboost.text.tally import Cells

_LOOK_AHEAD = 8
_BLOCK_CELLS = 500_000


@dataclass(frozen=True, eq=False)
class Weights:
    """Feature `f` adds `steps[f] * levels[f]` to the scores of the classes."""

    levels: np.ndarray  # (features, classes) int8
    steps: np.ndarray  # float32

    @classmethod
    def quantise(cls, weights: np.ndarray, centre: bool) -> "Weights":
        """Round each row to 255 levels. To `centre` rows changes no softmax, and wastes fewer levels."""
        levels, steps = np.empty(weights.shape, np.int8), np.empty(len(weights), np.float32)
        size = _BLOCK_CELLS // weights.shape[1] + 1

        def round_block(start: int) -> None:
            block = np.ascontiguousarray(weights[start : start + size].T)  # NumPy reduces short rows slowly.
            block = block - block.mean(axis=0) if centre else block
            steps[start : start + size] = step = np.abs(block).max(axis=0) / 127
            levels[start : start + size] = np.rint(block / step.clip(min=1e-30)).T

        thread_map(round_block, range(0, len(weights), size))
        return cls(levels, steps)

    def __reduce__(self) -> tuple[type, tuple[np.ndarray, np.ndarray]]:
        return Weights, (self.levels, self.steps)

    def rows(self, features: np.ndarray) -> np.ndarray:
        return self.levels[features] * self.steps[features, None].astype(np.float64)

    def scores(self, cells: Cells) -> np.ndarray:
        """The float32 (documents, classes) product. Each row depends on its document alone."""
        n_classes = self.levels.shape[1]
        scores = np.empty((len(cells.bounds) - 1, padded(n_classes)), np.float32)
        _multiply(cells.bounds, cells.columns, cells.values, self._packed, n_classes, self.steps, scores)
        return scores[:, :n_classes]

    @cached_property
    def _packed(self) -> np.ndarray:
        """The levels with room after them, as the last row's lanes run past its end."""
        return np.concatenate([self.levels.ravel(), np.zeros(LANES, np.int8)])


@kernel
def _multiply(
    bounds: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    levels: np.ndarray,
    n_classes: int,
    steps: np.ndarray,
    scores: np.ndarray,
) -> None:
    for document in range(len(scores)):
        for first in range(0, n_classes, LANES):
            sums = splat(0)
            for cell in range(bounds[document], bounds[document + 1]):
                ahead = columns[np.uint64(min(cell + _LOOK_AHEAD, len(columns) - 1))]
                prefetch(levels, ahead * n_classes + first)
                prefetch(steps, ahead)
                feature = columns[np.uint64(cell)]
                amount = splat(values[np.uint64(cell)] * steps[np.uint64(feature)])
                sums = sums + amount * load(levels, feature * n_classes + first)
            store(scores, document * scores.shape[1] + first, sums)
