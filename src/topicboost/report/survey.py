"""One pass over the documents, which gathers all that a report says in bounded memory."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from topicboost.corpus.label_rows import Row
from topicboost.model.answers import confidences
from topicboost.model.assessment import assess_documents
from topicboost.model.model import Model
from topicboost.model.text_keys import text_keys
from topicboost.report.breakdown import Breakdown
from topicboost.report.cases import Case
from topicboost.report.change import UnfamiliarRows
from topicboost.report.predicted import PredictedRows
from topicboost.report.scored import ScoredRows
from topicboost.text.documents import Documents
from topicboost.topics.typical import TypicalDocuments

_TYPICAL = 2  # Documents on each topic's card.


class Survey:
    """Labelled documents go to `scored`, unlabelled ones to `predicted`, and all to the other parts."""

    def __init__(self, model: Model, breakdown: Breakdown | None = None) -> None:
        self.model = model
        self.breakdown = breakdown
        self.documents = 0
        self.without_known_words = 0
        self.scored = ScoredRows(model)
        self.unfamiliar = UnfamiliarRows(model)
        self.predicted = PredictedRows(len(model.labels.names))
        topics = model.topic_model
        self.typical = TypicalDocuments(model.tokenizer, topics, _TYPICAL) if topics else None
        self.summed_mixes = np.zeros(len(model.topics))

    def add(self, documents: Documents, labels: Sequence[Row], cells: Sequence[Any] = ()) -> None:
        """Take in a batch. A document whose labels are None is unlabelled. `cells` are for the breakdown."""
        if not len(documents):
            return
        assessment = assess_documents(self.model, documents)
        probabilities, known = assessment.probabilities, assessment.known
        chosen = self.model.labels.chosen(probabilities)
        cases = self._cases(documents, labels, probabilities, chosen, assessment.unfamiliar)

        if rows := [row for row, own in enumerate(labels) if own is not None]:
            keys = text_keys(self.model.tokenizer.tokenize(documents.take(rows)))
            true = [labels[row] for row in rows]
            self.scored.add([cases[row] for row in rows], probabilities[rows], true, keys)
        if rows := [row for row, own in enumerate(labels) if own is None]:
            self.predicted.add([cases[row] for row in rows], probabilities[rows], chosen[rows], known[rows])
        self.unfamiliar.add(cases)
        if self.breakdown:
            self.breakdown.add(cells, cases)
        if self.typical:
            self.summed_mixes += self.typical.add(documents).sum(axis=0)
        self.documents += len(documents)
        self.without_known_words += int((~known).sum())

    def _cases(
        self,
        documents: Documents,
        labels: Sequence[Row],
        probabilities: np.ndarray,
        chosen: np.ndarray,
        unfamiliar: np.ndarray,
    ) -> list[Case]:
        number, width = self.scored.tester.number, documents.width
        columns = (
            range(self.documents, self.documents + len(documents)),
            zip(*(documents.parts[field::width] for field in range(width)), strict=True),
            (None if row is None else list(dict.fromkeys(map(number, row))) for row in labels),
            _likeliest_first(probabilities, chosen),
            confidences(probabilities, chosen, self.model.labels.multilabel).tolist(),
            unfamiliar.tolist(),
            probabilities.argmax(axis=1).tolist(),
        )
        return [Case(*values) for values in zip(*columns, strict=True)]


def _likeliest_first(probabilities: np.ndarray, chosen: np.ndarray) -> list[list[int]]:
    """The labels chosen for each document."""
    rows, labels = np.nonzero(chosen)
    order = np.argsort(-probabilities[rows, labels], kind="stable")
    predicted: list[list[int]] = [[] for _ in chosen]
    for row, label in zip(rows[order].tolist(), labels[order].tolist(), strict=True):
        predicted[row].append(label)
    return predicted
