"""Choose the number of topics: the first at which the documents fall into clearly separate clusters."""

import numpy as np
from scipy.sparse import csr_array

from topicboost.topics.clustering import cluster_sums, cut, membership, small_clusters, ward
from topicboost.topics.views import views_of

_CANDIDATES = (2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 20, 25, 32, 40, 50, 64, 80, 100, 128, 160)
_DOCUMENTS_PER_TOPIC = 8  # With fewer, any cluster looks separate.
_RUN_SIZES, _RANK, _SWEEPS = (8, 24, 72), 64, 60  # Coarse to fine, so that no number is favoured.
# The silhouette rises again as clusters shrink to near-copies, so the search ends at its first clear fall.
_FALLEN, _NEARLY_BEST = 0.9, 0.97


def choose_size(counts: csr_array, encoded: np.ndarray | None, random: np.random.Generator) -> int:
    """The fewest topics whose silhouette is nearly that of its first peak."""
    most = max(2, counts.shape[0] // _DOCUMENTS_PER_TOPIC)
    candidates = [size for size in _CANDIDATES if size <= most]
    sizes = [min(size, most) for size in _RUN_SIZES]
    points = views_of(counts, encoded, sizes, _SWEEPS, min(_RANK, most), random).joined()
    small = small_clusters(points, candidates[-1], random)
    sums = cluster_sums(points, small)
    merges = ward(sums, np.bincount(small))
    similarities = sums @ points.T  # of each point to all those of each small cluster
    scores: list[float] = []
    for size in candidates:
        merged = cut(merges, size)
        scores.append(_silhouette(membership(merged, size).T @ similarities, merged[small]))
        if scores[-1] < _FALLEN * max(scores):
            break
    return candidates[int(np.argmax(np.array(scores) >= _NEARLY_BEST * max(scores)))]


def _silhouette(similarities: np.ndarray, clusters: np.ndarray) -> float:
    """The mean silhouette in cosine distance, from the (clusters, points) sums of similarities."""
    sizes = np.bincount(clusters, minlength=len(similarities))
    distances = 1 - similarities / sizes.clip(min=1)[:, None].astype(np.float32)
    own = clusters, np.arange(len(clusters))
    within = distances[own]
    distances[own] = np.inf
    between = distances.min(axis=0)
    return float(np.mean((between - within) / np.maximum(between, within).clip(min=1e-6)))
