"""Fit LDABoost's topics (§2): once for the model, and once without the held-out documents."""

import numpy as np
from scipy.sparse import csr_array
from sklearn.base import clone

from topicboost.corpus.part import Part
from topicboost.ldaboost.words import words_for_topics
from topicboost.parallel.shards import Shards
from topicboost.text.documents import Label
from topicboost.topic_space.fitted import FittedTopics
from topicboost.topic_space.space import TopicSpace
from topicboost.topics.base import TopicModel
from topicboost.topics.fitting import TopicCorpus, first_labels
from topicboost.topics.words import topic_counts


def fit_topics_twice(
    shards: Shards[Part], model: TopicModel, held_fingerprints: Shards[np.ndarray], names: list[Label]
) -> tuple[FittedTopics, TopicSpace]:
    """The topics of all documents, and those of a trial that meets the held-out ones as new documents.

    Both start from the labels, so the first could not give an honest estimate.
    """
    words = shards.first().map(words_for_topics).only()  # Any shard is a fair sample of the whole.
    counted = TopicCorpus(shards, words, shards.map(topic_counts, shards.share(words.counter)))
    classes = shards.map(first_labels)
    final = counted.fit(model, classes)
    kept = shards.map(_rows_without, held_fingerprints)
    trial = _of_same_size(final).fit_shards(counted.counts.map(_take, kept), classes.map(_take, kept))
    return counted.describe(final, names), trial.space_


def _of_same_size(fitted: TopicModel) -> TopicModel:
    """An unfitted copy that does not search again for the sizes that were "auto"."""
    sizes = {"n_components": fitted.n_components_}
    if hasattr(fitted, "rank_"):
        sizes["rank"] = fitted.rank_
    return clone(fitted).set_params(**sizes)


def _rows_without(part: Part, fingerprints: np.ndarray) -> np.ndarray:
    return np.flatnonzero(~np.isin(part.fingerprints, fingerprints))


def _take(matrix: np.ndarray | csr_array, rows: np.ndarray) -> np.ndarray | csr_array:
    return matrix[rows]
