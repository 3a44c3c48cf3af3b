"""Documents as topic counts with a weight for each level: the input of LDABoost."""

from dataclasses import dataclass

import numpy as np

from topicboost.text.levels import slots
from topicboost.text.tally import SparseRows
from topicboost.text.tokens import Tokens
from topicboost.topic_space.fitted import WordCounter
from topicboost.topic_space.space import TopicSpace


@dataclass(frozen=True, eq=False)
class LevelFeatures:
    """Without a `space` the features are the word counts themselves, as in LDABoost.1."""

    counter: WordCounter
    space: TopicSpace | None
    slot_weights: np.ndarray  # float32

    @property
    def width(self) -> int:
        """The number of features."""
        return len(self.counter.keys if self.space is None else self.space.prior)

    def word_counts(self, tokens: Tokens) -> SparseRows:
        """Each document's counts of words, with each token weighted by its level."""
        return self.counter.cells(tokens, self.slot_weights[slots(tokens)])

    def counts(self, tokens: Tokens) -> SparseRows:
        """Each document's counts of features."""
        return self.as_features(self.word_counts(tokens))

    def as_features(self, words: SparseRows) -> SparseRows:
        """How many of each row's words each topic holds. Every row lists every topic."""
        if self.space is None:
            return words
        mixes = self.space.fold_in(words.indptr, words.indices, words.data)
        counts = mixes * _lengths(words)[:, None]
        indptr = np.arange(len(counts) + 1) * self.width
        indices = np.tile(np.arange(self.width, dtype=np.int32), len(counts))
        return SparseRows(indptr, indices, counts.ravel(), positions=np.full_like(indices, -1))

    def rows(self, tokens: Tokens) -> tuple[SparseRows, np.ndarray]:
        """The scorer's input, and which documents have a counted word.

        A row is the counts and then a constant 1, which carries the class prior, all divided by `damping`.
        """
        counts = self.counts(tokens)
        lengths, ends = _lengths(counts), counts.indptr[1:]
        indptr = counts.indptr + np.arange(len(counts.indptr))
        indices = np.insert(counts.indices, ends, self.width)
        data = np.insert(counts.data, ends, 1) / np.repeat(damping(lengths), np.diff(indptr))
        positions = np.insert(counts.positions, ends, -1)
        return SparseRows(indptr, indices, data, positions), lengths > 0


def damping(lengths: np.ndarray) -> np.ndarray:
    """What the scores of documents of these lengths are divided by.

    Naive Bayes takes every word for fresh evidence and grows far too sure on long documents. Dividing by the
    root of the length corrects the probabilities and changes no decision.
    """
    return np.sqrt(lengths + 1)


def _lengths(cells: SparseRows) -> np.ndarray:
    n_rows = len(cells.indptr) - 1
    rows = np.repeat(np.arange(n_rows), np.diff(cells.indptr))
    return np.bincount(rows, cells.data, n_rows).astype(np.float32)
