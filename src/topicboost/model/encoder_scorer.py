"""The scorer that is linear in a pretrained encoder's unit vector."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from topicboost.model.dense import DenseWeights
from topicboost.model.scorer import Attribution, Inputs
from topicboost.model.stored import LARGEST, Stored
from topicboost.pretrained.encoder import Encoder
from topicboost.text.tokens import Tokens


@dataclass(frozen=True, eq=False)
class EncoderScorer:
    """A `Scorer` with a row of weights for each dimension of the encoder's vectors."""

    encoder: Encoder
    weights: np.ndarray  # (dimensions, classes) float32

    def score(self, inputs: Inputs) -> tuple[np.ndarray, np.ndarray]:
        """The scores, and whether each document has a word: an encoder reads words that training lacked."""
        tokens = inputs.tokens
        words_before = np.append(0, np.cumsum(~tokens.words.is_punctuation()[tokens.ids]))
        return self._dense.product(inputs.vectors), np.diff(words_before[tokens.bounds]) > 0

    def attribute(self, text: str, spans: np.ndarray, tokens: Tokens, direction: np.ndarray) -> Attribution:
        """Each word's share of the vector's score."""
        shares = self.encoder.shares(text, spans, self.weights @ direction)
        return Attribution(np.arange(len(shares)), np.ones(len(shares), np.int64), shares)

    def pack(self) -> Stored:
        """The weights. The model records the encoder."""
        return Stored({"encoder_weights": self.weights.astype(np.float32)}, {})

    @classmethod
    def unpack(cls, stored: Stored, n_classes: int, encoder: Encoder) -> "EncoderScorer":
        """The inverse of `pack`."""
        shape = encoder.dimensions, n_classes
        return cls(encoder, stored.array("encoder_weights", np.float32, *shape, least=-LARGEST))

    @cached_property
    def _dense(self) -> DenseWeights:
        return DenseWeights(self.weights)
