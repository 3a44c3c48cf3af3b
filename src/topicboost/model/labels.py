"""A model's classes, and the step from scores to probabilities to labels."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from topicboost.text.documents import Label


class Calibration(NamedTuple):
    """A lead of d in score is a lead of slope × log(1 + bend × d) / bend in log odds.

    A margin learner's small leads mean more than they seem to, and its large ones less. No single
    temperature can correct both. The order of the labels never changes.
    """

    slope: float = 1.0
    bend: float = 1e-6

    def log_odds(self, scores: np.ndarray, multilabel: bool) -> np.ndarray:
        """Against the best label of the row; with several labels a document, against not having the label."""
        if multilabel:
            return np.copysign(np.log1p(self.bend * np.abs(scores)) * (self.slope / self.bend), scores)
        return np.log1p(self.bend * (scores.max(axis=1, keepdims=True) - scores)) * (-self.slope / self.bend)

    def probabilities(self, scores: np.ndarray, multilabel: bool) -> np.ndarray:
        if multilabel:
            return np.exp(-np.logaddexp(0, -self.log_odds(scores, True)))
        odds = np.exp(self.log_odds(scores, False))
        return odds / odds.sum(axis=1, keepdims=True)

    def scores(self, log_odds: np.ndarray) -> np.ndarray:
        """The inverse of `log_odds`."""
        leads = np.minimum(np.abs(log_odds) * self.bend / self.slope, 500)
        return np.copysign(np.expm1(leads) / self.bend, log_odds)


@dataclass(frozen=True, eq=False)
class Labels:
    names: list[Label]
    shares: np.ndarray  # of the training documents
    calibration: Calibration = Calibration()  # noqa: RUF009 (a tuple)
    thresholds: np.ndarray | None = None  # multi-label only: the probability at which each label is given
    at_least_one: bool = True  # multi-label only: whether every training document had a label
    indicator: bool = False  # multi-label only: whether labels came, and so go, as a 0/1 matrix

    @property
    def multilabel(self) -> bool:
        return self.thresholds is not None

    @cached_property
    def classes(self) -> np.ndarray:
        return np.array(self.names, object if isinstance(self.names[0], str) else None)

    @cached_property
    def prior_scores(self) -> np.ndarray:
        """The scores of a document that says nothing."""
        shares = self.shares.clip(1e-9, 1 - 1e-9)
        return self.calibration.scores(np.log(shares / (1 - shares if self.multilabel else shares.max())))

    def probabilities(self, scores: np.ndarray) -> np.ndarray:
        return self.calibration.probabilities(scores, self.multilabel)

    def chosen(self, probabilities: np.ndarray) -> np.ndarray:
        """Which labels each document gets, as a (documents, classes) mask."""
        if self.thresholds is None:
            chosen = np.zeros(probabilities.shape, bool)
        else:
            chosen = probabilities >= self.thresholds
        if self.at_least_one:
            bare = np.flatnonzero(~chosen.any(axis=1))
            chosen[bare, probabilities.argmax(axis=1)[bare]] = True
        return chosen

    def decide(self, scores: np.ndarray) -> Any:
        """The labels in the form that they were given in for training."""
        if not self.multilabel:
            return self.classes[scores.argmax(axis=1)]
        chosen = self.chosen(self.probabilities(scores))
        return chosen.astype(np.int64) if self.indicator else [self.classes[row].tolist() for row in chosen]
