"""The default topics: clusters on which several LDA runs, the SVD and perhaps an encoder agree."""

from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from topicboost import progress
from topicboost.corpus.part import Part
from topicboost.parallel.blas import single_threaded_blas
from topicboost.parallel.threads import thread_map
from topicboost.topic_space.fitted import FittedTopics, WordCounter
from topicboost.topic_space.space import TopicSpace
from topicboost.topics.clustering import cluster, cut, membership, ward
from topicboost.topics.discriminant import fit_discriminant
from topicboost.topics.refining import WORD_PRIOR, refined, word_topic_counts, word_weights
from topicboost.topics.sizing import choose_size
from topicboost.topics.views import centred, trial_view, views_of
from topicboost.topics.words import topic_counts

_RUN_SIZES = (2, 1, 1, 1)  # As multiples of the number of topics. The slowest is first, to start first.
_SWEEPS = 100  # Of each run. With 40, the topics of news are clearly worse.
# Two trial clusterings, which share no LDA run, steady the final one and measure its stability.
_TRIAL_RUNS = (slice(0, 2), slice(2, 4))
# With few topics, LDA runs often make the same wrong split. A trial with more clusters gets past that.
_FINER, _MOST_EXTRA = 3, 24
_FEW_DOCUMENTS = 100  # With fewer, chance decides the weights of function words, so trials make poor views.
_DOCUMENTS_PER_FINE_CLUSTER = 30  # Smaller ones form around stock phrases.
_REFINING_SWEEPS, _FINAL_ROUNDS = 4, 2  # Each round weighs the words again.


class Consensus(NamedTuple):
    """Topics, yet to be described, and the stability of each."""

    topics: FittedTopics
    stabilities: np.ndarray


def fit_consensus(
    part: Part, content_words: WordCounter, all_words: WordCounter, n_topics: int | str, seed: int
) -> Consensus:
    """Cluster the documents by their `content_words` and any vectors, then refine by `all_words`."""
    random = np.random.default_rng(seed)
    order = np.argsort(part.fingerprints, kind="stable")  # so that the order of the rows does not matter
    content, counts = (topic_counts(part, words) for words in (content_words, all_words))
    # Blank rows would make a topic of their own, as would unknown words unless an encoder reads them.
    is_read = np.diff(part.tokens.bounds if part.vectors.shape[1] else counts.indptr)[order] > 0
    order = order[is_read] if is_read.any() else order
    content, counts = content[order], counts[order]
    vectors = part.vectors[order] if part.vectors.shape[1] else None
    with single_threaded_blas():
        encoded = None if vectors is None else centred(vectors)
        size = choose_size(content, encoded, random) if n_topics == "auto" else int(n_topics)
        size = min(size, len(order))
        views = views_of(content, encoded, [size * times for times in _RUN_SIZES], _SWEEPS, size + 1, random)

        with progress.step(f"Grouping the documents into {size} topics"):
            jobs = zip(_TRIAL_RUNS, random.spawn(len(_TRIAL_RUNS)), strict=True)
            trials = thread_map(lambda job: _trial(views.joined(job[0]), counts, vectors, size, job[1]), jobs)
            trial_views = (
                thread_map(partial(trial_view, counts), trials) if len(order) >= _FEW_DOCUMENTS else []
            )
            topics = cluster(views.joined(trials=trial_views), size, random)
            for _ in range(_FINAL_ROUNDS):
                topics = _refining_round(counts, vectors, topics)
        # The worse of the two, as the result can copy one trial even where the documents are noise.
        stabilities = np.min([best_overlaps(topics, trial) for trial in trials], axis=0)
        return Consensus(_distilled(all_words, counts, vectors, topics), stabilities)


def _trial(
    points: np.ndarray, counts: csr_array, vectors: np.ndarray | None, size: int, random: np.random.Generator
) -> np.ndarray:
    """`size` clusters. Without an encoder, more are found first, and those that use like words are merged."""
    n_fine = min(_FINER * size, size + _MOST_EXTRA, len(points) // _DOCUMENTS_PER_FINE_CLUSTER)
    if vectors is not None or n_fine <= size:
        return _refining_round(counts, vectors, cluster(points, size, random))
    fine = _refining_round(counts, None, cluster(points, n_fine, random))
    topic_word = word_topic_counts(counts, fine, fine.max() + 1).T
    lengths = topic_word.sum(axis=1, keepdims=True) + 1
    # Ward's cost between the roots of two distributions is close to the likelihood that merging them loses.
    merges = ward(np.sqrt(topic_word * lengths), lengths[:, 0])
    return _refining_round(counts, None, cut(merges, size)[fine])


def _refining_round(counts: csr_array, vectors: np.ndarray | None, topics: np.ndarray) -> np.ndarray:
    log_odds = None if vectors is None else fit_discriminant(vectors, topics).log_odds(vectors)
    return refined(counts, topics, _REFINING_SWEEPS, log_odds)


def best_overlaps(topics: np.ndarray, others: np.ndarray) -> np.ndarray:
    """For each topic, the Jaccard index between its documents and those of its closest match in `others`."""
    shared = (membership(topics, topics.max() + 1).T @ membership(others, others.max() + 1)).toarray()
    either = np.add.outer(shared.sum(axis=1), shared.sum(axis=0)) - shared
    return (shared / either.clip(min=1)).max(axis=1)


def _distilled(
    words: WordCounter, counts: csr_array, vectors: np.ndarray | None, topics: np.ndarray
) -> FittedTopics:
    """A topic model that puts these documents in about these `topics`, and can place others."""
    n_topics = topics.max() + 1
    word_topic = word_topic_counts(counts, topics, n_topics)
    smoothed = word_topic + np.float32(WORD_PRIOR)
    # A prior worth one average word leaves the mix flat where a document has no telling one.
    space = TopicSpace(smoothed / smoothed.sum(axis=0), np.full(n_topics, 1 / n_topics, np.float32))
    sources = "LDA and the SVD" if vectors is None else "LDA, the SVD and an encoder"
    return FittedTopics(
        words,
        space,
        [],
        f"A consensus of {sources}, with {n_topics} topic{'s' * int(n_topics > 1)}",
        word_weights(word_topic),
        None if vectors is None else fit_discriminant(vectors, topics),
    )
