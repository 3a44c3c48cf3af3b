"""The member that sees a document only as topics.

Each word stands for its topics, p(topic | word), and a document is the weighted sum of its words. That
classifies as well as folding the document in, and is linear, so the member adds into the word weights.
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from topicboost.ensemble.folds import Fold, Member


class TopicView:
    """The documents of `matrix` as topics. `embedding` has a row for each of the word features `columns`."""

    def __init__(self, matrix: csr_array, columns: np.ndarray, embedding: np.ndarray) -> None:
        self.columns, self.embedding = columns, embedding
        topics = matrix[:, columns] @ embedding
        self.lengths = np.linalg.norm(topics, axis=1, keepdims=True)
        self.directions = topics / self.lengths.clip(min=1e-9)

    def _ridge(self, fold: Fold) -> np.ndarray:
        """The (topics, classes) weights that best fit the fold's centred labels by least squares."""
        rows = np.flatnonzero(fold.weights)
        documents, labels = self.directions[rows], fold.labels[rows]
        weighted = documents * fold.weights[rows, None]
        mean = labels.T @ fold.weights[rows] / max(fold.weights.sum(), 1e-9)
        targets = (labels.T @ weighted).T - np.outer(weighted.sum(axis=0), mean)
        gram = weighted.T @ documents + np.eye(documents.shape[1])
        return np.linalg.solve(gram, targets).astype(np.float32)

    def member(self, folds: Sequence[Fold]) -> Member:
        """Ridge regression on the topics, as weights on their words."""
        fits = [self._ridge(fold) for fold in folds]
        scores = [
            (self.directions[fold.scored] * self.lengths[fold.scored]) @ fit
            for fold, fit in zip(folds, fits, strict=True)
        ]
        bias = np.zeros(fits[-1].shape[1], np.float32)
        return Member(scores, self.embedding @ fits[-1], bias, self.columns)
