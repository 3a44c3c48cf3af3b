"""Choose the number of topics: the first at which the documents fall into clearly separate clusters."""

from functools import cache

import numpy as np
from scipy.sparse import csr_array

from topicboost.topics.clustering import cluster_sums, cut, k_means, small_clusters, ward
from topicboost.topics.views import views_of

_CANDIDATES = (3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 20, 25, 32, 40, 50, 64, 80, 100, 128, 160)
_DOCUMENTS_PER_TOPIC = 6  # With fewer, any cluster looks separate.
_RUN_SIZES, _RANK, _SWEEPS = (8, 24, 72), 64, 60  # Coarse to fine, so that no number is favoured.
_TIDYING_STEPS = 4  # Without k-means after each cut, the silhouettes are too noisy to compare.
# The silhouette rises again as clusters shrink to near-copies. So a number need only nearly match its rivals
# up to three times its size, and up to 16.
_NEARLY_BEST, _REACH, _LEAST_REACH = 0.97, 3, 16


def choose_size(counts: csr_array, encoded: np.ndarray | None, random: np.random.Generator) -> int:
    """The number of topics at the first peak of the silhouette, or half the root of the documents' number."""
    most = max(2, counts.shape[0] // _DOCUMENTS_PER_TOPIC)
    candidates = [size for size in _CANDIDATES if size <= most]
    sizes = [min(size, most) for size in _RUN_SIZES]
    points = views_of(counts, encoded, sizes, _SWEEPS, min(_RANK, most), random).joined()
    has_words = np.diff(counts.indptr) > 0  # The others all lie at one point, and make a perfect cluster.
    points = points[has_words] if has_words.any() else points
    small = small_clusters(points, max(candidates, default=2), random)
    merges = ward(cluster_sums(points, small), np.bincount(small))

    @cache
    def score(size: int) -> float:
        centres = cluster_sums(points, cut(merges, size)[small])
        return _silhouette(points, k_means(points, centres, _TIDYING_STEPS))

    for size in candidates[:-1]:
        rivals = (rival for rival in candidates if size < rival <= max(_REACH * size, _LEAST_REACH))
        if all(score(size) >= _NEARLY_BEST * score(rival) for rival in rivals):
            return size
    return max(2, round(counts.shape[0] ** 0.5 / 2))


def _silhouette(points: np.ndarray, clusters: np.ndarray) -> float:
    """The mean silhouette in cosine distance, or 0 for a single cluster."""
    if not clusters.any():
        return 0.0
    means = cluster_sums(points, clusters) / np.bincount(clusters)[:, None].astype(np.float32)
    distances = 1 - points @ means.T
    own = np.arange(len(clusters)), clusters
    within = distances[own]
    distances[own] = np.inf
    between = distances.min(axis=1)
    return float(np.mean((between - within) / np.maximum(between, within).clip(min=1e-6)))
