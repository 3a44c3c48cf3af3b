"""Collapsed Gibbs sampling of the topics of one grid's tokens."""

import numpy as np

from topicboost.parallel.compile import helper, kernel
from topicboost.parallel.lanes import (
    LANES,
    as_lane_rows,
    either,
    lane_rows,
    load,
    pick,
    prefetch,
    splat,
    store,
)
from topicboost.parallel.threads import thread_map
from topicboost.topics.grid import TokenGrid
from topicboost.topics.priors import Priors

_STREAMS = 8  # Draws under way at once, which is enough to hide the time that each waits for memory.
_TOKENS_PER_STREAM = 2_000  # Far enough apart that two streams are seldom in one document.
_UNIT = np.float32(2.0**-24)  # A float32 holds 24 random bits.


@helper
def _uniforms(counter: np.uint64) -> tuple[np.float32, np.float32]:
    """Two numbers in [0, 1), from the SplitMix64 hash of `counter`."""
    bits = counter * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    high, low = np.int32(bits >> np.uint64(40)), np.int32((bits >> np.uint64(16)) & np.uint64(0xFFFFFF))
    return np.float32(high) * _UNIT, np.float32(low) * _UNIT


@kernel
def sample(
    documents: np.ndarray,
    words: np.ndarray,
    topics: np.ndarray,
    document_topic_counts: np.ndarray,
    word_topic_counts: np.ndarray,
    topic_counts: np.ndarray,
    document_prior: np.ndarray,
    word_prior: float,
    streams: int,
    seed: int,
    scales: np.ndarray,
    running: np.ndarray,
) -> None:
    """Draw each token's topic again, with the token itself left out of the counts n:

        p(topic k) ~ (n[document, k] + document_prior[k]) (n[word, k] + word_prior) / (n[k] + V word_prior)

    A draw waits for the one before it, so the tokens are cut into `streams` runs, far enough apart to lie
    in different documents, and one token of each run is drawn at a time. One stream is the exact sampler.
    """
    # Unsigned indexes spare Numba its test for negative ones.
    width, last_topic, last_token = len(scales), np.uint64(len(topic_counts) - 1), np.uint64(len(topics) - 1)
    prior_mass = np.float32(len(word_topic_counts) * word_prior)
    smoothing = splat(word_prior)
    stride = (len(topics) + streams - 1) // streams
    for topic in range(len(topic_counts)):
        scales[topic] = np.float32(1) / (np.float32(topic_counts[topic]) + prior_mass)
    for offset in range(stride):
        # These loops have a constant bound so that they are unrolled, which is a third faster at 20 topics.
        for stream in range(_STREAMS):
            token = np.uint64(offset + stream * stride)
            if token > last_token:
                break
            old = np.uint64(topics[token])
            document_topic_counts[np.uint64(documents[token]), old] -= 1
            word_topic_counts[np.uint64(words[token]), old] -= 1
            topic_counts[old] -= 1
            scales[old] = np.float32(1) / (np.float32(topic_counts[old]) + prior_mass)
        for stream in range(_STREAMS):
            token = np.uint64(offset + stream * stride)
            if token > last_token:
                break
            document_row, word_row = documents[token] * width, words[token] * width
            next_row = words[min(token + np.uint64(1), last_token)] * width
            # Topics lie in rows of lanes. Draw a lane by its total, then a row by that lane's running sums.
            sums, lane = splat(0), 0
            while lane < width:  # LLVM unrolls a `range`, which costs more than it saves on so short a loop.
                prefetch(word_topic_counts, next_row + lane)
                # The previous document comes next, since the grid's cells list them backwards.
                prefetch(document_topic_counts, document_row - width + lane)
                in_document = load(document_topic_counts, document_row + lane) + load(document_prior, lane)
                in_word = load(word_topic_counts, word_row + lane) + smoothing
                sums = sums + in_document * in_word * load(scales, lane)
                store(running, lane, sums)
                lane += LANES
            for_lane, for_row = _uniforms(np.uint64(seed) + token)
            new = np.uint64(pick(sums, for_lane))
            target = for_row * running[np.uint64(width - LANES) + new]
            rows = width // LANES
            while rows > 1:
                half = rows >> 1
                further = new + np.uint64(half * LANES)
                new = either(running[further - np.uint64(LANES)] <= target, further, new)
                rows -= half
            topics[token] = min(new, last_topic)  # Rounding can land on a padded lane.
        for stream in range(_STREAMS):
            token = np.uint64(offset + stream * stride)
            if token > last_token:
                break
            new = np.uint64(topics[token])
            document_topic_counts[np.uint64(documents[token]), new] += 1
            word_topic_counts[np.uint64(words[token]), new] += 1
            topic_counts[new] += 1
            scales[new] = np.float32(1) / (np.float32(topic_counts[new]) + prior_mass)


@kernel
def _count(owners: np.ndarray, topics: np.ndarray, counts: np.ndarray) -> None:
    for token in range(len(topics)):
        counts[owners[token], topics[token]] += 1


def count_topics(owners: np.ndarray, topics: np.ndarray, rows: int, n_topics: int) -> np.ndarray:
    """How many tokens each owner (a document or a word) has in each topic, as int32 `lane_rows`."""
    counts = lane_rows(rows, n_topics, np.int32)
    _count(owners, topics, counts)
    return counts


class Chain:
    """The state of the sampler. It changes `topics` and `word_topic_counts` in place.

    `word_topic_counts` covers this grid's tokens and those of any other shard.
    """

    def __init__(
        self, grid: TokenGrid, topics: np.ndarray, word_topic_counts: np.ndarray, n_topics: int
    ) -> None:
        self.grid, self.topics, self.word_topic_counts = grid, topics, word_topic_counts
        self.documents = grid.documents
        self.document_topic_counts = count_topics(self.documents, topics, grid.shape[0], n_topics)
        self.topic_counts = word_topic_counts.sum(axis=0, dtype=np.int64)[:n_topics]

    def sweep(self, priors: Priors, random: np.random.Generator) -> None:
        """Draw every token once. Cells sampled together see each other's topic totals only afterwards."""
        grid, document_prior = self.grid, as_lane_rows(priors.document[None])

        def run(task: tuple[slice, int]) -> np.ndarray:
            cell, seed = task
            tokens = self.documents[cell], grid.words[cell], self.topics[cell]
            topic_counts = self.topic_counts.copy()
            counts = self.document_topic_counts, self.word_topic_counts, topic_counts
            streams = min(_STREAMS, 1 + len(tokens[0]) // _TOKENS_PER_STREAM)
            scales, running = lane_rows(2, len(topic_counts))
            sample(*tokens, *counts, document_prior, priors.word, streams, seed, scales, running)
            return topic_counts - self.topic_counts

        for number, seeds in enumerate(random.integers(2**62, size=(grid.side, grid.side)).tolist()):
            self.topic_counts += sum(thread_map(run, zip(grid.diagonal(number), seeds, strict=True)))
