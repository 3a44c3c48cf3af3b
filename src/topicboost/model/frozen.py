"""The frozen model. Training of any kind ends in one, and every interface predicts through it."""

import os
from collections.abc import Sized
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from topicboost.errors import DataError, SettingError
from topicboost.model.answers import Answer, answers_of
from topicboost.model.explanation import Explanation, weigh_evidence
from topicboost.model.labels import Label, Labels
from topicboost.model.level_features import LevelFeatures
from topicboost.model.topics import Topic, Topics
from topicboost.model.weights import Weights
from topicboost.parallel.threads import thread_map
from topicboost.text.documents import Documents, Fields, as_documents
from topicboost.text.features import Features
from topicboost.text.tokenizer import Tokenizer
from topicboost.text.tokens import Tokens


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A trained classifier: scores = features(tokens(text)) @ weights + bias.

    `texts` is always a sequence of strings, or a data frame or mapping whose columns are fields.
    """

    tokenizer: Tokenizer
    features: Features | LevelFeatures
    weights: Weights
    bias: np.ndarray
    labels: Labels
    topic_model: Topics | None = None
    fields: Fields = ()  # the columns to take from a data frame
    about: dict[str, Any] = field(default_factory=dict)  # how it was trained and how it scored, as JSON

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
        return self.labels.decide(self.scores(texts)[0])

    def predict_proba(self, texts: Any) -> np.ndarray:
        """The (texts, classes) probabilities."""
        return self.labels.probabilities(self.scores(texts)[0])

    def answer(self, texts: Any, *, top_k: int = 1, threshold: float | None = None) -> list[Answer]:
        """Each text's label, confidence and `top_k` likeliest labels; no label below `threshold`."""
        scores, known = self.scores(texts)
        return answers_of(self.labels, self.labels.probabilities(scores), known, top_k, threshold)

    def explain(self, text: Any, label: Label | None = None, against: Label | None = None) -> Explanation:
        """Why one text (a string, or a mapping of fields) gets `label`, by default its likeliest.

        Evidence counts for the label as against the average label, or against the label `against`.
        """
        if hasattr(text, "keys") and not hasattr(text, "columns"):
            text = {name: _listed(value) for name, value in dict(text).items()}
        document = self.documents(_listed(text))
        if len(document) != 1:
            raise DataError(f"explain takes one text, not {len(document):,}.")
        return weigh_evidence(self, document, label, against)

    def topic_mixes(self, texts: Any) -> np.ndarray:
        """The (texts, topics) proportions."""
        return self.required_topics().mixes(self.tokenizer.tokenize(self.documents(texts)))

    def required_topics(self) -> Topics:
        if self.topic_model is None:
            raise DataError("This model has no topics: it was trained with words in their place.")
        return self.topic_model

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model as one file, whole or not at all."""
        from topicboost.model.file import save  # which builds models, and so imports this module

        save(self, path)

    def documents(self, texts: Any) -> Documents:
        return as_documents(texts, self.fields)

    def scores(self, texts: Any) -> tuple[np.ndarray, np.ndarray]:
        """The (texts, classes) scores, and whether each text has any word that the model knows."""
        batches = self.documents(texts).batches()
        results = thread_map(lambda batch: self.score_tokens(self.tokenizer.tokenize_batch(batch)), batches)
        if len(results) == 1:
            return results[0]
        return np.concatenate([scores for scores, _ in results]), np.concatenate(
            [known for _, known in results]
        )

    def score_tokens(self, tokens: Tokens) -> tuple[np.ndarray, np.ndarray]:
        cells, known = self.features.cells(tokens)
        scores = self.weights.scores(cells) + self.bias
        if not known.all():
            scores[~known] = self.labels.prior_scores
        return scores, known

    def __repr__(self) -> str:
        sizes = f"{len(self.labels.names)} labels, {len(self.weights.steps):,} features"
        return f"<topicboost.Model: {sizes}, {len(self.topics)} topics>"


def _listed(value: Any) -> Any:
    return value if isinstance(value, Sized) and not isinstance(value, str) else [value]


def as_model(model: Any) -> Model:
    """A `Model` as it is, or that of a fitted classifier."""
    found = getattr(model, "model_", model)
    if not isinstance(found, Model):
        raise SettingError(f"Expected a fitted classifier or a loaded model, not {model!r}.")
    return found
