"""Run Gibbs sweeps over a whole corpus: in place on one shard, or on many that exchange count changes."""

from operator import attrgetter
from typing import NamedTuple

import numpy as np
from scipy.sparse import csc_array

from topicboost.parallel.lanes import as_lane_rows, lane_rows
from topicboost.parallel.shards import Shards
from topicboost.progress import Advance
from topicboost.topics.gibbs import Chain, count_topics
from topicboost.topics.grid import TokenGrid
from topicboost.topics.priors import Priors, Tallies, tally
from topicboost.topics.start import shard_seeds

SWEEPS_PER_EXCHANGE = 4  # An exchange moves all the counts, which costs more than a sweep.
_EXCHANGES_PER_STEP = 10  # After each ten exchanges, there is one more sweep between them.


class LocalSampler:
    """The sampler of a corpus that is one shard."""

    def __init__(self, grid: TokenGrid, topics: np.ndarray, n_topics: int, seed: int) -> None:
        word_topic_counts = count_topics(grid.words, topics, grid.shape[1], n_topics)
        self.chain = Chain(grid, topics.copy(), word_topic_counts, n_topics)
        self.tokens, self.words, self.lengths = len(topics), _words(grid), _length_tally(grid)
        self.random = np.random.default_rng((seed, 2))

    def run(self, schedule: list[Priors], advance: Advance) -> Tallies:
        """Sweep once with each of the priors in `schedule`, and describe the sample."""
        for priors in schedule:
            self.chain.sweep(priors, self.random)
            advance(1)
        in_documents = tally(self.chain.document_topic_counts, self.tokens)
        return _tallies(self.chain.word_topic_counts, in_documents, self.lengths, self.chain.topic_counts)

    def word_topic_counts(self) -> np.ndarray:
        """The (words, topics) counts of the present sample."""
        return self.chain.word_topic_counts[:, : len(self.chain.topic_counts)]


class _Changes(NamedTuple):
    """What a shard did to the word-topic counts, by flat position, and the tally of its documents."""

    positions: np.ndarray
    amounts: np.ndarray
    in_documents: csc_array | None = None


class _Swept(NamedTuple):
    topics: np.ndarray
    changes: _Changes


class ShardedSampler:
    """Each shard sweeps against its own copy of the word-topic counts, and their changes are then added up.

    Between exchanges a shard keeps only its grid and its topics, about seven bytes a token.
    """

    def __init__(
        self, grids: Shards[TokenGrid], topics: Shards[np.ndarray], n_topics: int, seed: int
    ) -> None:
        self.grids, self.topics, self.n_topics, self.seed = grids, topics, n_topics, seed
        self.exchanges = 0
        self.tokens = topics.map(len).combine(sum).only()
        self.lengths = grids.map(_length_tally).combine(sum)
        self.words = grids.map(_words).combine(max).only()
        self.counts = grids.map(_first_changes, topics, n_topics).combine(_first_counts, self.words, n_topics)

    def run(self, schedule: list[Priors], advance: Advance) -> Tallies:
        """Sweep once with each of the priors in `schedule`, and describe the sample."""
        while schedule:
            # Shards that start from noise would each settle on their own meaning for a topic, so the first
            # exchanges come after every sweep.
            sweeps = min(SWEEPS_PER_EXCHANGE, 1 + self.exchanges // _EXCHANGES_PER_STEP)
            now, schedule = schedule[:sweeps], schedule[sweeps:]
            self.exchanges += 1
            seeds = shard_seeds(self.grids, self.seed, 2, self.exchanges)
            swept = self.grids.map(_sweep_shard, self.topics, self.counts, now, seeds)
            self.topics, changes = swept.map(attrgetter("topics")), swept.map(attrgetter("changes"))
            self.counts = changes.combine(_exchange, self.counts)
            in_documents = changes.map(attrgetter("in_documents")).combine(sum)
            del swept, changes  # Or two rounds of changes would be held at once.
            self.counts.map(len).only()  # On a cluster, wait here, so that progress is work done.
            advance(len(now))
        return self.counts.map(_exchanged_tallies, in_documents, self.lengths, self.n_topics).only()

    def word_topic_counts(self) -> np.ndarray:
        """The (words, topics) counts of the present sample."""
        return self.counts.only()[:, : self.n_topics]


def sampler_for(
    grids: Shards[TokenGrid], topics: Shards[np.ndarray], n_topics: int, seed: int
) -> LocalSampler | ShardedSampler:
    """The sampler that suits the number of shards."""
    if len(grids) == 1:
        return LocalSampler(grids.only(), topics.only(), n_topics, seed)
    return ShardedSampler(grids, topics, n_topics, seed)


def _words(grid: TokenGrid) -> int:
    return grid.shape[1]


def _length_tally(grid: TokenGrid) -> csc_array:
    lengths = np.bincount(grid.run_documents, grid.run_lengths).astype(np.int32)
    return tally(lengths[:, None], len(grid.words))


def _tallies(
    word_topic_counts: np.ndarray, in_documents: csc_array, lengths: csc_array, topic_counts: np.ndarray
) -> Tallies:
    in_words = tally(word_topic_counts, int(topic_counts.sum()))
    return Tallies(in_documents, lengths, in_words, topic_counts.copy(), len(word_topic_counts))


def _exchanged_tallies(
    word_topic_counts: np.ndarray, in_documents: csc_array, lengths: csc_array, n_topics: int
) -> Tallies:
    topic_counts = word_topic_counts.sum(axis=0, dtype=np.int64)[:n_topics]
    return _tallies(
        np.require(word_topic_counts, requirements=["C", "W"]), in_documents, lengths, topic_counts
    )


def _sparse(difference: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    positions = np.flatnonzero(difference != 0)
    return positions.astype(np.min_scalar_type(difference.size)), difference.ravel()[positions]


def _first_changes(grid: TokenGrid, topics: np.ndarray, n_topics: int) -> _Changes:
    return _Changes(*_sparse(count_topics(grid.words, topics, grid.shape[1], n_topics)))


def _first_counts(changes: list[_Changes], words: int, n_topics: int) -> np.ndarray:
    return _exchange(changes, lane_rows(words, n_topics, np.int32))


def _sweep_shard(
    grid: TokenGrid, topics: np.ndarray, counts: np.ndarray, schedule: list[Priors], seed: tuple[int, ...]
) -> _Swept:
    chain = Chain(grid, topics.copy(), as_lane_rows(counts, np.int32), len(schedule[0].document))
    random = np.random.default_rng(seed)
    for priors in schedule:
        chain.sweep(priors, random)
    chain.word_topic_counts -= counts
    in_documents = tally(chain.document_topic_counts, len(topics))
    return _Swept(chain.topics, _Changes(*_sparse(chain.word_topic_counts), in_documents))


def _exchange(changes: list[_Changes], counts: np.ndarray) -> np.ndarray:
    counts = counts.copy()
    for change in changes:
        np.add.at(counts.reshape(-1), change.positions, change.amounts)
    return counts
