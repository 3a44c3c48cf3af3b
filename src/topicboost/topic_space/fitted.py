"""A model's topics: what each is called, and how a document mixes them."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from topicboost.parallel.threads import thread_map
from topicboost.text.documents import Label
from topicboost.text.keys import find_all, table_of
from topicboost.text.tally import ONES, SparseRows, tally
from topicboost.text.tokens import Tokens
from topicboost.topic_space.space import TopicSpace

_NAME_WORDS = 3


@dataclass(frozen=True)
class Topic:
    """One topic. Its number, from 0 for the largest, is the same in Python, commands and reports."""

    number: int
    words: list[str]  # the most distinctive first
    size: float  # its share of the tokens
    coherence: float  # the mean NPMI of its words, from -1 to 1
    labels: list[tuple[Label, float]] = field(default_factory=list)  # with the share of the topic in each

    @property
    def name(self) -> str:
        return ", ".join(self.words[:_NAME_WORDS])


@dataclass(frozen=True, eq=False)
class WordCounter:
    """Counts the words `keys` in documents, damped so that one word repeated cannot make a topic."""

    keys: np.ndarray

    def __reduce__(self) -> tuple[Any, ...]:
        return WordCounter, (self.keys,)

    @cached_property
    def table(self) -> np.ndarray:
        return table_of(self.keys)

    def columns(self, tokens: Tokens) -> np.ndarray:
        """Each token's column, or -1."""
        if len(tokens.words.keys) > len(tokens.ids):
            return find_all(self.table, tokens.words.keys[tokens.ids])
        return find_all(self.table, tokens.words.keys)[tokens.ids]

    def cells(self, tokens: Tokens, weights: np.ndarray = ONES) -> SparseRows:
        """⌈log2(1 + count)⌉ of each word, times the mean of its tokens' `weights`."""
        columns = self.columns(tokens)
        cells = SparseRows(*tally(columns, tokens.bounds, ONES))
        damped = np.frexp(cells.data)[1].astype(np.float32)
        if len(weights):
            damped *= tally(columns, tokens.bounds, weights)[2] / cells.data
        return cells._replace(data=damped)


@dataclass(frozen=True, eq=False)
class FittedTopics:
    counter: WordCounter
    space: TopicSpace
    listing: list[Topic]
    kind: str  # such as "LDA with 20 topics"

    def mixes(self, tokens: Tokens) -> np.ndarray:
        """The (documents, topics) proportions."""
        return np.concatenate(
            thread_map(lambda batch: self.space.fold_in(*self.counter.cells(batch)[:3]), tokens.batches())
        )
