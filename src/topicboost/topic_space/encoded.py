"""Topics as an encoder sees them. Not by BLAS, whose sums depend on the other documents in the batch."""

from typing import NamedTuple

import numpy as np


class EncodedTopics(NamedTuple):
    """A linear classifier from a document's vector to its topic, and the topics' directions. All float32."""

    weights: np.ndarray  # (dimensions, topics)
    bias: np.ndarray  # (topics,)
    centres: np.ndarray  # (dimensions, topics), of unit length
    least_similarity: float  # A document whose cosine to every centre is lower fits no topic.

    def log_odds(self, vectors: np.ndarray) -> np.ndarray:
        """The (documents, topics) evidence of the vectors."""
        return np.einsum("dv,vk->dk", vectors, self.weights) + self.bias

    def are_far(self, vectors: np.ndarray) -> np.ndarray:
        """Whether each vector is unusually far from all the topics."""
        return np.einsum("dv,vk->dk", vectors, self.centres).max(axis=1) < self.least_similarity

    def take(self, topics: np.ndarray) -> "EncodedTopics":
        """The given topics, in that order."""
        weights, bias, centres = (
            array.take(topics, axis=-1) for array in (self.weights, self.bias, self.centres)
        )
        return EncodedTopics(weights, bias, centres, self.least_similarity)
