"""Where a fit starts: each token in a random topic, drawn from its class's own topics if it has a class."""

import numpy as np
from scipy.sparse import csr_array

from topicboost.errors import DataError
from topicboost.parallel.shards import Shards, each
from topicboost.topics.grid import TokenGrid, lay_out


def shard_seeds(shards: Shards, *seed: int) -> Shards[tuple[int, ...]]:
    """A random stream of its own for each shard."""
    return each((*seed, shard) for shard in range(len(shards)))


def start(
    counts: Shards[csr_array], groups: Shards[np.ndarray] | None, n_topics: int, seed: int
) -> tuple[Shards[TokenGrid], Shards[np.ndarray]]:
    """Each shard's tokens and their first topics."""
    grids = counts.map(lay_out, shard_seeds(counts, seed, 0))
    classes = 0 if groups is None else groups.map(_classes).combine(max).only()
    return grids, grids.map(first_topics, groups, classes, n_topics, shard_seeds(counts, seed, 1))


def _classes(groups: np.ndarray) -> int:
    return int(np.max(groups, initial=-1)) + 1


def first_topics(
    grid: TokenGrid, groups: np.ndarray | None, classes: int, n_topics: int, seed: tuple[int, ...]
) -> np.ndarray:
    """Topic k belongs to class k mod `classes`. Where classes outnumber topics, they share them in turn."""
    random = np.random.default_rng(seed)
    if groups is None:
        return random.integers(n_topics, size=len(grid.words), dtype=np.int16)
    if len(groups) != grid.shape[0]:
        raise DataError(f"There are {len(groups):,} groups for {grid.shape[0]:,} documents.")
    first = np.where(groups < 0, 0, groups % n_topics).astype(np.int16)
    stride = np.where(groups < 0, 1, min(classes, n_topics)).astype(np.int16)
    choices = -((first - n_topics) // stride)  # (n_topics - first) / stride, rounded up
    documents = grid.documents
    return first[documents] + stride[documents] * random.integers(choices[documents], dtype=np.int16)
