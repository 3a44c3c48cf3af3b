"""Test a model on labelled documents, leaving out those that it was trained on."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from topicboost import limits
from topicboost.corpus.label_rows import Row, label_rows
from topicboost.errors import DataError
from topicboost.evaluation.metrics import Evaluation
from topicboost.model.labels import Labels
from topicboost.model.model import Model, as_model
from topicboost.model.parts import inputs_of, score_inputs
from topicboost.model.seen import SeenTexts
from topicboost.model.text_keys import text_keys
from topicboost.parallel.threads import thread_map
from topicboost.tables import label_matcher
from topicboost.tables.labels import label_key
from topicboost.text.documents import Documents, Label, as_documents

# A model within a size budget may remember only a sample of its training texts. The documents outside that
# sample are scored if no more than this share of those inside it are training texts.
_HARMLESS_OVERLAP = 0.01


class Tester:
    """Fills an `Evaluation` from batches. A label is matched to the model's whatever its case or padding."""

    def __init__(self, labels: Labels, seen: SeenTexts | None = None) -> None:
        self.evaluation = Evaluation(labels)  # of the documents that are known to be new
        self._training, self._unchecked = Evaluation(labels), Evaluation(labels)
        self._training.names = self._unchecked.names = self.evaluation.names
        self._seen = seen
        self._match = label_matcher(labels.names)
        self._numbers = {name: number for number, name in enumerate(labels.names)}
        self._unknown: dict[str, int] = {}

    def number(self, label: Label) -> int:
        """The label's place in `evaluation.names`, to which it is added if the model lacks it."""
        if label not in self._numbers:
            names, known = self.evaluation.names, self._match(str(label))
            if known in self._numbers:
                self._numbers[label] = self._numbers[known]
            else:
                self._numbers[label] = self._unknown.setdefault(label_key(str(label)), len(names))
            if self._numbers[label] == len(names):
                names.append(label)
                limits.check_labels(len(names))
        return self._numbers[label]

    def is_training(self, keys: np.ndarray) -> np.ndarray:
        """Which of the documents with these `text_keys` the model was trained on."""
        return np.zeros(len(keys), bool) if self._seen is None else self._seen.contains(keys)

    def add(self, probabilities: np.ndarray, labels: Sequence[Row], keys: np.ndarray | None = None) -> None:
        """Count the documents whose labels are not None. Without their `text_keys`, all count as new."""
        labelled = np.array([row is not None for row in labels], bool)
        training, checked = np.zeros(len(labels), bool), np.ones(len(labels), bool)
        if self._seen is not None and keys is not None:
            training, checked = self._seen.contains(keys), self._seen.covers(keys)
        kinds = (
            (self.evaluation, checked & ~training),
            (self._training, training),
            (self._unchecked, ~checked),
        )
        for evaluation, wanted in kinds:
            places = np.flatnonzero(labelled & wanted)
            cells = [
                (number, self.number(label))
                for number, place in enumerate(places.tolist())
                for label in labels[place] or ()
            ]
            if len(places):
                rows, columns = np.unique(np.array(cells, np.int64).reshape(-1, 2), axis=0).T
                evaluation._add(probabilities[places], rows, columns)

    def result(self) -> Evaluation:
        """The scores of the new documents or, if there are none, of the training documents."""
        new, training, unchecked = self.evaluation, self._training, self._unchecked
        result = Evaluation(new.labels)
        result.names = new.names
        result._merge(new)
        result.training_documents = training.documents
        if training.documents and not new.documents:
            result._merge(training)._merge(unchecked)
            result.on_training_data, result.training_documents = True, result.documents
        elif training.documents <= _HARMLESS_OVERLAP * new.documents:
            result._merge(unchecked)
        else:
            result.unchecked_documents = unchecked.documents
        self._check(result)
        return result

    def _check(self, result: Evaluation) -> None:
        if not result.documents:
            raise DataError("There are no labelled documents to test on.")
        met, names, known = result.support + self._training.support, result.names, len(result.labels.names)
        if met and min(met) >= known:
            raise DataError(
                f"None of the data's labels, such as {names[known : known + 5]}, is one of the "
                f"model's, such as {names[: min(known, 5)]}. Is the label column right?"
            )


def probabilities_and_keys(model: Model, documents: Documents) -> tuple[np.ndarray, np.ndarray]:
    """What `Tester.add` needs of the documents, from one pass over their text."""

    def score(batch: Documents) -> tuple[np.ndarray, np.ndarray]:
        inputs = inputs_of(model, batch)
        return model.labels.probabilities(score_inputs(model, inputs)[0]), text_keys(inputs.tokens)

    probabilities, keys = zip(*thread_map(score, documents.batches()), strict=True)
    return np.concatenate(probabilities), np.concatenate(keys)


def describe_overlap(evaluation: Evaluation) -> list[str]:
    """Sentences that say what became of the documents that the model was trained on, if there were any."""
    if evaluation.on_training_data:
        return [
            "The model was trained on all of these documents, so the scores show what it remembers, "
            "not how it will do on new ones. Test it on other labelled documents."
        ]
    lines = []
    if evaluation.training_documents:
        lines.append(
            "Documents that the model was trained on, left out of the scores: "
            f"{evaluation.training_documents:,}."
        )
    if evaluation.unchecked_documents:
        lines.append(
            f"Also left out: {evaluation.unchecked_documents:,} that may be training documents. "
            "The model's size limit left room to remember only a sample of those."
        )
    return lines


def evaluate(model: Any, texts: Any, labels: Any) -> Evaluation:
    """Score a model on labelled texts.

    Texts that the model was trained on are recognised and left out. If there are no others they are scored,
    and the result's `on_training_data` is True.

    Parameters
    ----------
    model : Model or fitted classifier
        The model to test.
    texts : sequence of str, data frame or mapping of fields
        The documents.
    labels : sequence
        Each document's label, or list of labels. A document whose label is None or NaN is passed over.

    Returns
    -------
    Evaluation
        Accuracy with its interval, F1, scores by label, confusions, calibration and coverage.

    Examples
    --------
    >>> import topicboost
    >>> data = topicboost.read("examples/tickets.csv")
    >>> texts, labels = data.texts["text"], data.labels
    >>> classifier = topicboost.TopicBoostClassifier().fit(texts[::2], labels[::2])
    >>> topicboost.evaluate(classifier, texts[1::2], labels[1::2]).accuracy > 0.5
    True
    """
    model = as_model(model)
    documents, (rows, _) = as_documents(texts, model.fields), label_rows(labels)
    if len(rows) != len(documents):
        raise DataError(f"There are {len(documents):,} texts but {len(rows):,} labels.")
    probabilities, keys = probabilities_and_keys(model, documents)
    tester = Tester(model.labels, model.seen)
    tester.add(probabilities, rows, keys)
    return tester.result()
