"""A second opinion on how plausible each document's given label is."""

import warnings
from typing import NamedTuple, cast

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from topicboost.corpus.corpus import Corpus, Part
from topicboost.ensemble.embedding import Embedding, coarse_to_fine
from topicboost.model.word_features import WordFeatures
from topicboost.model.word_scorer import WordScorer
from topicboost.parallel.blas import single_threaded_blas
from topicboost.topics.fitting import TopicCorpus
from topicboost.training.merging import HeldOut, Trained

_MOST_CLASSES = 100  # The regression has a weight for each pair of classes, and would be slow.
_DOCUMENTS_PER_CLASS = 50  # With fewer, it learns the wrong labels along with the right ones.
_TOPIC_TOKENS = 3_000_000  # The topics are fitted to a sample of this size, which bounds their time.
_TOPIC_WEIGHT = 4  # Brings a unit vector of topics to the scale of the log probabilities.
_COST = 0.03  # scikit-learn's C; so low that no single row moves the fit


class SecondOpinion(NamedTuple):
    """A logistic regression on the held-out scores and the topics.

    Ranking turns on very small probabilities. There it matters which labels are honestly confused with
    which, and that topics, unlike rare words, are not swayed by a few wrong labels.
    """

    features: WordFeatures
    embedding: Embedding

    @classmethod
    def prepare(cls, corpus: Corpus, trained: Trained, seed: int) -> "SecondOpinion | None":
        """None if there are too few documents for it not to learn their labels by heart."""
        n_classes, per_shard = len(corpus.label_counts), corpus.n_labelled // len(trained.shards)
        if corpus.multilabel or n_classes > min(_MOST_CLASSES, per_shard // _DOCUMENTS_PER_CLASS):
            return None
        sample = TopicCorpus.of(trained.shards.first().map(Part.sample, _TOPIC_TOKENS))
        models = [sample.fit(model) for model in coarse_to_fine(per_shard, seed)]
        return cls(cast(WordScorer, trained.model.scorers[0]).features, Embedding.of(sample, models))

    def revise(self, part: Part, held_out: HeldOut, given: np.ndarray) -> np.ndarray:
        """The held-out probabilities of a shard, fitted anew to its `given` labels."""
        rows, probabilities = held_out
        if len(set(given)) < 2:
            return probabilities
        logs = np.log(probabilities + np.float32(1e-9), dtype=np.float32)
        revised = np.zeros(probabilities.shape)
        with single_threaded_blas(), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            topics = self.embedding.view(self.features, self.features.matrix(part.tokens)).directions[rows]
            features = np.hstack([logs - logs.mean(axis=1, keepdims=True), _TOPIC_WEIGHT * topics])
            regression = LogisticRegression(C=_COST).fit(features, given)
            revised[:, regression.classes_] = regression.predict_proba(features)
        return revised
