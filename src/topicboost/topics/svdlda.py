"""LDA on counts that a truncated singular value decomposition has cleaned."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array, vstack

from topicboost import progress
from topicboost.parallel.shards import Shards
from topicboost.topic_space.em import CountMatrix
from topicboost.topic_space.projection import Projector
from topicboost.topics import held_out
from topicboost.topics.base import check_count
from topicboost.topics.grid import rounded
from topicboost.topics.lda import LDA
from topicboost.topics.mixtures import fit_mixtures
from topicboost.topics.priors import Priors
from topicboost.topics.start import shard_seeds
from topicboost.topics.svd import singular_vectors

_MOST_AUTO_RANK = 1_000
_EM_STEPS = 10
_BLOCK_DOCUMENTS = 10_000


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

    def _trial(self, n_topics: int, seed: int) -> Self:
        return super()._trial(n_topics, seed).set_params(rank=None)

    def _fit(
        self, counts: Shards[csr_array], groups: Shards[np.ndarray] | None, n_topics: int, seed: int
    ) -> None:
        projection = None
        if self.rank is not None:
            first = next(counts.fetch())
            rank = self._choose_rank(first, n_topics, seed) if self.rank == "auto" else int(self.rank)
            projection = _projection(first, rank, seed)
        self._fit_through(projection, counts, groups, n_topics, seed)

    def _fit_through(
        self,
        projection: np.ndarray | None,
        counts: Shards[csr_array],
        groups: Shards[np.ndarray] | None,
        n_topics: int,
        seed: int,
    ) -> None:
        self.rank_ = None if projection is None else projection.shape[1]
        with progress.step("Cleaning the counts"):
            if projection is not None and len(counts) == 1:
                counts = counts.map(clean, counts.share(projection))
            elif projection is not None:
                counts = counts.map(_clean_and_round, counts.share(projection), shard_seeds(counts, seed, 3))
        super()._fit(counts, groups, n_topics, seed)
        priors = Priors(self.doc_topic_prior_, self.topic_word_prior_)
        weights, _ = fit_mixtures(counts, counts.share(self.components_.T), priors, _EM_STEPS, 0)
        sizes = (weights - np.float32(priors.word)).sum(axis=0, dtype=np.float64)
        self._keep(weights, sizes, priors.document)
        self.space_ = replace(self.space_, projection=projection)
        self.doc_topic_prior_ = self.space_.prior

    def _choose_rank(self, counts: csr_array, n_topics: int, seed: int) -> int:
        """The least rank whose model completes held-out documents nearly as well as any rank tried."""
        training, shown, hidden = held_out.split(counts, seed)
        projection = _projection(training, _MOST_AUTO_RANK, seed)
        ranks = [projection.shape[1]]
        while ranks[0] // 2 >= max(2, n_topics):  # A lower rank could not hold that many topics.
            ranks.insert(0, ranks[0] // 2)
        ranks.insert(0, 1)
        trial, scores = self._trial(n_topics, seed), []
        with progress.step("Choosing the rank", len(ranks)) as advance:
            for rank in ranks:
                trial._fit_through(projection[:, :rank], Shards([training]), None, n_topics, seed)
                scores.append(held_out.completion(trial.space_, shown, hidden))
                advance(1)
        return ranks[max(1, held_out.smallest_good(scores))]


def _projection(counts: csr_array, rank: int, seed: int) -> np.ndarray:
    """Rounded to float16 before any use, so that training and new documents meet the very same numbers."""
    return np.ascontiguousarray(singular_vectors(counts, rank, seed)[1].T, np.float16)


def clean(counts: csr_array, projection: np.ndarray) -> csr_array:
    """The counts that SVD-LDA sees: `counts @ projection @ projection.T` less its negligible cells."""
    cells = Projector(projection).clean(CountMatrix.of(counts.indptr, counts.indices, counts.data))
    # SciPy would widen the indices to match a 64-bit `indptr`.
    indptr = cells.indptr.astype(np.int32) if cells.indptr[-1] < 2**31 else cells.indptr
    return csr_array((cells.counts, cells.indices, indptr), shape=counts.shape)


def _clean_and_round(counts: csr_array, projection: np.ndarray, seed: tuple[int, ...]) -> csr_array:
    """For a large corpus: the fractions would fill ten times the memory, and rounding errors average out."""
    random, blocks = np.random.default_rng(seed), range(0, max(1, counts.shape[0]), _BLOCK_DOCUMENTS)
    cleaned = (clean(counts[first : first + _BLOCK_DOCUMENTS], projection) for first in blocks)
    return vstack([rounded(block, random) for block in cleaned], format="csr")
