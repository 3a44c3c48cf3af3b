"""The scorer that is linear in a document's character n-grams."""

from dataclasses import dataclass

import numpy as np

from topicboost.model.character_features import CharacterFeatures
from topicboost.model.scorer import Attribution, Inputs
from topicboost.model.stored import Stored
from topicboost.model.weights import Weights
from topicboost.text.tokens import Tokens

_PREFIX = "character_"
_LARGEST_SQUARE = 1_000  # Four inverse document frequencies add up to far less.


@dataclass(frozen=True, eq=False)
class CharacterScorer:
    """A `Scorer` with a row of weights for each n-gram, which holds those of its prefixes too."""

    features: CharacterFeatures
    weights: Weights

    def score(self, inputs: Inputs) -> tuple[np.ndarray, np.ndarray]:
        """The scores. Any text has known letters, so they never make a document count as known."""
        scores = self.weights.scores(self.features.rows(inputs.tokens))
        return scores, np.zeros(len(scores), bool)

    def attribute(self, text: str, spans: np.ndarray, tokens: Tokens, direction: np.ndarray) -> Attribution:
        """Each n-gram's part, given to the word in which it starts."""
        rows = self.features.rows(tokens)
        effects = self.weights.rows(rows.indices) @ direction * rows.data
        return Attribution(rows.positions, np.ones_like(rows.positions), effects)

    def pack(self) -> Stored:
        """The n-grams and their weights."""
        arrays = {
            f"{_PREFIX}keys": self.features.keys,
            f"{_PREFIX}squares": self.features.squares.astype(np.float16),
        }
        return Stored(arrays | self.weights.pack(_PREFIX), {})

    @classmethod
    def unpack(cls, stored: Stored, n_classes: int) -> "CharacterScorer":
        """The inverse of `pack`."""
        keys = stored.array(f"{_PREFIX}keys", np.uint64, None)
        squares = stored.array(f"{_PREFIX}squares", np.float16, len(keys), least=1, most=_LARGEST_SQUARE)
        features = CharacterFeatures(keys, squares.astype(np.float32))
        _ = features.table  # which refuses a key that appears twice
        return cls(features, Weights.unpack(stored, len(keys), n_classes, _PREFIX))
