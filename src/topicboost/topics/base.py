"""What the four topic models share: scikit-learn's conventions, checks of input, and the choice of size."""

from abc import ABC, abstractmethod
from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin, clone
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

from topicboost import limits, progress
from topicboost.errors import DataError, SettingError
from topicboost.parallel.shards import Shards
from topicboost.parallel.threads import threads
from topicboost.topic_space.space import TopicSpace
from topicboost.topics import held_out

# The sizes that "auto" tries, each about a quarter more than the last.
_SIZES = (1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 25, 32, 40, 50, 64, 80, 100, 128, 160, 200)
_TRIAL_ITERATIONS = 60  # Enough to rank sizes, though not to finish a model.
_PATIENCE = 3  # Sizes tried past the best so far, as one fit can be unlucky.


class TopicModel(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator, ABC):
    """A transformer from (documents, words) counts to (documents, topics) features.

    A subclass implements `_fit`, and lists the fitted attributes.
    """

    signed: ClassVar[bool] = False
    """Whether features can be negative."""

    n_components: int | str
    random_state: Any
    n_jobs: int | None
    verbose: bool

    def fit(self, X: Any, y: Any = None) -> Self:
        """Fit the topics.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_documents, n_words)
            Counts of words.
        y : None
            Ignored.

        Returns
        -------
        self
        """
        return self.fit_shards(Shards([self._counts(X, reset=True)]))

    def fit_shards(self, counts: Shards[csr_array], groups: Shards[np.ndarray] | None = None) -> Self:
        """Fit the topics to a corpus that is held in shards, perhaps starting from its labels.

        Parameters
        ----------
        counts : Shards of csr_array
            Even random samples of the documents, all with the same columns.
        groups : Shards of ndarray, optional
            Each document's class, from 0, or -1 for none. Each class starts in topics of its own.

        Returns
        -------
        self
        """
        self._check_settings()
        seed = seed_of(self.random_state)
        with threads(self.n_jobs), progress.shown(bool(self.verbose)):
            self.n_features_in_ = counts.map(_columns, self.signed).combine(_agreed_columns).only()
            if self.n_components == "auto":
                n_topics = self._choose_size(next(counts.fetch()), seed)
            else:
                n_topics = int(self.n_components)
            self._fit(counts, groups, n_topics, seed)
        self.n_components_ = self._n_features_out = len(self.components_)
        return self

    def transform(self, X: Any) -> np.ndarray:
        """Each document's proportions of topics, which are the same alone as in any batch.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_documents, n_features_in_)
            Counts of words.

        Returns
        -------
        ndarray of shape (n_documents, n_components_)
            Rows of float32 that sum to one.
        """
        counts = self._counts(X)
        with threads(self.n_jobs):
            return self.space_.fold_in(counts.indptr, counts.indices, counts.data)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.positive_only = not self.signed
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags

    @abstractmethod
    def _fit(
        self, counts: Shards[csr_array], groups: Shards[np.ndarray] | None, n_topics: int, seed: int
    ) -> None:
        """Set `components_`, `topic_sizes_` and `space_`."""

    def _counts(self, X: Any, reset: bool = False) -> csr_array:
        if not reset:
            check_is_fitted(self, "space_")
        X = validate_data(self, X, reset=reset, accept_sparse="csr", dtype=np.float32)
        if not self.signed:
            check_non_negative(X, type(self).__name__)
        return csr_array(X)

    def _check_settings(self) -> None:
        if self.n_components != "auto":
            check_count("n_components", self.n_components, ' or "auto"')
            limits.check_limit(int(self.n_components), limits.TOPICS, "topics")

    def _keep(self, weights: np.ndarray, sizes: np.ndarray, prior: np.ndarray) -> None:
        """Keep positive (words, topics) `weights` and the topics' token counts, largest topic first."""
        order = np.argsort(-sizes, kind="stable")
        weights = np.take(weights.astype(np.float32, copy=False), order, axis=1)
        self.components_ = weights.T
        self.topic_sizes_ = shares(sizes[order])
        totals = weights.sum(axis=0, dtype=np.float64).astype(np.float32)
        self.space_ = TopicSpace(weights / totals, prior[order].astype(np.float32))

    def _trial(self, n_topics: int, seed: int) -> Self:
        """A quicker model of the same kind, for comparing sizes."""
        return clone(self).set_params(n_components=n_topics, random_state=seed, max_iter=_TRIAL_ITERATIONS)

    def _choose_size(self, counts: csr_array, seed: int) -> int:
        """The fewest topics that complete held-out documents nearly as well as any number tried."""
        training, shown, hidden = held_out.split(counts, seed)
        # On real text the score rises for ever, as topics shrink to a few documents each. Hence the cap.
        sizes = [size for size in _SIZES if size <= max(2, training.shape[0] ** 0.5)]
        scores: list[float] = []
        with progress.step("Choosing the number of topics", len(sizes)) as advance:
            for size in sizes:
                space = self._trial(size, seed).fit_shards(Shards([training])).space_
                scores.append(held_out.completion(space, shown, hidden))
                advance(1)
                if len(scores) - np.argmax(scores) > _PATIENCE:
                    break
        return max(2, sizes[held_out.smallest_good(scores)])


def seed_of(random_state: Any) -> int:
    """One seed from whatever scikit-learn takes as a `random_state`."""
    try:
        return int(check_random_state(random_state).randint(2**31 - 1))
    except ValueError as error:
        raise SettingError(
            f"The seed must be a whole number from 0 to 2**32 - 1, not {random_state!r}."
        ) from error


def check_count(name: str, value: Any, alternative: str = "") -> None:
    """Refuse a setting that is not a whole number from 1 up."""
    if not isinstance(value, Integral) or isinstance(value, bool) or int(value) < 1:
        raise SettingError(f"{name} must be a whole number of at least 1{alternative}, not {value!r}.")


def shares(sizes: np.ndarray) -> np.ndarray:
    """`sizes` scaled to sum to one, or equal shares if all are zero."""
    return sizes / sizes.sum(dtype=np.float64) if sizes.any() else np.full(len(sizes), 1 / len(sizes))


def _columns(counts: csr_array, signed: bool) -> int:
    """The width of a shard, once it is known to be safe for kernels."""
    csr_array(counts).check_format(full_check=True)
    if not np.isfinite(counts.data).all():
        raise DataError("The counts hold NaN or infinity.")
    if not signed and counts.data.min(initial=0) < 0:
        raise DataError("The counts hold negative values.")
    return counts.shape[1]


def _agreed_columns(widths: list[int]) -> int:
    if len(set(widths)) != 1 or widths[0] == 0:
        raise DataError(f"Shards need the same columns, and at least one, but have {sorted(set(widths))}.")
    return widths[0]
