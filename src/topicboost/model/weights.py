"""The weight matrix, at one byte a cell, and its product with documents."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from topicboost.model.stored import Arrays, Stored
from topicboost.parallel.compile import kernel
from topicboost.parallel.lanes import LANES, load, padded, prefetch, splat, store
from topicboost.parallel.threads import thread_map
from topicboost.text.tally import SparseRows

_LOOK_AHEAD = 8  # cells, for prefetching
_BLOCK_CELLS = 500_000  # about what a core's cache holds


@dataclass(frozen=True, eq=False)
class Weights:
    """Feature `f` adds `scales[f] * quantized[f]` to the scores of the classes."""

    quantized: np.ndarray  # (features, classes) int8
    scales: np.ndarray  # float32

    @classmethod
    def quantise(cls, weights: np.ndarray, centre: bool) -> "Weights":
        """Round each row to 255 levels. To `centre` rows changes no softmax, and wastes fewer levels."""
        quantized, scales = np.empty(weights.shape, np.int8), np.empty(len(weights), np.float32)
        size = _BLOCK_CELLS // weights.shape[1] + 1

        def round_block(start: int) -> None:
            block = np.ascontiguousarray(weights[start : start + size].T)  # NumPy reduces short rows slowly.
            block = block - block.mean(axis=0) if centre else block
            scales[start : start + size] = scale = np.abs(block).max(axis=0) / 127
            quantized[start : start + size] = np.rint(block / scale.clip(min=1e-30)).T

        thread_map(round_block, range(0, len(weights), size))
        return cls(quantized, scales)

    def __reduce__(self) -> tuple[type, tuple[np.ndarray, np.ndarray]]:
        return Weights, (self.quantized, self.scales)

    def pack(self, prefix: str = "") -> Arrays:
        """The arrays for a model file."""
        return {f"{prefix}levels": self.quantized, f"{prefix}steps": self.scales}

    @classmethod
    def unpack(cls, stored: Stored, n_features: int, n_classes: int, prefix: str = "") -> "Weights":
        """The inverse of `pack`."""
        quantized = stored.array(f"{prefix}levels", np.int8, n_features, n_classes)
        return cls(quantized, stored.array(f"{prefix}steps", np.float32, n_features))

    def take(self, features: np.ndarray) -> "Weights":
        """Only the rows of `features`."""
        return Weights(self.quantized[features], self.scales[features])

    def rows(self, features: np.ndarray) -> np.ndarray:
        """The float64 weights of `features`."""
        return self.quantized[features] * self.scales[features, None].astype(np.float64)

    def scores(self, cells: SparseRows) -> np.ndarray:
        """The float32 (documents, classes) product. Each row depends on its document alone."""
        n_classes = self.quantized.shape[1]
        scores = np.empty((len(cells.indptr) - 1, padded(n_classes)), np.float32)
        _multiply(cells.indptr, cells.indices, cells.data, self._packed, n_classes, self.scales, scores)
        return scores[:, :n_classes]

    @cached_property
    def _packed(self) -> np.ndarray:
        """The quantized with room after them, as the last row's lanes run past its end."""
        return np.concatenate([self.quantized.ravel(), np.zeros(LANES, np.int8)])


@kernel
def _multiply(
    indptr: np.ndarray,
    indices: np.ndarray,
    data: np.ndarray,
    quantized: np.ndarray,
    n_classes: int,
    scales: np.ndarray,
    scores: np.ndarray,
) -> None:
    for document in range(len(scores)):
        for first in range(0, n_classes, LANES):
            sums = splat(0)
            for cell in range(indptr[document], indptr[document + 1]):
                ahead = indices[np.uint64(min(cell + _LOOK_AHEAD, len(indices) - 1))]
                prefetch(quantized, ahead * n_classes + first)
                prefetch(scales, ahead)
                feature = indices[np.uint64(cell)]
                amount = splat(data[np.uint64(cell)] * scales[np.uint64(feature)])
                sums = sums + amount * load(quantized, feature * n_classes + first)
            store(scores, document * scores.shape[1] + first, sums)
