"""The documents that best show each topic."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from topicboost.frames import ResultList
from topicboost.parallel.threads import thread_map
from topicboost.text.documents import OPENING_CHARACTERS, Documents
from topicboost.text.tally import as_matrix
from topicboost.text.tokenizer import Tokenizer
from topicboost.text.tokens import Tokens
from topicboost.topic_space.fitted import FittedTopics

_LEAST_SHARE = 0.5  # A typical document is mostly about its topic,
_CORE_WORDS = 10  # and holds one of this many of its heaviest words.
_SHORT = 3  # With fewer known words than about this, a document shows a reader little.


class Typical(NamedTuple):
    """A document that is typical of a topic.

    Attributes
    ----------
    row : int
        Its place among the documents, from 0.
    share : float
        The topic's share of its mix.
    text : str
        Its first 2,000 characters.

    Examples
    --------
    >>> import topicboost
    >>> texts = topicboost.read("examples/tickets.csv").texts
    >>> typical = topicboost.find_topics(texts, n_topics=4).typical[0][0]
    >>> typical.share >= 0.5
    True
    """

    row: int
    share: float
    text: str


class TypicalDocuments:
    """Keeps at most `n` typical documents of each topic from a stream of batches."""

    def __init__(self, tokenizer: Tokenizer, topics: FittedTopics, n: int = 3) -> None:
        self._tokenizer, self._topics, self._n, self._seen = tokenizer, topics, n, 0
        self._best: list[dict[int, tuple[float, Typical]]] = [{} for _ in topics.listing]  # by fingerprint
        core = min(_CORE_WORDS, len(topics.profiles))
        self._least_core_weight = np.partition(topics.profiles, -core, axis=0)[-core]

    def add(self, documents: Documents) -> np.ndarray:
        """Consider a batch, and return its (documents, topics) mixes."""
        tokens = self._tokenizer.tokenize(documents)
        mixes = self._topics.mixes(tokens)
        self.consider(tokens, mixes, documents.__getitem__)
        return mixes

    def consider(self, tokens: Tokens, mixes: np.ndarray, text_of: Callable[[int], str]) -> None:
        """`add` for a batch whose tokens and mixes are at hand."""
        main_topics, shares = mixes.argmax(axis=1), mixes.max(axis=1)
        merits = np.where(shares >= _LEAST_SHARE, shares * self._likeness(tokens, main_topics), 0)
        fingerprints, distinct = np.unique(tokens.fingerprints(), return_index=True)
        ranked = np.lexsort((distinct, -merits[distinct], main_topics[distinct]))
        ranked_topics = main_topics[distinct[ranked]]
        rank_in_topic = np.arange(len(ranked)) - np.searchsorted(ranked_topics, ranked_topics)
        for place in ranked[(rank_in_topic < self._n) & (merits[distinct[ranked]] > 0)].tolist():
            row = int(distinct[place])
            found = Typical(self._seen + row, float(shares[row]), text_of(row)[:OPENING_CHARACTERS])
            best = self._best[main_topics[row]]
            best.setdefault(int(fingerprints[place]), (float(merits[row]), found))
            if len(best) > self._n:
                del best[min(best, key=lambda key: (best[key][0], -best[key][1].row))]
        self._seen += tokens.n_documents

    def by_topic(self) -> list[ResultList[Typical]]:
        """Each topic's documents, the most typical first."""
        ranked = (sorted(best.values(), key=lambda kept: (-kept[0], kept[1].row)) for best in self._best)
        return [ResultList(found for _, found in kept) for kept in ranked]

    def _likeness(self, tokens: Tokens, main_topics: np.ndarray) -> np.ndarray:
        """The cosine between each document and its topic, less for short ones; 0 without a core word."""
        profiles, size = self._topics.profiles, tokens.n_documents
        counts = as_matrix(thread_map(self._topics.cells, tokens.batches()), len(profiles))
        n_words = np.diff(counts.indptr)
        rows = np.repeat(np.arange(size), n_words)
        weights = profiles[counts.indices, main_topics[rows]]
        has_core_word = np.bincount(rows, weights >= self._least_core_weight[main_topics[rows]], size) > 0
        lengths = np.sqrt(np.bincount(rows, counts.data**2, size)).clip(min=1e-9)
        cosines = np.bincount(rows, counts.data * weights, size) / lengths
        return has_core_word * cosines * n_words / (n_words + _SHORT)
