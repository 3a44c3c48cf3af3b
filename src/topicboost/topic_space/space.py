"""A fitted topic model as plain arrays, and the folding of new documents into it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from topicboost.limits import TOPICS
from topicboost.parallel.lanes import as_lane_rows, lane_rows
from topicboost.topic_space import em
from topicboost.topic_space.projection import Projector

# Limits that keep the kernels' float32 sums finite.
LARGEST_PRIOR = 1e6
LARGEST_COUNT = 1e9
# Stopping this early predicts held-out words and classes a little better than running EM to its end.
_STEPS, _TOLERANCE = 20, 0.02


@dataclass(frozen=True, eq=False)
class TopicSpace:
    """All that is needed to find a document's mix of topics.

    Attributes:
        word_topic: float32 (words, topics); each column is p(word | topic).
        prior: float32 (topics,); the Dirichlet prior on a document's mix.
        projection: float16 (words, rank) singular vectors, through which documents go first. Only SVD-LDA
            models of format 1 have them.
    """

    word_topic: np.ndarray
    prior: np.ndarray
    projection: np.ndarray | None = None

    def __post_init__(self) -> None:
        _check("word_topic", self.word_topic, np.float32, 2, 0, 1)
        _check("prior", self.prior, np.float32, 1, 0, LARGEST_PRIOR)
        words, topics = self.word_topic.shape
        if len(self.prior) != topics or topics > TOPICS:
            raise ValueError(f"prior must have one value for each topic, of which there may be {TOPICS:,}.")
        if self.projection is not None:
            _check("projection", self.projection, np.float16, 2, -1, 1)
            if len(self.projection) != words or self.projection.shape[1] > words:
                raise ValueError("projection must have one row for each word, and no more columns than rows.")

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle without the cached layouts."""
        return TopicSpace, (self.word_topic, self.prior, self.projection)

    def fold_in(self, indptr: np.ndarray, indices: np.ndarray, counts: np.ndarray) -> np.ndarray:
        """The float32 (documents, topics) proportions of a CSR count matrix, by EM with the topics fixed.

        A row's result depends on that row alone. An empty row gets the prior's proportions.
        """
        cells = self._checked(indptr, indices, counts)
        if self.projection is not None:
            cells = self._projector.clip(cells)
        topics = len(self.prior)
        weights = lane_rows(len(cells.indptr) - 1, topics)
        weights[:, :topics] = 1
        em.refit(cells, weights, self._word_rows, self._prior_row, _STEPS, _TOLERANCE)
        return weights[:, :topics] / weights.sum(axis=1, keepdims=True)

    def log_likelihood(
        self, indptr: np.ndarray, indices: np.ndarray, counts: np.ndarray, mixes: np.ndarray
    ) -> float:
        """The log probability of a CSR count matrix whose documents have the proportions `mixes`."""
        cells = self._checked(indptr, indices, counts)
        if mixes.shape != (len(cells.indptr) - 1, len(self.prior)):
            raise ValueError("mixes must have a row for each document and a column for each topic.")
        return em.log_likelihood(cells, as_lane_rows(mixes), self._word_rows)

    def responsibilities(self, columns: np.ndarray, mix: np.ndarray) -> np.ndarray:
        """p(topic | word, document) for words of a document whose proportions are `mix`."""
        joint = self.word_topic[columns] * mix.astype(np.float64) + 1e-30
        return joint / joint.sum(axis=1, keepdims=True)

    def _checked(self, indptr: np.ndarray, indices: np.ndarray, counts: np.ndarray) -> em.CountMatrix:
        cells = indptr, indices, counts = em.CountMatrix.of(indptr, indices, counts)
        within_cells = len(indptr) > 0 and indptr[0] >= 0 and indptr[-1] <= len(indices)
        rising = (indptr[1:] >= indptr[:-1]).all()
        if not (within_cells and rising and len(indices) == len(counts)):
            raise ValueError("indptr, indices and counts do not form a CSR matrix.")
        if len(indices):
            if indices.view(np.uint32).max() >= len(self.word_topic):  # Negative ones wrap to the top.
                raise ValueError(f"The counts have columns outside the {len(self.word_topic):,} known words.")
            _check("counts", counts, np.float32, 1, 0, LARGEST_COUNT)
        return cells

    @cached_property
    def _word_rows(self) -> np.ndarray:
        return as_lane_rows(self.word_topic)

    @cached_property
    def _prior_row(self) -> np.ndarray:
        return em.prior_row(self.prior)

    @cached_property
    def _projector(self) -> Projector:
        assert self.projection is not None
        return Projector(self.projection)


def _check(name: str, array: np.ndarray, dtype: type, axes: int, least: float, most: float) -> None:
    if not isinstance(array, np.ndarray) or array.dtype != dtype or array.ndim != axes or array.size == 0:
        raise ValueError(f"{name} must be a {axes}-dimensional {np.dtype(dtype)} array that is not empty.")
    if not (array.min() >= least and array.max() <= most):  # NaN fails both.
        raise ValueError(f"{name} must hold numbers from {least:g} to {most:g}.")
