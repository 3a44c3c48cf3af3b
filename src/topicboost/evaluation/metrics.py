"""How well predictions match known labels, tallied a batch at a time in constant memory."""

from collections import Counter
from math import nan
from typing import Any, Self

import numpy as np

from topicboost.evaluation.intervals import wilson_interval
from topicboost.evaluation.scores import Confusion, Coverage, LabelScore, Reliability
from topicboost.frames import ResultList, ResultsByLabel
from topicboost.model.answers import confidences
from topicboost.model.labels import Labels
from topicboost.text.documents import Label

THRESHOLDS = (0.0, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)
_CALIBRATION_BINS = 15
_BINS = 3_000  # a multiple of the calibration bins, and of every threshold's thousandths
_TYPED_THRESHOLDS = (*(step / 100 for step in range(99)), *(step / 1000 for step in range(990, 1000)))
_LEAST_MISTAKES = 3  # A threshold needs enough documents that its accuracy allows this many mistakes.


class Evaluation:
    """The scores of a model on labelled documents.

    Attributes
    ----------
    documents : int
        How many documents were scored.
    accuracy : float
        The share of them that got exactly their labels.
    interval : tuple of float
        A 95% interval for the accuracy on other documents like these.
    macro_f1, micro_f1 : float
        F1 averaged over the labels, and F1 over all answers together.
    calibration_error : float
        The mean gap between confidence and accuracy.
    training_documents : int
        How many labelled documents were recognised as ones that the model was trained on. They are left
        out of the scores, unless there are no others.
    on_training_data : bool
        True if there were no others, so that the scores say nothing about new documents.
    unchecked_documents : int
        How many more were left out because a model trained with `max_size` could not rule them out.

    Examples
    --------
    >>> import topicboost
    >>> data = topicboost.read("examples/tickets.csv")
    >>> texts, labels = data.texts["text"], data.labels
    >>> classifier = topicboost.TopicBoostClassifier().fit(texts[::2], labels[::2])
    >>> scores = topicboost.evaluate(classifier, texts[1::2], labels[1::2])
    >>> scores.interval[0] < scores.accuracy <= scores.interval[1]
    True
    >>> list(scores.by_label().to_frame().columns)
    ['label', 'precision', 'recall', 'f1', 'support']
    """

    def __init__(self, labels: Labels) -> None:
        self.labels = labels
        self.names = list(labels.names)  # and then any that the data has and the model lacks
        self.documents = self.training_documents = self.unchecked_documents = 0
        self.on_training_data = False
        # These go by a label's position in `names`. All but `support` count each document by its weight.
        self.support: Counter[int] = Counter()
        self.confusion: Counter[tuple[int, int]] = Counter()  # (true, predicted)
        self.true: Counter[int] = Counter()
        self.given: Counter[int] = Counter()
        self.hits: Counter[int] = Counter()
        self._bins = np.zeros((3, _BINS))  # documents, right ones, summed confidence

    def _add(
        self,
        probabilities: np.ndarray,
        rows: np.ndarray,
        columns: np.ndarray,
        weights: np.ndarray | None = None,
    ) -> None:
        """Count documents, of which number `rows[i]` has label `columns[i]`."""
        weights = np.ones(len(probabilities), np.int64) if weights is None else weights
        chosen = self.labels.chosen(probabilities)
        truth = np.zeros((len(chosen), len(self.names)), bool)
        truth[rows, columns] = True
        given = np.pad(chosen, ((0, 0), (0, len(self.names) - chosen.shape[1])))
        given_rows, given_columns = np.nonzero(given)
        hit = given[rows, columns]
        self.documents += len(probabilities)
        self.support.update(columns.tolist())
        self.true.update(_totals(columns, weights[rows]))
        self.given.update(_totals(given_columns, weights[given_rows]))
        self.hits.update(_totals(columns[hit], weights[rows[hit]]))

        # A label that was missed is confused with the likeliest label that was given in error, if any.
        in_error = np.where(chosen & ~truth[:, : chosen.shape[1]], probabilities, -1)
        likeliest_error = np.where(in_error.max(axis=1) < 0, -1, in_error.argmax(axis=1))
        taken_for = np.where(hit, columns, likeliest_error[rows])
        pairs = columns.astype(np.int64) * len(self.names) + taken_for
        totals = _totals(pairs[taken_for >= 0], weights[rows[taken_for >= 0]])
        self.confusion.update({divmod(pair, len(self.names)): total for pair, total in totals.items()})

        right = (given == truth).all(axis=1)
        sure = confidences(probabilities, chosen, self.labels.multilabel)
        bins = (sure * _BINS).astype(np.int64).clip(0, _BINS - 1)
        self._bins += [np.bincount(bins, weights * values, _BINS) for values in (1, right, sure)]

    def _merge(self, other: "Evaluation") -> Self:
        """Count the documents of `other` too."""
        self.documents += other.documents
        self.support += other.support
        self.confusion += other.confusion
        self.true += other.true
        self.given += other.given
        self.hits += other.hits
        self._bins += other._bins
        return self

    @property
    def accuracy(self) -> float:
        """The share of the documents that got exactly their labels."""
        return self._score(self._bins[1].sum(), self._bins[0].sum())

    @property
    def interval(self) -> tuple[float, float]:
        """A 95% interval for the accuracy on other documents like these."""
        return wilson_interval(self.accuracy, self.documents)

    @property
    def micro_f1(self) -> float:
        """F1 over all answers together."""
        return self._score(2 * self.hits.total(), self.true.total() + self.given.total())

    @property
    def macro_f1(self) -> float:
        """The mean F1 of the labels."""
        scores = self.by_label()
        return self._score(sum(score.f1 for score in scores.values()), len(scores))

    @property
    def calibration_error(self) -> float:
        """The mean gap between confidence and accuracy, over 15 bins."""
        counts, right, sure = self._calibration_bins()
        return self._score(np.abs(sure - right).sum(), counts.sum())

    def by_label(self) -> ResultsByLabel[Label, LabelScore]:
        """The precision, recall, F1 and support of every label that the data has or the model gave."""
        scores = ResultsByLabel[Label, LabelScore]()
        for number, name in enumerate(self.names):
            hits, given, true = self.hits[number], self.given[number], self.true[number]
            if true or given:
                f1 = _ratio(2 * hits, given + true)
                scores[name] = LabelScore(_ratio(hits, given), _ratio(hits, true), f1, self.support[number])
        return scores

    def reliability(self) -> ResultList[Reliability]:
        """The mean confidence and the accuracy in each of 15 bands of confidence that holds documents."""
        bands = self._calibration_bins().T.tolist()
        return ResultList(
            Reliability(sure / count, right / count, round(count)) for count, right, sure in bands if count
        )

    def coverage(self, thresholds: tuple[float, ...] = THRESHOLDS) -> ResultList[Coverage]:
        """How many documents reach each of the `thresholds` of confidence, and how accurate those are."""
        rows, total = ResultList[Coverage](), self._bins[0].sum()
        for threshold in thresholds:
            count, right = self._bins[:2, round(threshold * _BINS) :].sum(axis=1).tolist()
            rows.append(Coverage(threshold, round(count), _ratio(count, total), _ratio(right, count)))
        return rows

    def threshold_for(self, accuracy: float) -> Coverage | None:
        """The lowest threshold of confidence that gives `accuracy`, if enough documents reach one to tell."""
        for row in self.coverage(_TYPED_THRESHOLDS):
            if row.accuracy >= accuracy and round(row.documents * (1 - accuracy), 6) >= _LEAST_MISTAKES:
                return row
        return None

    def most_confused(self, n: int = 5) -> ResultList[Confusion]:
        """The `n` commonest mistakes, as (true label, label given, documents)."""
        mistakes = sorted((-count, *pair) for pair, count in self.confusion.items() if pair[0] != pair[1])
        return ResultList(
            Confusion(self.names[true], self.names[given], round(-count))
            for count, true, given in mistakes[:n]
            if round(count)
        )

    def headline(self) -> dict[str, Any]:
        """The number of documents and the overall scores, as a dict."""
        names = ("documents", "accuracy", "macro_f1", "micro_f1", "calibration_error")
        return {name: getattr(self, name) for name in names}

    def to_json(self) -> dict[str, Any]:
        """All the scores, as `topicboost test --json` prints them."""
        low, high = self.interval
        return {
            **self.headline(),
            "low": low,
            "high": high,
            "training_documents": self.training_documents,
            "unchecked_documents": self.unchecked_documents,
            "on_training_data": self.on_training_data,
            "labels": {str(name): score._asdict() for name, score in self.by_label().items()},
            "thresholds": [row._asdict() for row in self.coverage()],
        }

    def _calibration_bins(self) -> np.ndarray:
        return self._bins.reshape(3, _CALIBRATION_BINS, -1).sum(axis=2)

    def _score(self, part: float, whole: float) -> float:
        return _ratio(part, whole) if self.documents else nan

    def __repr__(self) -> str:
        documents = f"{self.documents:,} {'training documents' if self.on_training_data else 'documents'}"
        if self.training_documents and not self.on_training_data:
            documents += f" ({self.training_documents:,} training documents left out)"
        return f"<Evaluation: {documents}, accuracy {self.accuracy:.3f}, macro-F1 {self.macro_f1:.3f}>"


def _totals(numbers: np.ndarray, weights: np.ndarray) -> dict[int, Any]:
    """The summed weight of each number; a whole number if the weights are."""
    distinct, places = np.unique(numbers, return_inverse=True)
    totals = np.bincount(places, weights).astype(weights.dtype)
    return dict(zip(distinct.tolist(), totals.tolist(), strict=True))


def _ratio(part: float, whole: float) -> float:
    return float(part / whole) if whole else 0.0
