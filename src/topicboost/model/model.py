"""The frozen model. Training of any kind ends in one, and every interface predicts through it."""

from collections.abc import Sized
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from topicboost.atomic import StrPath
from topicboost.errors import DataError, SettingError
from topicboost.model.answers import Answer, answers_of
from topicboost.model.assessment import assess_documents
from topicboost.model.attribution import explain_document
from topicboost.model.contents import pack, unpack
from topicboost.model.explanation import Explanation
from topicboost.model.file import read_arrays, write_arrays
from topicboost.model.parts import ModelParts, score_documents, topics_of
from topicboost.text.documents import Label, as_documents
from topicboost.topic_space.fitted import Topic


@dataclass(frozen=True, eq=False, repr=False)
class Model(ModelParts):
    """A trained classifier, which adds up the scores of its scorers.

    `texts` is always a sequence of strings, or a data frame or mapping whose columns are fields.
    """

    @property
    def classes_(self) -> np.ndarray:
        """The labels, in the order of the columns of `predict_proba`."""
        return self.labels.classes

    @property
    def topics(self) -> list[Topic]:
        """The topics of the training text, largest first."""
        return self.topic_model.listing if self.topic_model else []

    def predict(self, texts: Any) -> Any:
        """An array with each text's label; for multi-label data, a list of labels for each."""
        return self.labels.decide(self._scores(texts)[0])

    def predict_proba(self, texts: Any) -> np.ndarray:
        """The (texts, classes) probabilities."""
        return self.labels.probabilities(self._scores(texts)[0])

    def answer(self, texts: Any, *, top_k: int = 1, threshold: float | None = None) -> list[Answer]:
        """Each text's label, confidence and `top_k` likeliest labels; no label below `threshold`."""
        found = assess_documents(self, as_documents(texts, self.fields))
        return answers_of(self.labels, found.probabilities, found.known, top_k, threshold, found.unfamiliar)

    def explain(self, text: Any, label: Label | None = None, against: Label | None = None) -> Explanation:
        """Why one text (a string, or a mapping of fields) gets `label`, by default its likeliest.

        Evidence counts for the label as against the average label, or against the label `against`.
        """
        if hasattr(text, "keys") and not hasattr(text, "columns"):
            text = {name: _listed(value) for name, value in dict(text).items()}
        document = as_documents(_listed(text), self.fields)
        if len(document) != 1:
            raise DataError(f"explain takes one text, not {len(document):,}.")
        return explain_document(self, document, label, against)

    def topic_mixes(self, texts: Any) -> np.ndarray:
        """The (texts, topics) proportions."""
        return topics_of(self).mixes(self.tokenizer.tokenize(as_documents(texts, self.fields)))

    def save(self, path: StrPath) -> None:
        """Write the model as one file, whole or not at all."""
        write_arrays(pack(self), path)

    def _scores(self, texts: Any) -> tuple[np.ndarray, np.ndarray]:
        return score_documents(self, as_documents(texts, self.fields))

    def __repr__(self) -> str:
        return f"<topicboost.Model: {len(self.labels.names)} labels, {len(self.topics)} topics>"


def load(path: StrPath, pretrained: Any = None) -> Model:
    """Open a saved model. A file that is damaged, or is no model, raises `ModelFileError`."""
    return Model(**vars(read_arrays(path, partial(unpack, pretrained=pretrained))))


def _listed(value: Any) -> Any:
    return value if isinstance(value, Sized) and not isinstance(value, str) else [value]


def as_model(model: Any) -> Model:
    """A `Model` as it is, or that of a fitted classifier."""
    found = getattr(model, "model_", model)
    if not isinstance(found, Model):
        raise SettingError(f"Expected a fitted classifier or a loaded model, not {model!r}.")
    return found
