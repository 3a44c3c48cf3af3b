"""The documents that best show each topic."""

from typing import NamedTuple

import numpy as np

from topicboost.text.documents import Documents
from topicboost.text.tokenizer import Tokenizer
from topicboost.topic_space.fitted import FittedTopics

_SHORT = 10  # Below about this many topic words, a pure mix says little.
_KEPT_CHARACTERS = 2_000


class Typical(NamedTuple):
    row: int  # from 0, in the order given
    share: float  # of the document that the topic holds
    text: str  # its opening


class TypicalDocuments:
    """Keeps the best `n` documents of each topic from a stream of batches."""

    def __init__(self, tokenizer: Tokenizer, topics: FittedTopics, n: int = 3) -> None:
        self._tokenizer, self._topics, self._n, self._seen = tokenizer, topics, n, 0
        self._best: list[dict[str, tuple[float, Typical]]] = [{} for _ in topics.listing]

    def add(self, documents: Documents) -> np.ndarray:
        """Consider a batch, and return its (documents, topics) mixes."""
        tokens = self._tokenizer.tokenize(documents)
        mixes = self._topics.mixes(tokens)
        lengths = np.diff(np.cumsum(np.append(0, self._topics.counter.columns(tokens) >= 0))[tokens.bounds])
        distinct = np.unique(tokens.fingerprints(), return_index=True)[1]
        for topic, best in enumerate(self._best):
            merits = mixes[distinct, topic] * lengths[distinct] / (lengths[distinct] + _SHORT)
            for place in np.argsort(-merits, kind="stable")[: self._n].tolist():
                row = int(distinct[place])
                found = Typical(self._seen + row, float(mixes[row, topic]), documents[row][:_KEPT_CHARACTERS])
                if merits[place] > 0:
                    best.setdefault(found.text, (float(merits[place]), found))
            self._best[topic] = dict(sorted(best.items(), key=lambda item: -item[1][0])[: self._n])
        self._seen += len(documents)
        return mixes

    def by_topic(self) -> list[list[Typical]]:
        return [[found for _, found in best.values()] for best in self._best]
