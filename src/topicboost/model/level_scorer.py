"""LDABoost's scorer, which is linear in a document's counts of topics or words."""

from dataclasses import dataclass

import numpy as np

from topicboost.model.level_features import LevelFeatures
from topicboost.model.scorer import Attribution, Inputs
from topicboost.model.stored import Stored
from topicboost.model.weights import Weights
from topicboost.text.levels import SLOTS
from topicboost.text.tokens import Tokens
from topicboost.topic_space.fitted import FittedTopics, WordCounter


@dataclass(frozen=True, eq=False)
class LevelScorer:
    """A `Scorer` with a row of weights for each topic or word, and a last row for the class prior."""

    features: LevelFeatures
    weights: Weights

    def score(self, inputs: Inputs) -> tuple[np.ndarray, np.ndarray]:
        """The scores, and whether each document has a word that is counted."""
        rows, known = self.features.rows(inputs.tokens)
        return self.weights.scores(rows), known

    def attribute(self, text: str, spans: np.ndarray, tokens: Tokens, direction: np.ndarray) -> Attribution:
        """Each word's part. A topic hands its part to its words, by how much of it each one makes up."""
        rows, _ = self.features.rows(tokens)
        effects = self.weights.rows(rows.indices) @ direction * rows.data
        by_feature, prior = effects[:-1], effects[-1]
        words = self.features.word_counts(tokens)
        sizes = np.ones_like(words.positions)
        if self.features.space is None:
            return Attribution(words.positions, sizes, by_feature, prior)
        held = self.features.space.responsibilities(words.indices, rows.data[:-1]) * words.data[:, None]
        by_word = (held / held.sum(axis=0)) @ by_feature
        return Attribution(words.positions, sizes, by_word, prior, by_feature)

    def pack(self) -> Stored:
        """The levels' weights and the features' weights. The model stores the topics."""
        arrays = {"slot_weights": self.features.slot_weights, "topic_keys": self.features.counter.keys}
        return Stored(arrays | self.weights.pack(), {})

    @classmethod
    def unpack(cls, stored: Stored, n_classes: int, topics: FittedTopics | None) -> "LevelScorer":
        """The inverse of `pack`."""
        slot_weights = stored.array("slot_weights", np.float32, SLOTS, least=1e-6, most=1e6)
        counter = WordCounter(stored.array("topic_keys", np.uint64, None))
        _ = counter.table  # which refuses a key that appears twice
        features = LevelFeatures(counter, topics.space if topics else None, slot_weights)
        return cls(features, Weights.unpack(stored, features.width + 1, n_classes))
