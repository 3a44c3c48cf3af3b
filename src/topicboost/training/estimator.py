"""What the two classifiers share: they train a `Model`, and then answer through it."""

import os
from abc import ABC, abstractmethod
from dataclasses import replace
from functools import partial
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from topicboost import progress
from topicboost.corpus.corpus import Corpus
from topicboost.corpus.from_python import corpus_of
from topicboost.corpus.label_rows import is_indicator, label_rows
from topicboost.errors import DataError
from topicboost.model.answers import Answer
from topicboost.model.explanation import Explanation
from topicboost.model.model import Model
from topicboost.parallel.threads import threads
from topicboost.text.documents import Label
from topicboost.topic_space.fitted import Topic
from topicboost.topics.base import seed_of
from topicboost.training.budget import train_within
from topicboost.training.merging import Trained
from topicboost.training.shrinking import parse_size


class TextClassifier(ClassifierMixin, BaseEstimator, ABC):
    """The base of both classifiers. `X` is a sequence of strings, or a frame whose columns are fields."""

    class_weight: Any
    max_size: str | int | None
    random_state: Any
    n_jobs: int | None
    verbose: bool

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Learn from texts and their labels.

        Parameters
        ----------
        X : sequence of str, data frame or dict of columns
            The texts. Columns are the fields of each document, such as its title and text.
        y : sequence or 0/1 matrix
            Each text's label, or its list of labels. None or NaN marks a text as unlabelled.
        sample_weight : array-like of shape (n_texts,), default=None
            A weight for each text. Only their ratios matter.

        Returns
        -------
        self
        """
        self._check_settings()
        if y is None and self.__sklearn_tags__().target_tags.required:
            raise DataError(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        with threads(self.n_jobs), progress.shown(self.verbose):
            self._fit_corpus(corpus_of(X, y, sample_weight, self.class_weight, keep_text=self._needs_text))
        labels = replace(self.model_.labels, indicator=is_indicator(y))
        self.model_: Model = replace(self.model_, labels=labels)
        return self

    @property
    def feature_names_in_(self) -> np.ndarray:
        """The names of the columns that `fit` was given, if it was given any."""
        if not self.model_.fields:
            raise AttributeError("feature_names_in_ is defined only after fitting to named columns.")
        return np.array([name for name, _ in self.model_.fields], object)

    @property
    def n_features_in_(self) -> int:
        """The number of columns that `fit` was given, if it was given any."""
        return len(self.feature_names_in_)

    def predict(self, X: Any) -> Any:
        """An array with each text's label; for multi-label data, labels in the form given to `fit`."""
        with threads(self.n_jobs):
            return self._fitted().predict(X)

    def predict_proba(self, X: Any) -> np.ndarray:
        """The calibrated (texts, classes) probabilities."""
        with threads(self.n_jobs):
            return self._fitted().predict_proba(X)

    def answer(self, X: Any, *, top_k: int = 1, threshold: float | None = None) -> list[Answer]:
        """Each text's label, confidence and `top_k` likeliest labels; no label below `threshold`."""
        with threads(self.n_jobs):
            return self._fitted().answer(X, top_k=top_k, threshold=threshold)

    def explain(self, text: Any, label: Label | None = None, against: Label | None = None) -> Explanation:
        """The words, phrases and topics for and against a text's label; see `Model.explain`."""
        return self._fitted().explain(text, label, against)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of the labelled texts that get exactly their labels. Unlabelled texts do not count."""
        truth, predicted = label_rows(y)[0], label_rows(self.predict(X))[0]
        if len(truth) != len(predicted) or not any(row is not None for row in truth):
            raise DataError("score needs a label for each text, and at least one that is not missing.")
        labelled = np.array([row is not None for row in truth])
        weights = labelled if sample_weight is None else labelled * np.asarray(sample_weight)
        right = [set(true or ()) == set(given or ()) for true, given in zip(truth, predicted, strict=True)]
        return float(np.average(right, weights=weights))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model as one file that `topicboost.load` and every command can open."""
        self._fitted().save(path)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags

    @property
    def _needs_text(self) -> bool:
        """Whether a corpus must keep its texts beside their tokens."""
        return False

    def _fit_corpus(self, corpus: Corpus) -> Self:
        """Learn from a corpus that is already tokenised, here or on a cluster."""
        train = partial(self._train, seed=seed_of(self.random_state))
        max_bytes = None if self.max_size is None else parse_size(self.max_size)
        with threads(self.n_jobs), progress.shown(self.verbose):
            self.model_, self.held_out_ = train_within(train, self._prepare(corpus), max_bytes)
        self.classes_ = self.model_.classes_
        self.topics_: list[Topic] = self.model_.topics
        return self

    def _prepare(self, corpus: Corpus) -> Corpus:
        """The corpus with whatever the method adds to it before training."""
        return corpus

    @abstractmethod
    def _check_settings(self) -> None:
        """Refuse parameters that cannot work, before any text is read."""
        if self.max_size is not None:
            parse_size(self.max_size)

    @abstractmethod
    def _train(self, corpus: Corpus, seed: int) -> Trained: ...

    def _fitted(self) -> Model:
        if not self.__sklearn_is_fitted__():  # scikit-learn's own check takes as long as one prediction.
            check_is_fitted(self)
        return self.model_
