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

_MOST_AUTO_FACTORS = 300  # The top of the range that is customary for LSA.


class LSA(TopicModel):
    """Latent semantic analysis: documents' coordinates on the leading singular vectors of the matrix.

    This is the decomposition that scikit-learn's `TruncatedSVD` makes. Coordinates can be negative. No
    weighting is applied, so give it TF-IDF values if you want them.

    Parameters
    ----------
    n_components : int or "auto", default=10
        The number of factors. "auto" chooses it on held-out documents.
    random_state : int, RandomState or None, default=0
        The seed. A seed gives the same model at any thread count.
    n_jobs : int or None, default=None
        Accepted as by the other topic models. The decomposition runs on one thread, to repeat exactly.
    verbose : bool, default=False
        Whether to draw progress bars.

    Attributes
    ----------
    components_ : ndarray of shape (n_components_, n_features_in_)
        The factors, which are orthonormal.
    n_components_ : int
        The number of factors, which is at most the number of documents and of words.
    singular_values_ : ndarray of shape (n_components_,)
        The factors' singular values, largest first.
    topic_sizes_ : ndarray of shape (n_components_,)
        Each factor's share of the squared singular values.
    space_ : TopicSpace
        The positive side of each factor, which describes it but does not give `transform`.
    n_features_in_ : int
        The number of words.

    Examples
    --------
    Two documents use the first two words, and two use the others.

    >>> from topicboost import LSA
    >>> counts = [[9, 6, 0, 0], [7, 8, 0, 0], [0, 0, 5, 4], [0, 0, 3, 6]]
    >>> model = LSA(n_components=2).fit(counts)
    >>> model.transform(counts).argmax(axis=1).tolist()
    [0, 0, 1, 1]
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
        """Each document's coordinates on the factors.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_documents, n_features_in_)
            Counts of words.

        Returns
        -------
        ndarray of shape (n_documents, n_components_)
            `X @ components_.T`, as float32.
        """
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
