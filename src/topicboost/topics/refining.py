"""Move each document to the topic whose other documents use its words.

The model is a mixture of multinomials, with two changes. A document's own counts are left out of the topics
that it is judged by, or its rare words would hold it wherever it started. And each word is weighted by how
much it tells of the topics, which silences function words in any language.
"""

import numpy as np
from scipy.sparse import csr_array

from topicboost.parallel.compile import helper, kernel
from topicboost.topics.clustering import membership

WORD_PRIOR = 0.1  # Added to each word's count in each topic. From 0.1 to 0.3 made no difference.
_UNSEEN = 2  # A word's weight is shrunk as if it had this many more occurrences, spread over the topics.
# Words are not independent, so a long document counts as this many. More freezes the first assignment.
_MOST_EVIDENCE = np.float32(8)
_NEGLIGIBLE_WEIGHT = 0.02  # Of a word, against a mean of 1. Skipping these saves a third of the time.
_NEGLIGIBLE_LOG_ODDS = np.float32(-12)


def word_topic_counts(counts: csr_array, topics: np.ndarray, n_topics: int) -> np.ndarray:
    """The float32 (words, topics) counts, where each document is wholly in one of the `topics`."""
    return (membership(topics, n_topics).T.tocsr() @ counts).T.toarray(order="C").astype(np.float32)


def word_weights(word_topic: np.ndarray) -> np.ndarray:
    """How far each word's topics are from those of all words (their KL divergence); 1 on average."""
    totals = word_topic.sum(axis=1)
    overall = (word_topic.sum(axis=0) + 1) / (totals.sum() + word_topic.shape[1])
    shares = (word_topic + _UNSEEN * overall) / (totals + _UNSEEN)[:, None]
    divergences = np.einsum("wk,wk->w", shares, np.log(shares / overall)).clip(min=1e-6)
    return (divergences / np.average(divergences, weights=totals + 1e-9)).astype(np.float32)


def refined(counts: csr_array, topics: np.ndarray, sweeps: int, log_odds: np.ndarray | None) -> np.ndarray:
    """Each document's topic after some `sweeps`. `log_odds` is other evidence, (documents, topics)."""
    n_topics = topics.max() + 1
    word_topic = word_topic_counts(counts, topics, n_topics)
    shares = membership(topics, n_topics).toarray()
    cells = counts.indptr.astype(np.int64), counts.indices.astype(np.int32), counts.data.astype(np.float32)
    other = np.zeros_like(shares) if log_odds is None else np.ascontiguousarray(log_odds, np.float32)
    weights, totals = word_weights(word_topic), word_topic.sum(axis=0)
    for _ in range(sweeps):
        _sweep(*cells, weights, other, shares, word_topic, totals, np.empty(n_topics, np.float32))
    moved = shares.argmax(axis=1)
    # A topic too small to hold its documents keeps them, so that there are as many as were asked for.
    while len(emptied := np.setdiff1d(topics, moved)):
        moved = np.where(np.isin(topics, emptied), topics, moved)
    return moved


@helper
def _log(value: np.float32) -> np.float32:
    """The natural logarithm to within 0.001, in arithmetic that the compiler can vectorise."""
    bits = np.float32(value).view(np.int32)
    fraction = np.float32(np.int32(bits & 0x7FFFFF)) * np.float32(2.0**-23)
    # The bits are a straight line between powers of two, and a cubic bends it into log2.
    bend = fraction * (np.float32(1) - fraction) * (np.float32(0.4229) - np.float32(0.1563) * fraction)
    return (np.float32(bits) * np.float32(2.0**-23) - np.float32(127) + bend) * np.float32(0.69314718)


@kernel
def _sweep(
    indptr: np.ndarray,
    indices: np.ndarray,
    counts: np.ndarray,
    weights: np.ndarray,
    other: np.ndarray,
    shares: np.ndarray,
    word_topic: np.ndarray,
    totals: np.ndarray,
    scores: np.ndarray,
) -> None:
    """Give each document in turn its posterior over the topics as `shares`, and keep the counts in step."""
    n_words, n_topics = word_topic.shape
    prior, prior_mass = np.float32(WORD_PRIOR), np.float32(WORD_PRIOR * n_words)
    for document in range(len(shares)):
        length = evidence = np.float32(0)
        for topic in range(n_topics):
            scores[topic] = 0
        for cell in range(indptr[document], indptr[document + 1]):
            word, count = np.uint64(indices[cell]), counts[cell]
            length += count
            if weights[word] < _NEGLIGIBLE_WEIGHT:
                continue
            weight = count * weights[word]
            evidence += weight
            for topic in range(n_topics):
                others = abs(word_topic[word, topic] - count * shares[document, topic])
                scores[topic] += weight * _log(others + prior)
        cooling = _MOST_EVIDENCE / max(evidence, _MOST_EVIDENCE)
        for topic in range(n_topics):
            totals[topic] -= length * shares[document, topic]
            likelihood = scores[topic] - evidence * _log(abs(totals[topic]) + prior_mass)
            scores[topic] = cooling * likelihood + other[document, topic]
        _softmax(scores)
        for topic in range(n_topics):
            totals[topic] += length * scores[topic]
            shares[document, topic], scores[topic] = scores[topic], scores[topic] - shares[document, topic]
        for cell in range(indptr[document], indptr[document + 1]):
            word, count = np.uint64(indices[cell]), counts[cell]
            for topic in range(n_topics):
                word_topic[word, topic] += count * scores[topic]


@helper
def _softmax(scores: np.ndarray) -> None:
    best, total = scores[0], np.float32(0)
    for topic in range(len(scores)):
        best = max(best, scores[topic])
    for topic in range(len(scores)):
        behind = scores[topic] - best
        scores[topic] = np.exp(behind) if behind > _NEGLIGIBLE_LOG_ODDS else np.float32(0)
        total += scores[topic]
    for topic in range(len(scores)):
        scores[topic] /= total
