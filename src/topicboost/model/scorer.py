"""What a `Model` asks of each of its scorers. A document's scores are the sum of theirs, plus a bias."""

from typing import NamedTuple, Protocol

import numpy as np

from topicboost.model.stored import Stored
from topicboost.text.tokens import Tokens


class Inputs(NamedTuple):
    """Documents in the forms that scorers read."""

    tokens: Tokens
    vectors: np.ndarray  # (documents, dimensions) from the model's encoder; no columns without one


class Attribution(NamedTuple):
    """One scorer's part of one document's score, split among the document's words and pairs of words."""

    positions: np.ndarray  # of each term's first token
    sizes: np.ndarray  # 1 for a word, 2 for a pair
    weights: np.ndarray
    baseline: float = 0.0  # what belongs to no word
    by_topic: np.ndarray | None = None  # the same total by topic, if topics are the scorer's features


class Scorer(Protocol):
    """A function from documents to a score for each class."""

    def score(self, inputs: Inputs) -> tuple[np.ndarray, np.ndarray]:
        """The (documents, classes) scores, and whether the scorer knows anything of each document."""

    def attribute(self, text: str, spans: np.ndarray, tokens: Tokens, direction: np.ndarray) -> Attribution:
        """Split `scores @ direction` for one `text`, whose `tokens` start and end at `spans`."""

    def pack(self) -> Stored:
        """The scorer for a model file, under names that no other kind of scorer uses."""
