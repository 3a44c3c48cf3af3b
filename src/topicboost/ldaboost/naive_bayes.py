"""The weak learner: multinomial naive Bayes over topic counts (Eq. 9–12)."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, issparse

# Eq. 11 gives a class without documents no chance at all, and its logarithm would be infinite.
_EMPTY_CLASS_SIZE = 0.5


class TrainingSet(NamedTuple):
    """Labelled documents as counts of features, which are topics or words."""

    counts: np.ndarray | csr_array  # (documents, features): dense for topics, sparse for words
    classes: np.ndarray  # of each document, from 0
    weights: np.ndarray  # how many documents each one counts as
    n_classes: int

    def take(self, rows: np.ndarray) -> "TrainingSet":
        """The given documents."""
        return TrainingSet(self.counts[rows], self.classes[rows], self.weights[rows], self.n_classes)

    def reweighted(self, factors: np.ndarray) -> "TrainingSet":
        """The same documents, each with its weight multiplied by its factor."""
        return self._replace(weights=self.weights * factors)

    def compact(self) -> tuple["TrainingSet", np.ndarray]:
        """The sample without the features that it never uses, and the numbers of those that are left."""
        used = np.flatnonzero(self.counts.sum(axis=0))
        return self._replace(counts=self.counts[:, used]), used

    def class_counts(self) -> tuple[np.ndarray, np.ndarray]:
        """Each class's weighted number of documents, and the weighted (features, classes) counts."""
        size = len(self.classes)
        cells = (self.weights.astype(np.float32), self.classes, np.arange(size + 1))
        counts = self.counts.T @ csr_array(cells, (size, self.n_classes))
        sizes = np.bincount(self.classes, self.weights, self.n_classes)
        return sizes, counts.toarray() if issparse(counts) else counts


class NaiveBayes(NamedTuple):
    """A linear classifier on counts, with logarithms of probabilities as its weights."""

    log_likelihoods: np.ndarray  # (features, classes)
    log_priors: np.ndarray

    @classmethod
    def fit(cls, sample: TrainingSet) -> "NaiveBayes":
        """Train on a sample."""
        counts = RunningCounts(sample.counts.shape[1], sample.n_classes)
        return counts.add(sample, slice(None))

    def scores(self, counts: np.ndarray | csr_array) -> np.ndarray:
        """The logarithm of Eq. 12."""
        return counts @ self.log_likelihoods + self.log_priors

    def predict(self, counts: np.ndarray | csr_array) -> np.ndarray:
        """Each document's likeliest class."""
        return self.scores(counts).argmax(axis=1)


class RunningCounts:
    """What a naive Bayes has counted so far, so that it can be trained a subset at a time."""

    def __init__(self, n_features: int, n_classes: int) -> None:
        self._counts = np.ones((n_features, n_classes), np.float32)  # Eq. 9's add-one smoothing
        self._totals = np.full(n_classes, n_features, np.float64)
        self._sizes = np.zeros(n_classes)

    def add(self, sample: TrainingSet, features: np.ndarray | slice) -> NaiveBayes:
        """Count a sample whose columns are `features`, and give the classifier on those (Eq. 9 and 11)."""
        sizes, counts = sample.class_counts()
        self._sizes += sizes
        self._totals += counts.sum(axis=0)
        self._counts[features] += counts
        log_likelihoods = np.log(self._counts[features] / self._totals.astype(np.float32))
        sizes = np.where(self._sizes > 0, self._sizes, _EMPTY_CLASS_SIZE)
        return NaiveBayes(log_likelihoods, np.log(sizes / sizes.sum(), dtype=np.float32))


def weighted_vote(learners: Iterable[NaiveBayes], weights: np.ndarray) -> NaiveBayes:
    """Eq. 13, with each learner's log posterior as its vote. The strong classifier is then linear too."""
    log_likelihoods = log_priors = np.zeros(1)
    for learner, share in zip(learners, weights / weights.sum(), strict=True):
        log_likelihoods = log_likelihoods + share * learner.log_likelihoods
        log_priors = log_priors + share * learner.log_priors
    return NaiveBayes(log_likelihoods, log_priors)
