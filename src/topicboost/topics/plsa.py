"""Probabilistic latent semantic analysis."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array

from topicboost.parallel.shards import Shards
from topicboost.topics.base import TopicModel, check_count
from topicboost.topics.gibbs import count_topics
from topicboost.topics.grid import Grid
from topicboost.topics.mixtures import fit_mixtures
from topicboost.topics.priors import Priors
from topicboost.topics.start import start

_TOLERANCE = 1e-3
# EM never moves a weight off zero, so every word starts with a little in every topic.
_START_SMOOTHING = np.float32(0.1)


class PLSA(TopicModel):
    """Hofmann's aspect model: maximum-likelihood topics and mixes, with no priors, fitted by EM.

    Args:
        n_components: the number of topics, or "auto" to choose it on held-out documents.
        max_iter: the most EM steps. It stops sooner once the likelihood is level.
        random_state: the seed. A seed gives the same model at any thread count.
        n_jobs: the number of threads; None for all cores.
        verbose: whether to draw progress bars.

    Attributes:
        components_: (topics, words) expected token counts.
        log_likelihood_: log p(word | document) per training token.
        trace_: (steps done, log-likelihood) after every tenth step and the last.
    """

    def __init__(
        self,
        n_components: int | str = 10,
        *,
        max_iter: int = 100,
        random_state: Any = 0,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.n_components = n_components
        self.max_iter = max_iter
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.verbose = verbose

    def _check_settings(self) -> None:
        super()._check_settings()
        check_count("max_iter", self.max_iter)

    def _fit(
        self, counts: Shards[csr_array], groups: Shards[np.ndarray] | None, n_topics: int, seed: int
    ) -> None:
        none = Priors(np.zeros(n_topics), 0.0)
        first = _first_weights(counts, groups, n_topics, seed)
        weights, self.trace_ = fit_mixtures(counts, first, none, self.max_iter, _TOLERANCE)
        self._keep(weights, weights.sum(axis=0, dtype=np.float64), none.document)
        self.n_iter_, self.log_likelihood_ = self.trace_[-1]


def _first_weights(
    counts: Shards[csr_array], groups: Shards[np.ndarray] | None, n_topics: int, seed: int
) -> Shards[np.ndarray]:
    grids, topics = start(counts, groups, n_topics, seed)
    return grids.map(_word_topic_counts, topics, n_topics).combine(sum, _START_SMOOTHING)


def _word_topic_counts(grid: Grid, topics: np.ndarray, n_topics: int) -> np.ndarray:
    return count_topics(grid.words, topics, grid.shape[1], n_topics)[:, :n_topics].astype(np.float32)
