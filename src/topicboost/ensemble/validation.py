"""The held-out rows of a shard, and the stacking of members on them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from topicboost.ensemble.folds import Fold
from topicboost.training.losses import logistic_loss, margin_loss
from topicboost.training.stacking import ClassPrior, Stack, fit_stack, spread

_HALF_TRUST = 3  # labels for each class

Scores = Sequence[np.ndarray]
"""One scorer's (documents, classes) scores in each fold. Each ends with those of the fold's `scored` rows."""


class Validation(NamedTuple):
    """The held-out rows of all folds, in the shard's order."""

    rows: np.ndarray
    fold_numbers: np.ndarray
    labels: csr_array
    weights: np.ndarray
    folds: Sequence[Fold]
    prior: ClassPrior
    multilabel: bool

    @classmethod
    def of(cls, folds: Sequence[Fold], prior: ClassPrior, multilabel: bool) -> "Validation":
        """The rows that `folds` hold out."""
        *held, final = folds
        number_of = np.full(len(final.weights), -1)
        for number, fold in enumerate(held):
            number_of[fold.scored] = number
        rows = np.flatnonzero(number_of >= 0)
        labels, weights = final.labels[rows], final.weights[rows]
        if held and not multilabel:
            # A row whose class its fold never saw could not have been got right, and would only mislead.
            seen = np.array([fold.labels.T @ fold.weights > 0 for fold in held])
            weights = weights * seen[number_of[rows], labels.indices]
        return cls(rows, number_of[rows], labels, weights, folds, prior, multilabel)

    @property
    def trust(self) -> float:
        """From 0 towards 1: how far the labels can be relied on alone, by their number a class."""
        per_class = float(self.weights.sum()) / self.labels.shape[1]
        return per_class / (per_class + _HALF_TRUST)

    def held_out(self, scores: Scores) -> np.ndarray:
        """Each row's scores from the fold that held it out."""
        joined = np.empty(self.labels.shape, np.float32)
        for number, fold in enumerate(self.folds[:-1]):
            joined[np.searchsorted(self.rows, fold.scored)] = scores[number][-len(fold.scored) :]
        return joined

    def spread(self, scores: Scores) -> float:
        """How far the final fit's scores for one document lie apart."""
        return spread(scores[-1][-len(self.folds[-1].scored) :])

    def hits(self, held_out: np.ndarray) -> float:
        """The weight of the rows for which the held-out scores rank a true label first."""
        best = held_out.argmax(axis=1)
        return float(self.labels.toarray()[np.arange(len(best)), best] @ self.weights)

    def shares(self, members: Mapping[str, Scores], stack: Stack) -> dict[str, float]:
        """Each member's part in how far the stack's scores lie apart."""
        parts = stack.weights * [self.spread(scores) for scores in members.values()]
        return dict(zip(members, (parts / parts.sum()).tolist(), strict=True))

    def stack(self, members: Mapping[str, Scores], shares: Mapping[str, float], without: int = -1) -> Stack:
        """The best sum of `members`, given their expected `shares`, on all folds but number `without`."""
        return fit_stack(
            [self.held_out(scores) for scores in members.values()],
            [self.spread(scores) for scores in members.values()],
            self.labels,
            self.weights * (self.fold_numbers != without),
            loss=logistic_loss if self.multilabel else margin_loss,
            prior=self.prior,
            shares=[shares[name] for name in members],
        )
