"""A model's classes, and the step from scores to probabilities to labels."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from topicboost.text.documents import Label

NOISY_SLOPE = 1 / 3  # Fitted to two corpora, it came to 0.32 and 0.36. It is part of the model format.
_INVERSION_STEPS = 60
_TIE_BREAK = 1e-6  # just enough to survive rounding to single precision


class Calibration(NamedTuple):
    """A lead of d in score is a lead of slope × log(1 + bend × d) / bend in log odds.

    A margin learner's small leads mean more than they seem to, and its large ones less. No single
    temperature can correct both. The order of the labels never changes.

    `noise` is the share of documents whose label is arguable however clear the text is. Their log odds are
    taken to be `NOISY_SLOPE` times as far apart.
    """

    slope: float = 1.0
    bend: float = 1e-6
    noise: float = 0.0  # single-label only

    def scaled(self, factor: float) -> "Calibration":
        """The calibration that treats scores as this one treats `factor` times them."""
        return self._replace(slope=self.slope * factor, bend=self.bend * factor)

    def log_odds(self, scores: np.ndarray, multilabel: bool) -> np.ndarray:
        """Against the best label of the row; in multi-label data, against not having the label."""
        if multilabel:
            return np.copysign(np.log1p(self.bend * np.abs(scores)) * (self.slope / self.bend), scores)
        return np.log1p(self.bend * (scores.max(axis=1, keepdims=True) - scores)) * (-self.slope / self.bend)

    def probabilities(self, scores: np.ndarray, multilabel: bool) -> np.ndarray:
        """The (documents, classes) probabilities."""
        if multilabel:
            return np.exp(-np.logaddexp(0, -self.log_odds(scores, True)))
        log_odds = self.log_odds(scores, False)
        if not self.noise:
            return softmax(log_odds)
        return (1 - self.noise) * softmax(log_odds) + self.noise * softmax(NOISY_SLOPE * log_odds)

    def scores(self, log_odds: np.ndarray) -> np.ndarray:
        """The inverse of `log_odds`."""
        leads = np.minimum(np.abs(log_odds) * self.bend / self.slope, 500)
        return np.copysign(np.expm1(leads) / self.bend, log_odds)


def softmax(log_odds: np.ndarray) -> np.ndarray:
    """The probabilities of (documents, classes) log odds against each document's best class."""
    odds = np.exp(log_odds)
    return np.divide(odds, odds.sum(axis=1, keepdims=True), out=odds)


def prefer_rare(probabilities: np.ndarray, preferences: np.ndarray) -> np.ndarray:
    """Let the second label win where it leads once the probabilities are multiplied by `preferences`.

    A rare class is seldom the likeliest, though giving it in a close call costs hardly any accuracy. The two
    labels then share their probability equally, and all others stay as they are.
    """
    documents, first = np.arange(len(probabilities)), probabilities.argmax(axis=1)
    highest = probabilities[documents, first]
    probabilities[documents, first] = -1
    second = probabilities.argmax(axis=1)
    probabilities[documents, first] = highest
    runner_up = probabilities[documents, second]
    close = np.flatnonzero(runner_up * preferences[second] > highest * preferences[first])
    half = (highest[close] + runner_up[close]) / 2
    probabilities[close, second[close]] = half * (1 + _TIE_BREAK)
    probabilities[close, first[close]] = half * (1 - _TIE_BREAK)
    return probabilities


@dataclass(frozen=True, eq=False)
class Labels:
    """The classes of a model, with all that turns its scores into answers."""

    names: list[Label]
    shares: np.ndarray  # of the training documents
    calibration: Calibration = Calibration()  # noqa: RUF009 (a tuple)
    thresholds: np.ndarray | None = None  # multi-label only: the probability at which each label is given
    at_least_one: bool = True  # multi-label only: whether every training document had a label
    indicator: bool = False  # multi-label only: whether labels came, and so go, as a 0/1 matrix
    preferences: np.ndarray | None = None  # single-label only: see `prefer_rare`

    @property
    def multilabel(self) -> bool:
        """Whether a document may have any number of labels."""
        return self.thresholds is not None

    @cached_property
    def classes(self) -> np.ndarray:
        """The names as an array."""
        return np.array(self.names, object if isinstance(self.names[0], str) else None)

    @cached_property
    def prior_scores(self) -> np.ndarray:
        """The scores of a document with no known word."""
        shares = self.shares.clip(1e-9, 1 - 1e-9)
        if self.multilabel:
            return self.calibration.scores(np.log(shares / (1 - shares)))
        log_odds = np.log(shares / shares.max())
        # Noise has no inverse in closed form, but each of these steps removes a third of its effect or more.
        for _ in range(_INVERSION_STEPS if self.calibration.noise else 0):
            found = self.calibration.probabilities(self.calibration.scores(log_odds)[None], False)[0]
            log_odds += np.log(shares / found)
            log_odds -= log_odds.max()
        return self.calibration.scores(log_odds)

    def probabilities(self, scores: np.ndarray) -> np.ndarray:
        """The (documents, classes) probabilities."""
        probabilities = self.calibration.probabilities(scores, self.multilabel)
        return probabilities if self.preferences is None else prefer_rare(probabilities, self.preferences)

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
            return self.classes[self.probabilities(scores).argmax(axis=1)]
        chosen = self.chosen(self.probabilities(scores))
        return chosen.astype(np.int64) if self.indicator else [self.classes[row].tolist() for row in chosen]
