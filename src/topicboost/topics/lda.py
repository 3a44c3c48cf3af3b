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

_SWEEPS_PER_CHECK = 10
# The share of the sweeps before the document prior is learned: any earlier, it starves unformed topics.
_FORMING = 0.7


class LDA(TopicModel):
    """Latent Dirichlet allocation, which can stand in for scikit-learn's `LatentDirichletAllocation`.

    Args:
        n_components: the number of topics, or "auto" to choose it on held-out documents.
        doc_topic_prior: the prior on a document's topics. None learns a value for each topic.
        topic_word_prior: the prior on a topic's words. None learns it.
        max_iter: the number of sweeps over the tokens.
        random_state: the seed. A seed gives the same model at any thread count.
        n_jobs: the number of threads; None for all cores.
        verbose: whether to draw progress bars.

    Attributes:
        components_: (topics, words) token counts plus the word prior.
        doc_topic_prior_: the prior of each topic, given or learned.
        topic_word_prior_: the word prior, given or learned.
        log_likelihood_: log p(words, assignments) per token, after the last sweep.
        trace_: (sweeps done, log-likelihood) after every tenth sweep and the last.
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
        """The log probability of a random half of each document, given the other half. Higher is better."""
        counts = self._counts(X)
        with threads(self.n_jobs):
            return held_out.completion(self.space_, *held_out.halves(counts, 0))

    def perplexity(self, X: Any) -> float:
        """exp(-score per hidden token). Lower is better."""
        counts = self._counts(X)
        with threads(self.n_jobs):
            return held_out.perplexity(self.space_, counts)

    def _check_settings(self) -> None:
        super()._check_settings()
        check_count("max_iter", self.max_iter)
        for name in ("doc_topic_prior", "topic_word_prior"):
            prior = getattr(self, name)
            if prior is not None and not (isinstance(prior, Real) and FLOOR <= float(prior) <= LARGEST_PRIOR):
                raise SettingError(
                    f"{name} must be None or a number from {FLOOR:g} to {LARGEST_PRIOR:g}, not {prior!r}."
                )

    def _fit(
        self, counts: Shards[csr_array], groups: Shards[np.ndarray] | None, n_topics: int, seed: int
    ) -> None:
        sampler = sampler_for(*start(counts, groups, n_topics, seed), n_topics, seed)
        priors = Priors(
            np.full(n_topics, float(self.doc_topic_prior or 0.1)), float(self.topic_word_prior or 0.01)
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
