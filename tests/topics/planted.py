"""Corpora drawn from known topics, and other things that the tests of the topic models share."""

import numpy as np
from hypothesis import strategies
from hypothesis.extra.numpy import array_shapes, arrays
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_array

from topicboost.parallel.shards import Shards

small_counts = arrays(
    np.int64, array_shapes(min_dims=2, max_dims=2, max_side=9), elements=strategies.integers(0, 5)
).map(csr_array)


def plant(documents=600, n_topics=5, words=200, length=60, alpha=0.1, seed=0):
    """Counts, the (topics, words) distributions behind them, and each document's mix."""
    random = np.random.default_rng(seed)
    topics = random.dirichlet(np.full(words, 0.05), n_topics)
    mixes = random.dirichlet(np.full(n_topics, alpha), documents)
    return csr_array(random.multinomial(length, mixes @ topics)), topics, mixes


def worst_distance(model, topics):
    """The largest total variation distance between a planted topic and the fitted one paired with it."""
    distances = np.abs(topics[:, None] - model.space_.word_topic.T).sum(axis=2) / 2
    return distances[linear_sum_assignment(distances)].max()


def dealt(rows, shards, kind=Shards):
    return kind(rows[shard::shards] for shard in range(shards))


def csr_arrays(counts):
    return counts.indptr, counts.indices, counts.data
