"""Sort a stream of documents into topics, and keep what a listing or a page shows of them."""

from typing import NamedTuple

import numpy as np

from topicboost.text.documents import OPENING_CHARACTERS, Documents
from topicboost.topics.topic_set import Placed, TopicSet, place
from topicboost.topics.typical import TypicalDocuments

_SAMPLED = 4_000  # As many points as a map can show, in about a megabyte.
_GOLDEN_RATIO = (5**0.5 - 1) / 2


class SampledDocument(NamedTuple):
    """A document that is kept to be shown."""

    row: int
    mix: np.ndarray
    fits_no_topic: bool
    text: str  # its opening


def lottery(rows: np.ndarray) -> np.ndarray:
    """A number from 0 to 1 for each row. Those under any bound are spread evenly, and follow no period."""
    return rows * _GOLDEN_RATIO % 1


class Census:
    """How many documents each topic leads, its typical ones, and a sample of all. Its memory is bounded."""

    def __init__(self, model: TopicSet) -> None:
        self.model = model
        self.documents = self.outliers = 0
        self.members = np.zeros(len(model.topics), np.int64)  # without the outliers
        self.typical = TypicalDocuments(model.tokenizer, model.topic_model)
        self.sample: list[SampledDocument] = []

    @property
    def shares(self) -> list[float]:
        """Each topic's share of the documents that fit one."""
        return (self.members / max(self.members.sum(), 1)).tolist()

    def add(self, documents: Documents) -> Placed:
        """Count a batch, and return its topics."""
        placed = place(self.model, documents)
        self.typical.consider(placed.tokens, placed.mixes, documents.__getitem__)
        self.members += np.bincount(
            placed.mixes.argmax(axis=1)[~placed.outliers], minlength=len(self.members)
        )
        self.outliers += int(placed.outliers.sum())
        self._draw(documents, placed)
        self.documents += len(documents)
        return placed

    def _draw(self, documents: Documents, placed: Placed) -> None:
        rows = np.append([kept.row for kept in self.sample], self.documents + np.arange(len(documents)))
        drawn = np.sort(np.argsort(lottery(rows), kind="stable")[:_SAMPLED]) - len(self.sample)
        self.sample = [self.sample[place] for place in drawn[drawn < 0]] + [
            SampledDocument(
                self.documents + row,
                placed.mixes[row].copy(),
                bool(placed.outliers[row]),
                documents[row][:OPENING_CHARACTERS],
            )
            for row in drawn[drawn >= 0].tolist()
        ]
