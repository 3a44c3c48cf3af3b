"""Latent semantic analysis."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array

from topicboost.parallel.shards import Shards
from topicboost.topic_space.em import FLOOR
from topicboost.topic_space.space import TopicSpace
from topicboost.topics import held_out
from topicboost.topics.base import TopicModel, shares
from topicboost.topics.svd import singular_vectors

_MOST_AUTO_FACTORS = 300


class LSA(TopicModel):
    """Documents' coordinates on the leading singular vectors of the matrix, as in `TruncatedSVD`.

    Of several shards, the first is decomposed. Groups are ignored.

    Args:
        n_components: the number of factors, or "auto" to choose it on held-out documents. There are never
            more factors than documents or words.
        random_state: the seed. A seed gives the same model at any thread count.
        n_jobs: accepted as by the other models. The decomposition runs on one thread, to repeat exactly.
        verbose: whether to draw progress bars.

    Attributes:
        components_: (factors, words) orthonormal vectors.
        singular_values_: the factors' singular values.
        topic_sizes_: each factor's share of their squares.
        space_: the positive side of each factor, which describes it but does not give `transform`.
    """

    signed = True

    def __init__(
        self,
        n_components: int | str = 10,
        *,
        random_state: Any = 0,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.n_components = n_components
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.verbose = verbose

    def transform(self, X: Any) -> np.ndarray:
        """Each document's float32 coordinates, `X @ components_.T`."""
        return self._counts(X) @ self.components_.T

    def _choose_size(self, counts: csr_array, seed: int) -> int:
        """The fewest factors that bring half of a held-out document about nearest to its other half.

        The halves share their signal and not their noise. A factor on which they have coordinates a and b
        takes 2ab - a^2 off the squared distance, which is a gain only while it holds more signal than noise.
        """
        training, shown, hidden = held_out.split(counts, seed)
        _, vectors = singular_vectors(training, _MOST_AUTO_FACTORS, seed)
        a, b = shown @ vectors.T, hidden @ vectors.T
        sizes = (shown + hidden).power(2).sum(axis=1)  # Or the few longest documents would decide.
        gains = ((2 * a * b - a * a) / np.maximum(sizes, 1)[:, None]).sum(axis=0)
        return max(2, 1 + held_out.smallest_good(np.cumsum(gains)))

    def _fit(
        self, counts: Shards[csr_array], groups: Shards[np.ndarray] | None, n_topics: int, seed: int
    ) -> None:
        self.singular_values_, vectors = singular_vectors(next(counts.fetch()), n_topics, seed)
        self.components_ = np.asfortranarray(vectors)  # `transform` reads it word by word.
        self.topic_sizes_ = shares(np.square(self.singular_values_, dtype=np.float64))
        weights = np.maximum(self.components_.T, 0) ** 2 + FLOOR
        self.space_ = TopicSpace(weights / weights.sum(axis=0), np.zeros(len(vectors), np.float32))
