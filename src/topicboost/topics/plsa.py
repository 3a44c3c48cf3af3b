"""Probabilistic latent semantic analysis."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array

from topicboost.parallel.shards import Shards
from topicboost.topics.base import TopicModel, check_count
from topicboost.topics.gibbs import count_topics
from topicboost.topics.grid import TokenGrid
from topicboost.topics.mixtures import fit_mixtures
from topicboost.topics.priors import Priors
from topicboost.topics.start import start

_TOLERANCE = 1e-3  # of log-likelihood per token in ten steps, which is 0.1% of perplexity
# EM never moves a weight off zero, so every word starts with a little in every topic.
_START_SMOOTHING = np.float32(0.1)


class PLSA(TopicModel):
    """Probabilistic latent semantic analysis: maximum-likelihood topics, with no priors, fitted by EM.

    This is Hofmann's aspect model. It turns a (documents, words) matrix of counts into each document's
    proportions of topics.

    Parameters
    ----------
    n_components : int or "auto", default=10
        The number of topics. "auto" chooses it on held-out documents.
    max_iter : int, default=100
        The most EM steps. It stops sooner once the likelihood is level.
    random_state : int, RandomState or None, default=0
        The seed. A seed gives the same model at any thread count.
    n_jobs : int or None, default=None
        The number of threads. None uses every core.
    verbose : bool, default=False
        Whether to draw progress bars.

    Attributes
    ----------
    components_ : ndarray of shape (n_components_, n_features_in_)
        The expected number of tokens of each word in each topic.
    n_components_ : int
        The number of topics.
    topic_sizes_ : ndarray of shape (n_components_,)
        Each topic's share of the tokens. Topics are numbered by falling size.
    space_ : TopicSpace
        The topics as the plain arrays that a model file holds.
    n_features_in_ : int
        The number of words.
    n_iter_ : int
        The number of steps done.
    log_likelihood_ : float
        log p(word | document) per training token.
    trace_ : list of (int, float)
        The steps done and that log-likelihood, after every tenth step and the last.

    Examples
    --------
    Two documents use the first two words, and two use the others.

    >>> from topicboost import PLSA
    >>> counts = [[9, 6, 0, 0], [7, 8, 0, 0], [0, 0, 5, 4], [0, 0, 3, 6]]
    >>> model = PLSA(n_components=2).fit(counts)
    >>> model.transform(counts).argmax(axis=1).tolist()
    [0, 0, 1, 1]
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
        no_priors = Priors(np.zeros(n_topics), 0.0)
        first = _first_weights(counts, groups, n_topics, seed)
        weights, self.trace_ = fit_mixtures(counts, first, no_priors, self.max_iter, _TOLERANCE)
        self._keep(weights, weights.sum(axis=0, dtype=np.float64), no_priors.document)
        self.n_iter_, self.log_likelihood_ = self.trace_[-1]


def _first_weights(
    counts: Shards[csr_array], groups: Shards[np.ndarray] | None, n_topics: int, seed: int
) -> Shards[np.ndarray]:
    grids, topics = start(counts, groups, n_topics, seed)
    return grids.map(_word_topic_counts, topics, n_topics).combine(sum, _START_SMOOTHING)


def _word_topic_counts(grid: TokenGrid, topics: np.ndarray, n_topics: int) -> np.ndarray:
    return count_topics(grid.words, topics, grid.shape[1], n_topics)[:, :n_topics].astype(np.float32)
