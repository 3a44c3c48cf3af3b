"""What an encoder's vectors add to the consensus: one more view, and evidence for each topic."""

import numpy as np

from topicboost.topics.clustering import cluster_sums, unit_rows
from topicboost.topics.views import centred

_SHARPNESS = 20


def encoder_view(vectors: np.ndarray) -> np.ndarray:
    """The documents as the encoder sees them."""
    return centred(vectors)


def encoder_weights(vectors: np.ndarray, topics: np.ndarray) -> np.ndarray:
    """The float32 (dimensions, topics) weights that turn a vector into log odds."""
    return np.ascontiguousarray(_SHARPNESS * unit_rows(cluster_sums(vectors, topics)).T)
