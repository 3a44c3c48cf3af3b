"""Tell topics apart by an encoder's vectors, with linear discriminant analysis."""

import numpy as np

from topicboost.topic_space.encoded import EncodedTopics
from topicboost.topics.clustering import cluster_sums, unit_rows

_SHRINKAGE = 0.5  # Of the covariance towards a sphere; there are often fewer documents than dimensions.
_TRUST = 0.2  # The dimensions are not independent evidence, and at full weight they would drown the words.
_LEAST_VARIANCE = 0.01  # Summed over the dimensions. Topics that are all copies of one text have none.
_FENCE = 1.5  # Tukey's: an outlier lies this many interquartile ranges under the lower quartile.
_LEAST_SPREAD = 0.1  # Stands in for that range where most documents are near-copies.


def fit_discriminant(vectors: np.ndarray, topics: np.ndarray) -> EncodedTopics:
    """The classifier from the unit `vectors` to their `topics`."""
    sums = cluster_sums(vectors, topics)
    means = sums / np.bincount(topics).clip(min=1)[:, None].astype(np.float32)
    residuals = vectors - means[topics]
    covariance = (residuals.T @ residuals).astype(np.float64) / len(vectors)
    sphere = np.eye(len(covariance)) * max(covariance.trace(), _LEAST_VARIANCE) / len(covariance)
    offsets = (means - vectors.mean(axis=0)).T
    weights = _TRUST * np.linalg.solve((1 - _SHRINKAGE) * covariance + _SHRINKAGE * sphere, offsets)
    bias = -(weights * (means.T - offsets / 2)).sum(axis=0)
    centres = unit_rows(sums)
    lower, upper = np.percentile(np.einsum("dv,dv->d", vectors, centres[topics]), [25, 75])
    return EncodedTopics(
        weights.astype(np.float32),
        bias.astype(np.float32),
        np.ascontiguousarray(centres.T),
        float(lower - _FENCE * max(upper - lower, _LEAST_SPREAD)),
    )
