"""LDA on counts that a truncated singular value decomposition has cleaned."""

from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array, vstack

from topicboost import progress
from topicboost.parallel.shards import Shards
from topicboost.topic_space.em import CountMatrix
from topicboost.topic_space.projection import Projector
from topicboost.topic_space.space import TopicSpace
from topicboost.topics import held_out
from topicboost.topics.base import check_count
from topicboost.topics.grid import rounded
from topicboost.topics.lda import LDA
from topicboost.topics.mixtures import fit_mixtures
from topicboost.topics.priors import Priors
from topicboost.topics.start import shard_seeds
from topicboost.topics.svd import singular_vectors

_MOST_AUTO_RANK = 1_000  # The paper's best ranks are 500 to 900, and the SVD's cost grows with the square.
# EM has only the rounding to undo. More steps would also undo a start from labels, which few sweeps keep.
_SWEEPS_PER_EM_STEP = 20
_BLOCK_DOCUMENTS = 10_000  # The most whose fractional counts a shard holds at once.


class SVDLDA(LDA):
    """SVD-LDA (Nguyen, Kim and Park, 2009): LDA on a low-rank reconstruction of the counts.

    A truncated singular value decomposition (SVD) rebuilds the training counts, which is meant to filter
    out noise. Gibbs sampling on a random rounding of the result finds the topics and the priors, and EM then
    fits them to the fractions themselves. New documents are folded in as they are.

    Parameters
    ----------
    n_components : int or "auto", default=10
        The number of topics. "auto" chooses it on held-out documents.
    rank : int, "auto" or None, default="auto"
        How many singular vectors to keep. "auto" chooses on held-out documents. None keeps the counts as
        they are, which is the same solver without the SVD.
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
        The expected number of tokens of each word in each topic, plus the word prior.
    rank_ : int or None
        The rank used, which is at most the number of documents and of words.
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
        log p(word | document) per token of the original counts, under the finished model. It compares
        between seeds and between ranks.
    trace_ : list of (int, float)
        The sweeps done and the sampler's own log-likelihood, after every tenth sweep and the last. It shows
        whether one fit has settled, and does not compare between fits.

    Examples
    --------
    Two documents use the first two words, and two use the others.

    >>> from topicboost import SVDLDA
    >>> counts = [[9, 6, 0, 0], [7, 8, 0, 0], [0, 0, 5, 4], [0, 0, 3, 6]]
    >>> model = SVDLDA(n_components=2, rank=2).fit(counts)
    >>> model.transform(counts).argmax(axis=1).tolist()
    [0, 0, 1, 1]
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
        by_shard = counts.map(_log_likelihood_and_tokens, counts.share(self.space_))
        log_likelihood, tokens = np.sum(list(by_shard.fetch()), axis=0)
        self.log_likelihood_ = float(log_likelihood / (tokens or 1))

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
        steps = max(1, self.max_iter // _SWEEPS_PER_EM_STEP)
        weights, _ = fit_mixtures(counts, counts.share(self.components_.T), priors, steps, 0)
        sizes = (weights - np.float32(priors.word)).sum(axis=0, dtype=np.float64)
        self._keep(weights, sizes, priors.document)
        self.doc_topic_prior_ = self.space_.prior

    def _choose_rank(self, counts: csr_array, n_topics: int, seed: int) -> int:
        """The least rank whose model completes held-out documents nearly as well as any rank tried."""
        training, shown, hidden = held_out.split(counts, seed)
        projection = _projection(training, _MOST_AUTO_RANK, seed)
        ranks = [projection.shape[1]]
        while ranks[0] // 2 >= max(2, n_topics):  # A lower rank could not hold that many topics.
            ranks.insert(0, ranks[0] // 2)
        ranks.insert(0, 1)  # The baseline that gains are measured from. It is never chosen.
        trial, scores = self._trial(n_topics, seed), []
        with progress.step("Choosing the rank", len(ranks)) as advance:
            for rank in ranks:
                trial._fit_through(projection[:, :rank], Shards([training]), None, n_topics, seed)
                scores.append(held_out.completion(trial.space_, shown, hidden))
                advance(1)
        return ranks[max(1, held_out.smallest_good(scores))]


def _projection(counts: csr_array, rank: int, seed: int) -> np.ndarray:
    """The (words, rank) singular vectors. They travel to every shard, and float16 is precise enough."""
    return np.ascontiguousarray(singular_vectors(counts, rank, seed)[1].T, np.float16)


def _log_likelihood_and_tokens(counts: csr_array, space: TopicSpace) -> np.ndarray:
    return np.array([held_out.completion(space, counts, counts), counts.data.sum(dtype=np.float64)])


def clean(counts: csr_array, projection: np.ndarray) -> csr_array:
    """The counts that SVD-LDA sees: the largest cells of `counts @ projection @ projection.T`."""
    cells = Projector(projection).clean(CountMatrix.of(counts.indptr, counts.indices, counts.data))
    # SciPy would widen the indices to match a 64-bit `indptr`.
    indptr = cells.indptr.astype(np.int32) if cells.indptr[-1] < 2**31 else cells.indptr
    return csr_array((cells.counts, cells.indices, indptr), shape=counts.shape)


def _clean_and_round(counts: csr_array, projection: np.ndarray, seed: tuple[int, ...]) -> csr_array:
    """For a large corpus: the fractions can fill ten times the memory, and rounding errors average out."""
    random = np.random.default_rng(seed)
    blocks = range(0, max(1, counts.shape[0]), _BLOCK_DOCUMENTS)
    cleaned = (clean(counts[first : first + _BLOCK_DOCUMENTS], projection) for first in blocks)
    return vstack([rounded(block, random) for block in cleaned], format="csr")
