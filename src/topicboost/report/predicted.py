"""What a report gathers about documents that have no labels: how many get each label, and how surely."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from topicboost.report.cases import Case, Shortlist

SURE = 0.9
"""The confidence from which the report calls the model sure. Only documents below it are listed as doubts."""

_DOUBTS = 12  # A sample to judge by. `predict --threshold` finds them all.
_PER_LABEL = 3  # Enough to see what a label holds.
_CONFIDENCE_BANDS = 10


class PredictionRow(NamedTuple):
    """A row of the table of predictions."""

    label: int
    documents: int
    confidence: float  # the mean probability of the label, where it is given
    unfamiliar: int


class PredictedRows:
    """Counts by label and by confidence, with each label's surest documents and the least sure of all."""

    def __init__(self, n_labels: int) -> None:
        self.documents = 0
        self.unsure = 0
        self.doubts = Shortlist(_DOUBTS)
        self.by_label: dict[int, Shortlist] = defaultdict(lambda: Shortlist(_PER_LABEL))
        self.confidence_bands = np.zeros(_CONFIDENCE_BANDS, np.int64)
        self._given = np.zeros(n_labels, np.int64)
        self._unfamiliar = np.zeros(n_labels, np.int64)
        self._summed_probabilities = np.zeros(n_labels)

    def add(
        self, cases: Sequence[Case], probabilities: np.ndarray, chosen: np.ndarray, known: np.ndarray
    ) -> None:
        """Take in unlabelled documents, each with its row of the three arrays."""
        confidences = np.array([case.confidence for case in cases])
        unfamiliar = np.array([case.unfamiliar for case in cases], bool)
        self.documents += len(cases)
        self.unsure += int((confidences < SURE).sum())
        self.confidence_bands += np.histogram(confidences, _CONFIDENCE_BANDS, (0, 1))[0]
        self._given += chosen.sum(axis=0)
        self._unfamiliar += chosen[unfamiliar].sum(axis=0)
        self._summed_probabilities += (probabilities * chosen).sum(axis=0)
        for case, has_known_words in zip(cases, known.tolist(), strict=True):
            for label in case.predicted:
                self.by_label[label].offer(case.confidence, case._replace(label=label))
            # Documents with no known word would fill the list, with nothing to read.
            if has_known_words and case.confidence < SURE:
                self.doubts.offer(-case.confidence, case)

    def table(self) -> list[PredictionRow]:
        """A row for each label that was given, the commonest first."""
        rows = [
            PredictionRow(
                label, count, self._summed_probabilities[label] / count, int(self._unfamiliar[label])
            )
            for label, count in enumerate(self._given.tolist())
            if count
        ]
        return sorted(rows, key=lambda row: -row.documents)
