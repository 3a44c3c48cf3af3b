"""Words as topics, for learners that see a document through them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from topicboost.corpus.corpus import Corpus
from topicboost.ensemble.topic_member import TopicView
from topicboost.model.word_features import WordFeatures
from topicboost.text.keys import find_all
from topicboost.topics.base import TopicModel
from topicboost.topics.fitting import TopicCorpus
from topicboost.topics.lda import LDA

_SIZES = (16, 32, 64, 128)
_SWEEPS = 60  # Topics to classify by need fewer than topics to read.
_SIZE_ALONE = 100  # for a topic model that has no others beside it
_DOCUMENTS_PER_TOPIC = 8


class Embedding(NamedTuple):
    """A vector over the topics for each of their words."""

    keys: np.ndarray
    vectors: np.ndarray

    @classmethod
    def of(cls, corpus: TopicCorpus, models: Sequence[TopicModel]) -> "Embedding":
        """The fitted `models`, side by side."""
        vectors = np.hstack([_word_vectors(model) for model in models], dtype=np.float32)
        return cls(corpus.words.counter.keys, vectors)

    def view(self, features: WordFeatures, matrix: csr_array) -> TopicView:
        """The rows of `matrix`, whose columns are `features`, as topics."""
        columns = find_all(features.table, self.keys)
        return TopicView(matrix, columns[columns >= 0], self.vectors[columns >= 0])


def most_topics(n_documents: int) -> int:
    """How many topics so many documents can support."""
    return max(2, n_documents // _DOCUMENTS_PER_TOPIC)


def sized_topic_model(corpus: Corpus, kind: type[TopicModel], **settings: Any) -> TopicModel:
    """An unfitted topic model of this `kind` for the ensemble. `settings` override its parameters."""
    supported = max(most_topics(corpus.n_labelled + corpus.n_unlabelled), len(corpus.label_counts))
    return kind(**{"n_components": min(_SIZE_ALONE, supported), **settings})


def coarse_to_fine(n_documents: int, seed: int) -> list[TopicModel]:
    """LDA models of several sizes, since nobody knows at which grain the topics match the labels."""
    sizes = sorted({min(size, most_topics(n_documents)) for size in _SIZES})
    return [LDA(size, max_iter=_SWEEPS, random_state=seed) for size in sizes]


def _word_vectors(model: TopicModel) -> np.ndarray:
    """p(topic | word) less p(topic), or LSA's loadings."""
    if model.signed:
        return model.components_.T
    joint = model.space_.word_topic * model.topic_sizes_ + 1e-30
    return (joint / joint.sum(axis=1, keepdims=True) - model.topic_sizes_) * model.n_components_**0.25
