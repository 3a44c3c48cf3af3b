"""LDA's Dirichlet priors: the likelihood that they give a sample, and their learning from it.

Both depend on the counts only through how often each count occurs, which is small and adds up over shards.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csc_array
from scipy.special import digamma, gammaln

from topicboost.parallel.compile import kernel

_BURN_IN = 0.85  # The share of the sweeps over which the word prior is annealed.
_SMALL = 64  # Counts under this are tallied in a table, and the few others are listed.
_ANY_COUNT = 2**31 - 1
_FIXED_POINT_STEPS = 10  # Each check starts from the last one's result, so a few suffice.
_HOTTEST = 0.3  # The first word prior, in units of a word-topic count's noise; see `Priors.annealed`.
_LEAST, _MOST = 1e-4, 100.0  # Learned priors stay between these, or an empty topic's would fall to zero.


class Priors(NamedTuple):
    """The prior on a document's topics (a value for each topic) and on a topic's words (one for all)."""

    document: np.ndarray
    word: float

    def annealed(self, mean_count: float, done: float) -> "Priors":
        """The priors to sample with when the share `done` of the sweeps is over.

        Under a small word prior a word seldom enters a topic that lacks it, so early accidents last. Burn-in
        therefore starts with a prior on the scale of the noise in a word-topic count, the square root of
        `mean_count`, and lowers it to this one.
        """
        heat = max(0.0, 1 - done / _BURN_IN)
        first_factor = max(1.0, _HOTTEST * mean_count**0.5 / self.word)
        return self._replace(word=self.word * first_factor**heat)


@kernel
def _tally(counts: np.ndarray, small: np.ndarray, large: np.ndarray) -> int:
    """Add 1 to small[count, column] for each cell, and list the flat positions of those past its end."""
    found, limit, width = 0, len(small) - 1, counts.shape[1]
    for row in range(len(counts)):
        for column in range(width):
            count = counts[row, column]
            small[np.uint64(min(count, limit)), column] += 1
            if count >= limit:
                large[found] = row * width + column
                found += 1
    return found


def tally(counts: np.ndarray, tokens: int) -> csc_array:
    """At [n, column], how many rows of `counts` have n > 0 in that column. `tokens` is their sum."""
    small, large = np.zeros((_SMALL + 1, counts.shape[1]), np.int64), np.empty(tokens // _SMALL, np.int64)
    large = large[: _tally(counts, small, large)]
    small[0] = small[_SMALL] = 0
    values, columns = small.nonzero()
    times = np.concatenate([small[values, columns], np.ones_like(large)])
    values = np.concatenate([values, counts.ravel()[large]])
    columns = np.concatenate([columns, large % counts.shape[1]])
    return csc_array((times, (values, columns)), shape=(_ANY_COUNT, counts.shape[1]))


@dataclass(frozen=True)
class Tallies:
    """The `tally` of each kind of count in a sample."""

    document_topic: csc_array
    document_lengths: csc_array
    word_topic: csc_array
    topic_counts: np.ndarray
    words: int

    def log_likelihood(self, priors: Priors) -> float:
        """log p(words, assignments) per token: a Dirichlet-multinomial for each document and each topic."""
        in_documents, lengths, in_words = self.document_topic.tocoo(), self.document_lengths, self.word_topic
        result = (
            _rise(gammaln, priors.document[in_documents.col], in_documents.row, in_documents.data).sum()
            - _rise(gammaln, priors.document.sum(), lengths.indices, lengths.data).sum()
            + _rise(gammaln, priors.word, in_words.indices, in_words.data).sum()
            - _rise(gammaln, self.words * priors.word, self.topic_counts, 1).sum()
        )
        return float(result / max(1, self.topic_counts.sum()))

    def document_prior(self, prior: np.ndarray) -> np.ndarray:
        """A likelier prior on documents' topics, by Minka's fixed-point iteration."""
        cells, lengths = self.document_topic.tocoo(), self.document_lengths
        for _ in range(_FIXED_POINT_STEPS if cells.nnz else 0):
            gains = np.bincount(
                cells.col, _rise(digamma, prior[cells.col], cells.row, cells.data), len(prior)
            )
            cost = _rise(digamma, prior.sum(), lengths.indices, lengths.data).sum()
            prior = np.clip(prior * gains / cost, _LEAST, _MOST)
        return prior

    def word_prior(self, prior: float) -> float:
        """A likelier prior on topics' words, by the same iteration."""
        values, at = np.unique(self.word_topic.indices, return_inverse=True)
        times = np.bincount(at, self.word_topic.data)
        for _ in range(_FIXED_POINT_STEPS if len(values) else 0):
            gain = _rise(digamma, prior, values, times).sum()
            cost = self.words * _rise(digamma, self.words * prior, self.topic_counts, 1).sum()
            prior = float(np.clip(prior * gain / cost, _LEAST, _MOST))
        return prior


def _rise(
    function: np.ufunc, prior: np.ndarray | float, counts: np.ndarray, times: np.ndarray | int
) -> np.ndarray:
    return times * (function(prior + counts) - function(prior))
