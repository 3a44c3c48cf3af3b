"""Fit topics to a whole corpus by EM, which takes fractional counts as they are."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from topicboost import progress
from topicboost.parallel.lanes import as_lane_rows
from topicboost.parallel.shards import Shards
from topicboost.topic_space import em
from topicboost.topics.priors import Priors


class FittedMixtures(NamedTuple):
    """(words, topics) expected counts plus the word prior, and the log-likelihood per token at each step."""

    weights: np.ndarray
    trace: list[tuple[int, float]]


class _BothWays(NamedTuple):
    """A shard's counts, and their transpose."""

    by_document: em.CountMatrix
    by_word: em.CountMatrix


_STEPS_PER_CHECK = 10  # The likelihood costs about as much as a step.


def fit_mixtures(
    counts: Shards[csr_array], weights: Shards[np.ndarray], priors: Priors, steps: int, tolerance: float
) -> FittedMixtures:
    """Refit the documents' mixes and the topics in turn, starting from the (words, topics) `weights`.

    Neither half of a step can lower the posterior, which is the likelihood when the priors are zero.
    It stops once ten steps gain less than `tolerance` in log-likelihood per token.
    """
    shards = counts.map(_both_ways)
    tokens = counts.map(_tokens).combine(sum).only() or 1
    mixes = shards.map(_even_mixes, len(priors.document))
    word_topic = weights.map(_distributions)
    trace: list[tuple[int, float]] = []
    with progress.step(f"Fitting {len(priors.document)} topics", steps) as advance:
        for step in range(1, steps + 1):
            mixes = shards.map(_refit_mixes, mixes, word_topic, priors.document)
            weights = shards.map(_expected_counts, mixes, word_topic).combine(_smoothed_sum, priors)
            word_topic = weights.map(_distributions)
            advance(1)
            if step % _STEPS_PER_CHECK == 0 or step == steps:
                likelihood = shards.map(_log_likelihood, mixes, word_topic).combine(sum).only()
                trace.append((step, likelihood / tokens))
                if len(trace) > 1 and abs(trace[-1][1] - trace[-2][1]) < tolerance:
                    break
    return FittedMixtures(weights.only(), trace)


def _both_ways(counts: csr_array) -> _BothWays:
    columns = counts.tocsc()
    return _BothWays(
        em.CountMatrix.of(counts.indptr, counts.indices, counts.data),
        em.CountMatrix.of(columns.indptr, columns.indices, columns.data),
    )


def _tokens(counts: csr_array) -> float:
    return float(counts.data.sum(dtype=np.float64))


def _even_mixes(shard: _BothWays, n_topics: int) -> np.ndarray:
    return as_lane_rows(np.ones((len(shard.by_document.indptr) - 1, n_topics), np.float32))


def _distributions(weights: np.ndarray) -> np.ndarray:
    return as_lane_rows(weights / weights.sum(axis=0, dtype=np.float64).astype(np.float32))


def _refit_mixes(
    shard: _BothWays, mixes: np.ndarray, word_topic: np.ndarray, prior: np.ndarray
) -> np.ndarray:
    mixes = as_lane_rows(mixes)
    em.refit(shard.by_document, mixes, word_topic, em.prior_row(prior))
    mixes /= mixes.sum(axis=1, keepdims=True)
    return mixes


def _expected_counts(shard: _BothWays, mixes: np.ndarray, word_topic: np.ndarray) -> np.ndarray:
    counts = as_lane_rows(word_topic)
    em.refit(shard.by_word, counts, mixes, np.zeros_like(counts[:1]))
    return counts


def _smoothed_sum(counts: list[np.ndarray], priors: Priors) -> np.ndarray:
    total = sum(counts[1:], counts[0])
    return total[:, : len(priors.document)] + np.float32(max(priors.word, em.FLOOR))


def _log_likelihood(shard: _BothWays, mixes: np.ndarray, word_topic: np.ndarray) -> float:
    return em.log_likelihood(shard.by_document, mixes, word_topic)
