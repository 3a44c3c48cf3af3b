"""Views of the documents: their places in the space of one LDA run, of the SVD or of an encoder.

Each view is centred and has rows of unit length, so that the cosine in joined views is a weighted mean of
the cosines in each.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize

from topicboost import progress
from topicboost.parallel.shards import Shards
from topicboost.parallel.threads import thread_map
from topicboost.topics.clustering import unit_rows
from topicboost.topics.lda import LDA
from topicboost.topics.refining import word_topic_counts, word_weights
from topicboost.topics.svd import singular_vectors

_SVD_WEIGHT = 0.35  # Against 0.65 for the LDA runs together. More is steadier, but follows single words.
_TRIAL_WEIGHT = 1.2  # Of each earlier clustering. Half as much made the result depend more on the seed.
_ENCODER_WEIGHT = 5  # Times that of all the others, as the words count again when the clusters are refined.
_WIDEST = 256  # A wider view costs time and memory, and is no better at telling documents apart.
_LEAST_RANK = 10
_SMOOTHING = 0.01  # Only so that a word of no document has topics too.


class Views(NamedTuple):
    """The (documents, dimensions) matrices of one set of documents."""

    runs: list[np.ndarray]
    svd: np.ndarray
    encoded: np.ndarray | None

    def joined(self, runs: slice = slice(None), trials: Sequence[np.ndarray] = ()) -> np.ndarray:
        """Points on the unit sphere, from some of the LDA runs, the other views, and any `trial_view`s."""
        chosen = self.runs[runs]
        weighted = [(run, (1 - _SVD_WEIGHT) / len(chosen)) for run in chosen]
        weighted += [(self.svd, _SVD_WEIGHT), *((trial, _TRIAL_WEIGHT) for trial in trials)]
        if self.encoded is not None:
            weighted.append((self.encoded, _ENCODER_WEIGHT * sum(weight for _, weight in weighted)))
        points = np.hstack([view for view, _ in weighted])
        total = sum(weight for _, weight in weighted)
        scales = [np.full(view.shape[1], (weight / total) ** 0.5, np.float32) for view, weight in weighted]
        points *= np.concatenate(scales)
        return points


def views_of(
    counts: csr_array,
    encoded: np.ndarray | None,
    sizes: Sequence[int],
    sweeps: int,
    rank: int,
    random: np.random.Generator,
) -> Views:
    """An LDA run for each of the `sizes`, and an SVD of the TF-IDF matrix."""
    tf_idf = _tf_idf(counts)
    svd_seed, *seeds = random.integers(2**31, size=len(sizes) + 1).tolist()
    jobs: list[Callable[[], np.ndarray]] = [
        partial(_lda_view, counts, tf_idf, LDA(min(size, _WIDEST), max_iter=sweeps, random_state=seed))
        for size, seed in zip(sizes, seeds, strict=True)
    ]
    jobs.append(partial(_svd_view, tf_idf, min(max(rank, _LEAST_RANK), _WIDEST), svd_seed))
    with progress.step(f"Running LDA {len(sizes)} times"):
        *runs, svd = thread_map(lambda job: centred(job()), jobs)
    return Views(runs, svd, encoded)


def trial_view(counts: csr_array, topics: np.ndarray) -> np.ndarray:
    """The documents as the words of an earlier clustering into `topics` place them."""
    word_topic = word_topic_counts(counts, topics, topics.max() + 1)
    view = _mean_topics(counts, word_topic + np.float32(_SMOOTHING), word_weights(word_topic))
    return centred(view[:, np.argsort(-np.bincount(topics), kind="stable")[:_WIDEST]])


def centred(points: np.ndarray) -> np.ndarray:
    """Each point's direction from the mean of all."""
    return unit_rows(points - points.mean(axis=0))


def _tf_idf(counts: csr_array) -> csr_array:
    documents = np.bincount(counts.indices, minlength=counts.shape[1])
    idf = np.log((1 + counts.shape[0]) / (1 + documents)).astype(np.float32) + 1
    weighted = csr_array((counts.data * idf[counts.indices], counts.indices, counts.indptr), counts.shape)
    return normalize(weighted, copy=False)


def _lda_view(counts: csr_array, tf_idf: csr_array, model: LDA) -> np.ndarray:
    model.fit_shards(Shards([counts]))
    return _mean_topics(tf_idf, model.space_.word_topic * model.topic_sizes_.astype(np.float32))


def _mean_topics(counts: csr_array, word_topic: np.ndarray, weights: np.ndarray | float = 1.0) -> np.ndarray:
    """The square root of the mean p(topic | word) of a document's words: steadier than its own mix."""
    mixes = counts @ (word_topic * (weights / word_topic.sum(axis=1))[:, None])
    return np.sqrt(mixes / mixes.sum(axis=1, keepdims=True).clip(min=1e-9))


def _svd_view(tf_idf: csr_array, rank: int, seed: int) -> np.ndarray:
    return tf_idf @ singular_vectors(tf_idf, rank, seed)[1].T
