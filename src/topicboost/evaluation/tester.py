"""Test a model on labelled documents."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from topicboost import limits
from topicboost.corpus.label_rows import Row, label_rows
from topicboost.errors import DataError
from topicboost.evaluation.metrics import Evaluation
from topicboost.model.labels import Labels
from topicboost.model.model import as_model
from topicboost.tables.labels import label_key
from topicboost.text.documents import Label


class Tester:
    """Fills an `Evaluation` from batches. A label is matched to the model's whatever its case or padding."""

    def __init__(self, labels: Labels) -> None:
        self.evaluation = Evaluation(labels)
        self._numbers = {name: number for number, name in enumerate(labels.names)}
        self._by_key = {label_key(str(name)): number for name, number in self._numbers.items()}

    def number(self, label: Label) -> int:
        """The label's place in `evaluation.names`, to which it is added if the model lacks it."""
        if label not in self._numbers:
            names = self.evaluation.names
            self._numbers[label] = self._by_key.setdefault(label_key(str(label)), len(names))
            if self._numbers[label] == len(names):
                names.append(label)
                limits.check_labels(len(names))
        return self._numbers[label]

    def add(self, probabilities: np.ndarray, labels: Sequence[Row]) -> np.ndarray:
        """Count the documents whose labels are not None. Returns a mask of those that were got wrong."""
        labelled = np.flatnonzero([row is not None for row in labels])
        cells = [
            (place, self.number(label))
            for place, row in enumerate(labelled.tolist())
            for label in labels[row] or ()
        ]
        rows, columns = np.unique(np.array(cells, np.int64).reshape(-1, 2), axis=0).T
        wrong = np.zeros(len(labels), bool)
        wrong[labelled] = ~self.evaluation._add(probabilities[labelled], rows, columns)
        return wrong

    def result(self) -> Evaluation:
        evaluation, known = self.evaluation, len(self.evaluation.labels.names)
        if not evaluation.documents:
            raise DataError("There are no labelled documents to test on.")
        if evaluation.support and min(evaluation.support) >= known:
            raise DataError(
                f"None of the data's labels, such as {evaluation.names[known : known + 5]}, is one of the "
                f"model's, such as {evaluation.names[: min(known, 5)]}. Is the label column right?"
            )
        return evaluation


def evaluate(model: Any, texts: Any, labels: Any) -> Evaluation:
    """Accuracy, F1, per-label scores, confusions, calibration and coverage on the labelled `texts`."""
    model = as_model(model)
    probabilities, (rows, _) = model.predict_proba(texts), label_rows(labels)
    if len(rows) != len(probabilities):
        raise DataError(f"There are {len(probabilities):,} texts but {len(rows):,} labels.")
    tester = Tester(model.labels)
    tester.add(probabilities, rows)
    return tester.result()
