"""LDA on counts that a truncated singular value decomposition has cleaned."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from topicboost import progress
from topicboost.model.em import Cells
from topicboost.model.projection import Projector
from topicboost.parallel.shards import Shards
from topicboost.topics.base import TopicModel, check_count
from topicboost.topics.lda import LDA
from topicboost.topics.mixtures import fit_mixtures
from topicboost.topics.priors import Priors
from topicboost.topics.svd import choose_rank, singular_vectors

_MOST_AUTO_RANK = 1_000
_EM_STEPS = 10


class SVDLDA(LDA):
    """SVD-LDA (Nguyen, Kim and Park, 2009): LDA on the low-rank reconstruction of the counts.

    The reconstruction is fractional. Gibbs sampling on a random rounding of it finds the topics and the
    priors, and EM then fits them to the fractions themselves. Of several shards, the first is decomposed.

    Args:
        rank: how many singular vectors to keep; "auto" to choose on held-out documents; or None to keep the
            counts as they are, which is the same solver with no cleaning. The rest are as for `LDA`.

    Attributes:
        rank_: the rank used, which is at most the number of documents and of words.
    """

    def __init__(
        self,
        n_components: int | str = 10,
        *,
        rank: int | str | None = "auto",
        doc_topic_prior: float | None = None,
        topic_word_prior: float | None = None,
        max_iter: int = 200,
        random_state: Any = 0,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        super().__init__(
            n_components,
            doc_topic_prior=doc_topic_prior,
            topic_word_prior=topic_word_prior,
            max_iter=max_iter,
            random_state=random_state,
            n_jobs=n_jobs,
            verbose=verbose,
        )
        self.rank = rank

    def _check_settings(self) -> None:
        super()._check_settings()
        if self.rank not in ("auto", None):
            check_count("rank", self.rank, ', "auto" or None')

    def _trial(self, n_topics: int, seed: int) -> TopicModel:
        return super()._trial(n_topics, seed).set_params(rank=None)

    def _fit(
        self, counts: Shards[csr_array], groups: Shards[np.ndarray] | None, n_topics: int, seed: int
    ) -> None:
        projection = self._projection(next(counts.fetch()), seed)
        self.rank_ = None if projection is None else projection.shape[1]
        if projection is not None:
            with progress.step("Cleaning the counts"):
                counts = counts.map(clean, counts.share(projection))
        super()._fit(counts, groups, n_topics, seed)
        priors = Priors(self.doc_topic_prior_, self.topic_word_prior_)
        weights, _ = fit_mixtures(counts, counts.share(self.components_.T), priors, _EM_STEPS, 0)
        self._keep(weights, (weights - weights.min()).sum(axis=0, dtype=np.float64), priors.document)
        self.space_ = replace(self.space_, projection=projection)
        self.doc_topic_prior_ = self.space_.prior

    def _projection(self, counts: csr_array, seed: int) -> np.ndarray | None:
        if self.rank is None:
            return None
        rank = choose_rank(counts, _MOST_AUTO_RANK, seed) if self.rank == "auto" else int(self.rank)
        # Rounded before it is used, so that training and new documents go through the very same numbers.
        return np.ascontiguousarray(singular_vectors(counts, rank, seed)[1].T, np.float16)


def clean(counts: csr_array, projection: np.ndarray) -> csr_array:
    """The counts that SVD-LDA sees: `counts @ projection @ projection.T` less its negligible cells."""
    cells = Projector(projection).clean(Cells.of(counts.indptr, counts.indices, counts.data))
    # SciPy would widen the indices to match a 64-bit `indptr`.
    indptr = cells.indptr.astype(np.int32) if cells.indptr[-1] < 2**31 else cells.indptr
    return csr_array((cells.counts, cells.indices, indptr), shape=counts.shape)
