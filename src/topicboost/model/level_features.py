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
        return len(self.counter.keys if self.space is None else self.space.prior)

    def word_counts(self, tokens: Tokens) -> SparseRows:
        return self.counter.cells(tokens, self.slot_weights[slots(tokens)])

    def counts(self, tokens: Tokens) -> SparseRows:
        return self.as_features(self.word_counts(tokens))

    def as_features(self, words: SparseRows) -> SparseRows:
        """How many of each row's words each topic holds."""
        if self.space is None:
            return words
        counts = self.space.fold_in(*words[:3]) * _lengths(words)[:, None]
        columns = np.tile(np.arange(self.width, dtype=np.int32), len(counts))
        return SparseRows(
            np.arange(len(counts) + 1) * self.width, columns, counts.ravel(), np.full_like(columns, -1)
        )

    def cells(self, tokens: Tokens) -> tuple[SparseRows, np.ndarray]:
        """The counts and then a constant 1, which carries the class prior; and which documents have any.

        All is divided by the root of the length. Naive Bayes takes every word for fresh evidence and grows
        far too sure on long documents; this corrects the probabilities and changes no decision.
        """
        counts = self.counts(tokens)
        lengths, ends = _lengths(counts), counts.indptr[1:]
        bounds = counts.indptr + np.arange(len(counts.indptr))
        values = np.insert(counts.data, ends, 1) / np.repeat(np.sqrt(lengths + 1), np.diff(bounds))
        cells = SparseRows(
            bounds, np.insert(counts.indices, ends, self.width), values, np.insert(counts.positions, ends, -1)
        )
        return cells, lengths > 0


def _lengths(cells: SparseRows) -> np.ndarray:
    rows = np.repeat(np.arange(len(cells.indptr) - 1), np.diff(cells.indptr))
    return np.bincount(rows, cells.data, len(cells.indptr) - 1).astype(np.float32)
