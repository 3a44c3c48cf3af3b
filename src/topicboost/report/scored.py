"""What a report gathers about documents that have labels: their scores, and the mistakes to show."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from topicboost.corpus.label_rows import Row
from topicboost.evaluation.metrics import Evaluation
from topicboost.evaluation.tester import Tester
from topicboost.model.model import Model
from topicboost.report.cases import Case, Pair, Shortlist

_MISTAKES = 24  # More than a reader gets through at one sitting.
_PER_LABEL = 6  # Of the documents that a label missed, and of those that it was wrongly given.
_PER_PAIR = 3  # Enough to see what a cell of the confusion matrix holds.
_MOST_PAIRS = 2_000  # Bounds memory. The matrix shows a few hundred of the commonest.


class ScoredRows:
    """An evaluation, with the most confident documents of each label's mistakes and each pair of labels."""

    def __init__(self, model: Model) -> None:
        self.tester = Tester(model.labels, model.seen)
        self.documents = 0
        self.mistakes = Shortlist(_MISTAKES)
        self.missed: dict[int, Shortlist] = defaultdict(lambda: Shortlist(_PER_LABEL))
        self.extra: dict[int, Shortlist] = defaultdict(lambda: Shortlist(_PER_LABEL))
        self.by_pair: dict[Pair, Shortlist] = defaultdict(lambda: Shortlist(_PER_PAIR))

    def add(
        self, cases: Sequence[Case], probabilities: np.ndarray, labels: Sequence[Row], keys: np.ndarray
    ) -> None:
        """Take in labelled documents, each with its row of `probabilities`, its labels and its text's key."""
        self.documents += len(cases)
        self.tester.add(probabilities, labels, keys)
        for case, in_training in zip(cases, self.tester.is_training(keys).tolist(), strict=True):
            if not in_training:
                self._offer(case)
        commonest_first = sorted(self.by_pair, key=lambda pair: -self.tester.evaluation.confusion[pair])
        for pair in commonest_first[_MOST_PAIRS:]:
            del self.by_pair[pair]

    def result(self) -> Evaluation:
        """The scores as `test` gives them, but with no documents if the model was trained on them all."""
        if not self.documents:
            return self.tester.evaluation
        result = self.tester.result()
        if not result.on_training_data:
            return result
        unscored = self.tester.evaluation
        unscored.training_documents = result.training_documents
        return unscored

    def _offer(self, case: Case) -> None:
        """File the case under each cell of the confusion matrix in which `Evaluation` counts it."""
        true = case.true or []
        missed = [label for label in true if label not in case.predicted]
        extra = [label for label in case.predicted if label not in true]
        mistakes = []
        for label in true:
            if label not in missed:
                self.by_pair[label, label].offer(case.confidence, case._replace(label=label))
        for label in extra:
            mistakes.append(case._replace(label=label, rival=missed[0] if missed else None))
            self.extra[label].offer(case.confidence, mistakes[-1])
        for label in missed:
            if extra:
                mistakes.append(case._replace(label=extra[0], rival=label))
                self.by_pair[label, extra[0]].offer(case.confidence, mistakes[-1])
            else:
                mistakes.append(case._replace(label=label))
            self.missed[label].offer(case.confidence, mistakes[-1])
        if mistakes:
            self.mistakes.offer(case.confidence, mistakes[0])
