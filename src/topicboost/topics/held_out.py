"""Judge a model by document completion: show it half of each document, and score it on the other half."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from topicboost.topic_space.space import TopicSpace

_MOST_DOCUMENTS = 20_000  # Bounds the time of a search, which fits many models.
_ENOUGH = 0.95  # of the best gain. The rest would take a much larger model.


def halves(counts: csr_array, seed: int) -> tuple[csr_array, csr_array]:
    """Deal each token to one of two matrices at random. A fraction of a token goes whole to one of them."""
    random = np.random.default_rng(seed)
    whole = counts.data.astype(np.int64)
    shown = random.binomial(whole, 0.5) + (counts.data - whole) * random.integers(2, size=len(whole))
    first = csr_array((shown, counts.indices, counts.indptr), shape=counts.shape, copy=True)
    first.eliminate_zeros()
    return first, counts - first


def split(counts: csr_array, seed: int) -> tuple[csr_array, csr_array, csr_array]:
    """Four fifths of a sample of the documents to fit on, and the two halves of the other fifth."""
    rows = np.random.default_rng(seed).permutation(counts.shape[0])[:_MOST_DOCUMENTS]
    cut = len(rows) // 5
    return counts[rows[cut:]], *halves(counts[rows[:cut]], seed)


def completion(space: TopicSpace, shown: csr_array, hidden: csr_array) -> float:
    """The log probability of the hidden tokens, with each document's mix taken from its shown ones."""
    mixes = space.fold_in(shown.indptr, shown.indices, shown.data)
    return space.log_likelihood(hidden.indptr, hidden.indices, hidden.data, mixes)


def perplexity(space: TopicSpace, counts: csr_array, seed: int = 0) -> float:
    """exp(-log probability per hidden token) of documents that the model has not seen. Lower is better."""
    shown, hidden = halves(counts, seed)
    return float(np.exp(-completion(space, shown, hidden) / (hidden.sum() or 1)))


def smallest_good(scores: Sequence[float] | np.ndarray) -> int:
    """The index of the first model to make nearly all of the best one's gain over the first, the simplest."""
    gains = np.asarray(scores) - scores[0]
    return int(np.argmax(gains >= _ENOUGH * gains.max()))
