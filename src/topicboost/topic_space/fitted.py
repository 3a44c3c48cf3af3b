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
from topicboost.topic_space.encoded import EncodedTopics
from topicboost.topic_space.space import TopicSpace

NAME_TERMS = 3  # As many as a reader takes in at a glance.
# A document fits no topic if its main one leads by less than this, on a scale from an even mix to a pure one.
_LEAST_FIT = 0.25


@dataclass(frozen=True)
class Topic:
    """One topic of a collection.

    Attributes
    ----------
    number : int
        From 0 for the largest. It is the same in Python, commands and pages.
    words : list of str
        Up to ten words, the most distinctive first.
    size : float
        Its share of the documents that fit a topic; for LDA, SVD-LDA, PLSA and LSA, of the words.
    coherence : float
        The mean NPMI of its words, from -1 (they never occur together) to 1 (they always do).
    labels : list of (label, float)
        The labels that it is associated with, each with its share of the topic.
    stability : float or None
        From 0 to 1, how closely other runs found the same documents. None if there was only one run.
    name : str
        Its first three words or phrases.

    Examples
    --------
    >>> import topicboost
    >>> texts = topicboost.read("examples/tickets.csv").texts
    >>> topic = topicboost.find_topics(texts, n_topics=4).topics[0]
    >>> topic.number, len(topic.words), topic.words[0] in topic.name
    (0, 10, True)
    """

    number: int
    words: list[str]
    size: float
    coherence: float
    labels: list[tuple[Label, float]] = field(default_factory=list)
    stability: float | None = None
    name: str = ""

    def __post_init__(self) -> None:
        if not self.name:
            object.__setattr__(self, "name", ", ".join(self.words[:NAME_TERMS]) or "(no shared words)")

    def _asdict(self) -> dict[str, Any]:
        order = ("number", "name", "size", "stability", "coherence", "words", "labels")
        return {name: getattr(self, name) for name in order}


@dataclass(frozen=True, eq=False)
class WordCounter:
    """Counts the words `keys` in documents, damped so that one word repeated cannot make a topic."""

    keys: np.ndarray

    def __reduce__(self) -> tuple[Any, ...]:
        return WordCounter, (self.keys,)

    @cached_property
    def table(self) -> np.ndarray:
        """The hash table from a word's key to its column."""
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
    """Topics with all that is needed to find a new document's mix of them.

    The columns of `space` are called components. Each is a topic of `listing`, unless some were merged.
    """

    counter: WordCounter
    space: TopicSpace
    listing: list[Topic]
    kind: str  # such as "LDA with 20 topics"
    word_weights: np.ndarray | None = None  # float32 (words,); what each word's count is multiplied by
    encoded: EncodedTopics | None = None  # of the components, if an encoder helped to find them
    merged_into: np.ndarray | None = None  # int32 (components,); the topic that each belongs to

    def cells(self, tokens: Tokens) -> SparseRows:
        """The documents' weighted counts of the topics' words."""
        cells = self.counter.cells(tokens)
        if self.word_weights is None:
            return cells
        return cells._replace(data=cells.data * self.word_weights[cells.indices])

    def mixes(self, tokens: Tokens, vectors: np.ndarray | None = None) -> np.ndarray:
        """The (documents, topics) proportions. Topics found with an encoder need its `vectors` too."""
        batches = thread_map(lambda batch: self.space.fold_in(*self.cells(batch)[:3]), tokens.batches())
        mixes = np.concatenate(batches)
        if self.encoded is not None:
            assert vectors is not None
            log_odds = self.encoded.log_odds(vectors)
            mixes *= np.exp(log_odds - log_odds.max(axis=1, keepdims=True))
            mixes /= mixes.sum(axis=1, keepdims=True)
        return self.by_topic(mixes)

    def outliers(self, tokens: Tokens, mixes: np.ndarray, vectors: np.ndarray | None = None) -> np.ndarray:
        """Whether each document fits no topic: none stands out in its mix, or too little of it is known."""
        equal_share = 1 / mixes.shape[1]
        lead = (mixes.max(axis=1) - equal_share) / (1 - equal_share) if equal_share < 1 else mixes[:, 0]
        is_word = ~tokens.words.is_punctuation()[tokens.ids]
        words, known = (_per_document(tokens, mask) for mask in (is_word, self.counter.columns(tokens) >= 0))
        if self.encoded is not None:
            assert vectors is not None
            return (lead < _LEAST_FIT) | self.encoded.are_far(vectors) | (words == 0)
        if self.word_weights is None:  # A topic model counts content words only, so most words are unknown.
            return (lead < _LEAST_FIT) | (known == 0)
        return lead * known / words.clip(min=1) < _LEAST_FIT

    def by_topic(self, by_component: np.ndarray) -> np.ndarray:
        """A matrix with a column for each component, with those of merged topics added up."""
        if self.merged_into is None:
            return by_component
        summed = np.zeros((len(self.listing), len(by_component)), by_component.dtype)
        np.add.at(summed, self.merged_into, by_component.T)
        return summed.T

    @cached_property
    def profiles(self) -> np.ndarray:
        """The (words, topics) weighted distributions of words, each of unit length."""
        profiles = self.space.word_topic
        if self.word_weights is not None:
            profiles = profiles * self.word_weights[:, None]
        profiles = self.by_topic(profiles)
        return profiles / np.linalg.norm(profiles, axis=0).clip(min=1e-12)


def _per_document(tokens: Tokens, mask: np.ndarray) -> np.ndarray:
    """How many tokens of each document are in the mask."""
    return np.diff(np.searchsorted(np.flatnonzero(mask), tokens.bounds))
