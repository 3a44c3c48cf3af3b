"""Latent Dirichlet allocation by collapsed Gibbs sampling."""

from numbers import Real
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from topicboost import progress
from topicboost.errors import SettingError
from topicboost.parallel.shards import Shards
from topicboost.parallel.threads import threads
from topicboost.topic_space.em import FLOOR
from topicboost.topic_space.space import LARGEST_PRIOR
from topicboost.topics import held_out
from topicboost.topics.base import TopicModel, check_count
from topicboost.topics.priors import Priors
from topicboost.topics.samplers import sampler_for
from topicboost.topics.start import start

_SWEEPS_PER_CHECK = 10  # Learning the priors costs about as much as a sweep.
_FIRST_DOCUMENT_PRIOR, _FIRST_WORD_PRIOR = 0.1, 0.01  # The customary values, from which learning starts.
# The share of the sweeps before the document prior is learned: any earlier, it starves unformed topics.
_FORMING = 0.7


class LDA(TopicModel):
    """Latent Dirichlet allocation, fitted by collapsed Gibbs sampling.

    It turns a (documents, words) matrix of counts into each document's proportions of topics, and can stand
    in for scikit-learn's `LatentDirichletAllocation`.

    Parameters
    ----------
    n_components : int or "auto", default=10
        The number of topics. "auto" chooses it on held-out documents.
    doc_topic_prior : float or None, default=None
        The Dirichlet prior α on a document's topics. None learns a value for each topic.
    topic_word_prior : float or None, default=None
        The Dirichlet prior β on a topic's words. None learns it.
    max_iter : int, default=200
        The number of Gibbs sweeps over the tokens.
    random_state : int, RandomState or None, default=0
        The seed. A seed gives the same model at any thread count.
    n_jobs : int or None, default=None
        The number of threads. None uses every core.
    verbose : bool, default=False
        Whether to draw progress bars.

    Attributes
    ----------
    components_ : ndarray of shape (n_components_, n_features_in_)
        How many tokens of each word each topic holds, plus the word prior.
    n_components_ : int
        The number of topics.
    topic_sizes_ : ndarray of shape (n_components_,)
        Each topic's share of the tokens. Topics are numbered by falling size.
    space_ : TopicSpace
        The topics as the plain arrays that a model file holds.
    n_features_in_ : int
        The number of words.
    doc_topic_prior_ : ndarray of shape (n_components_,)
        The prior of each topic, given or learned.
    topic_word_prior_ : float
        The word prior, given or learned.
    n_iter_ : int
        The number of sweeps done.
    log_likelihood_ : float
        log p(words, assignments) per token, after the last sweep.
    trace_ : list of (int, float)
        The sweeps done and that log-likelihood, after every tenth sweep and the last.

    Examples
    --------
    Two documents use the first two words, and two use the others.

    >>> from topicboost import LDA
    >>> counts = [[9, 6, 0, 0], [7, 8, 0, 0], [0, 0, 5, 4], [0, 0, 3, 6]]
    >>> model = LDA(n_components=2).fit(counts)
    >>> model.transform(counts).argmax(axis=1).tolist()
    [0, 0, 1, 1]
    >>> model.topic_sizes_.round(3).tolist()
    [0.625, 0.375]
    """

    def __init__(
        self,
        n_components: int | str = 10,
        *,
        doc_topic_prior: float | None = None,
        topic_word_prior: float | None = None,
        max_iter: int = 200,
        random_state: Any = 0,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.n_components = n_components
        self.doc_topic_prior = doc_topic_prior
        self.topic_word_prior = topic_word_prior
        self.max_iter = max_iter
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.verbose = verbose

    def score(self, X: Any, y: Any = None) -> float:
        """The log probability of a random half of each document, given the other half.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_documents, n_features_in_)
            Counts of words, best from documents that the model was not fitted to.
        y : None
            Ignored.

        Returns
        -------
        float
            The sum over the documents. Higher is better.
        """
        counts = self._counts(X)
        with threads(self.n_jobs):
            return held_out.completion(self.space_, *held_out.halves(counts, 0))

    def perplexity(self, X: Any) -> float:
        """exp(-`score` per hidden token).

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_documents, n_features_in_)
            Counts of words, best from documents that the model was not fitted to.

        Returns
        -------
        float
            The number of equally likely words that would be as hard to predict. Lower is better.
        """
        counts = self._counts(X)
        with threads(self.n_jobs):
            return held_out.perplexity(self.space_, counts)

    def _check_settings(self) -> None:
        super()._check_settings()
        check_count("max_iter", self.max_iter)
        for name in ("doc_topic_prior", "topic_word_prior"):
            prior = getattr(self, name)
            in_range = isinstance(prior, Real) and FLOOR <= float(prior) <= LARGEST_PRIOR
            if prior is not None and not in_range:
                raise SettingError(
                    f"{name} must be None or a number from {FLOOR:g} to {LARGEST_PRIOR:g}, not {prior!r}."
                )

    def _fit(
        self, counts: Shards[csr_array], groups: Shards[np.ndarray] | None, n_topics: int, seed: int
    ) -> None:
        sampler = sampler_for(*start(counts, groups, n_topics, seed), n_topics, seed)
        priors = Priors(
            document=np.full(n_topics, float(self.doc_topic_prior or _FIRST_DOCUMENT_PRIOR)),
            word=float(self.topic_word_prior or _FIRST_WORD_PRIOR),
        )
        mean_count = sampler.tokens / (sampler.words * n_topics)
        self.trace_: list[tuple[int, float]] = []
        with progress.step(f"Sampling {n_topics} topics", self.max_iter) as advance:
            for done in range(0, self.max_iter, _SWEEPS_PER_CHECK):
                sweeps = range(done, min(done + _SWEEPS_PER_CHECK, self.max_iter))
                schedule = [priors.annealed(mean_count, (sweep + 1) / self.max_iter) for sweep in sweeps]
                tallies = sampler.run(schedule, advance)
                if self.doc_topic_prior is None and sweeps.stop >= _FORMING * self.max_iter:
                    priors = priors._replace(document=tallies.document_prior(priors.document))
                if self.topic_word_prior is None:
                    priors = priors._replace(word=tallies.word_prior(priors.word))
                self.trace_.append((sweeps.stop, tallies.log_likelihood(priors)))
        weights = np.add(sampler.word_topic_counts(), priors.word, dtype=np.float32)
        self._keep(weights, tallies.topic_counts, priors.document)
        self.doc_topic_prior_, self.topic_word_prior_ = self.space_.prior, priors.word
        self.n_iter_, self.log_likelihood_ = self.trace_[-1]
