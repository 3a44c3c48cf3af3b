"""How well predictions match known labels, tallied a batch at a time in constant memory."""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np

from topicboost.model.answers import confidences
from topicboost.model.labels import Labels
from topicboost.text.documents import Label

THRESHOLDS = (0.0, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)
_BINS = 300  # a multiple of the 15 bins of the calibration error, and of every threshold's hundredths


class LabelScore(NamedTuple):
    precision: float
    recall: float
    f1: float
    support: int


class Coverage(NamedTuple):
    threshold: float
    documents: int  # at or above the threshold
    share: float
    accuracy: float  # of those


class Reliability(NamedTuple):
    confidence: float
    accuracy: float
    documents: int


class Evaluation:
    """With several labels a document, accuracy is the share of documents with exactly the right set."""

    def __init__(self, labels: Labels) -> None:
        self.labels = labels
        self.names = list(labels.names)  # and then any that the data has and the model lacks
        self.support: Counter[int] = Counter()
        self.given: Counter[int] = Counter()
        self.hits: Counter[int] = Counter()
        self.confusion: Counter[tuple[int, int]] = Counter()  # (true, predicted), by position in `names`
        self._bins = np.zeros((3, _BINS))  # documents, right ones, summed confidence

    def add(self, probabilities: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """Count documents, of which number `rows[i]` has label `columns[i]`. Returns which were right."""
        chosen = self.labels.chosen(probabilities)
        truth = np.zeros((len(chosen), len(self.names)), bool)
        truth[rows, columns] = True
        given = np.pad(chosen, ((0, 0), (0, len(self.names) - chosen.shape[1])))
        self.support.update(columns.tolist())
        self.given.update(np.nonzero(given)[1].tolist())
        self.hits.update(columns[given[rows, columns]].tolist())
        # A label that was missed is confused with the likeliest label that was given in error, if any.
        wrong = np.where(chosen & ~truth[:, : chosen.shape[1]], probabilities, -1)
        taken_for = np.where(
            given[rows, columns], columns, np.where(wrong.max(axis=1) < 0, -1, wrong.argmax(axis=1))[rows]
        )
        self.confusion.update(
            zip(columns[taken_for >= 0].tolist(), taken_for[taken_for >= 0].tolist(), strict=True)
        )
        right, sure = (given == truth).all(axis=1), confidences(probabilities, chosen, self.labels.multilabel)
        bins = (sure * _BINS).astype(np.int64).clip(0, _BINS - 1)
        self._bins += [np.bincount(bins, weights, _BINS) for weights in (None, right, sure)]
        return right

    def merge(self, other: "Evaluation") -> "Evaluation":
        self.support += other.support
        self.given += other.given
        self.hits += other.hits
        self.confusion += other.confusion
        self._bins += other._bins
        return self

    @property
    def documents(self) -> int:
        return int(self._bins[0].sum())

    @property
    def accuracy(self) -> float:
        return _ratio(self._bins[1].sum(), self.documents)

    @property
    def micro_f1(self) -> float:
        return _ratio(2 * self.hits.total(), self.support.total() + self.given.total())

    @property
    def macro_f1(self) -> float:
        scores = self.by_label()
        return _ratio(sum(score.f1 for score in scores.values()), len(scores))

    @property
    def calibration_error(self) -> float:
        """The expected gap between confidence and accuracy, over 15 bins."""
        gaps = (abs(band.confidence - band.accuracy) * band.documents for band in self.reliability())
        return _ratio(sum(gaps), self.documents)

    def by_label(self) -> dict[Label, LabelScore]:
        """The scores of every label that the data has or the model gave."""
        return {
            name: LabelScore(
                _ratio(self.hits[number], self.given[number]),
                _ratio(self.hits[number], self.support[number]),
                _ratio(2 * self.hits[number], self.given[number] + self.support[number]),
                self.support[number],
            )
            for number, name in enumerate(self.names)
            if self.support[number] or self.given[number]
        }

    def reliability(self) -> list[Reliability]:
        bands = self._bins.reshape(3, 15, -1).sum(axis=2).T.tolist()
        return [Reliability(sure / count, right / count, int(count)) for count, right, sure in bands if count]

    def coverage(self, thresholds: tuple[float, ...] = THRESHOLDS) -> list[Coverage]:
        """How many documents reach each threshold of confidence, and how accurate those are."""
        above = [self._bins[:2, round(threshold * _BINS) :].sum(axis=1) for threshold in thresholds]
        return [
            Coverage(threshold, int(count), _ratio(count, self.documents), _ratio(right, count))
            for threshold, (count, right) in zip(thresholds, above, strict=True)
        ]

    def most_confused(self, n: int = 5) -> list[tuple[Label, Label, int]]:
        """(true label, label given, documents), commonest first."""
        mistakes = sorted((-count, *pair) for pair, count in self.confusion.items() if pair[0] != pair[1])
        return [(self.names[true], self.names[given], -count) for count, true, given in mistakes[:n]]

    def headline(self) -> dict[str, Any]:
        names = ("documents", "accuracy", "macro_f1", "micro_f1", "calibration_error")
        return {name: getattr(self, name) for name in names}

    def to_json(self) -> dict[str, Any]:
        return {
            **self.headline(),
            "labels": {str(name): score._asdict() for name, score in self.by_label().items()},
            "thresholds": [row._asdict() for row in self.coverage()],
        }

    def __repr__(self) -> str:
        scores = f"accuracy {self.accuracy:.3f}, macro-F1 {self.macro_f1:.3f}"
        return f"<Evaluation: {self.documents:,} documents, {scores}>"


def _ratio(part: float, whole: float) -> float:
    return float(part / whole) if whole else 0.0
