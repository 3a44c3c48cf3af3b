"""The weak learner: multinomial naive Bayes over topic counts (Eq. 9–12)."""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array


class Sample(NamedTuple):
    counts: csr_array  # (documents, features)
    classes: np.ndarray  # of each document, from 0
    weights: np.ndarray
    n_classes: int

    def take(self, rows: np.ndarray) -> "Sample":
        return Sample(self.counts[rows], self.classes[rows], self.weights[rows], self.n_classes)

    def class_counts(self) -> tuple[np.ndarray, np.ndarray]:
        """Each class's weight, and its (features, classes) counts, with weights that average 1."""
        weights = self.weights * (len(self.weights) / max(self.weights.sum(), 1e-300))
        members = csr_array(
            (weights, self.classes, np.arange(len(weights) + 1)), (len(weights), self.n_classes)
        )
        return members.sum(axis=0), (self.counts.T @ members).toarray()


class NaiveBayes(NamedTuple):
    log_likelihoods: np.ndarray  # (features, classes)
    log_priors: np.ndarray

    @classmethod
    def fit(cls, sample: Sample) -> "NaiveBayes":
        """Eq. 9 with add-one smoothing, and Eq. 11, in which a missing class counts as half a document."""
        sizes, counts = sample.class_counts()
        sizes = np.where(sizes > 0, sizes, 0.5)
        return cls(np.log((counts + 1) / (counts.sum(axis=0) + len(counts))), np.log(sizes / sizes.sum()))

    def scores(self, counts: csr_array) -> np.ndarray:
        """The logarithm of Eq. 12."""
        return counts @ self.log_likelihoods + self.log_priors

    def predict(self, counts: csr_array) -> np.ndarray:
        return self.scores(counts).argmax(axis=1)


def weighted_vote(learners: Sequence[NaiveBayes], weights: np.ndarray) -> NaiveBayes:
    """Eq. 13, with each learner's log posterior as its vote. The strong classifier is then linear too."""
    shares = weights / weights.sum()
    return NaiveBayes(
        *(reduce(np.add, map(np.multiply, arrays, shares)) for arrays in zip(*learners, strict=True))
    )
