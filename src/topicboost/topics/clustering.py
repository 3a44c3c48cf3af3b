"""Cluster points on the unit sphere, in a way that depends little on the seed.

k-means from a random start ends in one of many local optima. So it is only used to cut the points into small
clusters, which Ward's method then merges, and to tidy the borders afterwards.
"""

from functools import partial

import numpy as np
from scipy.sparse import csr_array

from topicboost.parallel.threads import thread_map

_SMALL_PER_CLUSTER, _FEWEST_SMALL = 3, 100  # Enough that a small cluster seldom straddles two large ones.
_CUTTING_STEPS, _TIDYING_STEPS = 4, 8  # The small clusters need not be good ones.
_MANY_CENTRES, _FEW_STEPS = 120, 2  # With so many centres, a step is slow and the third gains little.
_BLOCK_POINTS = 1_500  # for one thread at a time
_SETTLED = 0.005  # k-means stops once fewer than this share of the points move.


def unit_rows(points: np.ndarray) -> np.ndarray:
    """The rows scaled to length one, as float32. A row of zeros stays so."""
    points = np.asarray(points, np.float32)
    lengths = np.sqrt(np.einsum("ij,ij->i", points, points))
    return points / lengths.clip(min=1e-9)[:, None]


def membership(clusters: np.ndarray, n_clusters: int) -> csr_array:
    """The (points, clusters) matrix with a 1 at each point's cluster."""
    ones = np.ones(len(clusters), np.float32)
    return csr_array((ones, clusters, np.arange(len(clusters) + 1)), shape=(len(clusters), n_clusters))


def cluster_sums(points: np.ndarray, clusters: np.ndarray) -> np.ndarray:
    """The sum of each cluster's points."""
    return membership(clusters, clusters.max() + 1).T @ points


def cluster(points: np.ndarray, n_clusters: int, random: np.random.Generator) -> np.ndarray:
    """Each point's cluster, from 0. There are fewer than `n_clusters` if too few points differ."""
    small = small_clusters(points, n_clusters, random)
    merges = ward(cluster_sums(points, small), np.bincount(small))
    clusters = cut(merges, n_clusters)[small]
    return k_means(points, cluster_sums(points, clusters), _TIDYING_STEPS)


def small_clusters(points: np.ndarray, n_clusters: int, random: np.random.Generator) -> np.ndarray:
    """Each point's cluster, among several times `n_clusters`."""
    count = max(_SMALL_PER_CLUSTER * n_clusters, _FEWEST_SMALL)
    # Copies of one point would make copies of one centre. A random projection tells them apart cheaply.
    direction = random.standard_normal(points.shape[1], np.float32)
    distinct = np.unique(np.einsum("ij,j->i", points, direction), return_index=True)[1]
    return k_means(points, points[random.permutation(distinct)[:count]], _CUTTING_STEPS)


def k_means(points: np.ndarray, centres: np.ndarray, steps: int) -> np.ndarray:
    """Each point's cluster after at most `steps` of spherical k-means. Empty clusters are dropped."""
    clusters = np.full(len(points), -1)
    blocks = np.array_split(points, len(points) // _BLOCK_POINTS + 1)
    for _ in range(steps if len(centres) < _MANY_CENTRES else min(steps, _FEW_STEPS)):
        nearest = np.concatenate(thread_map(partial(_nearest, unit_rows(centres)), blocks))
        before, clusters = clusters, np.unique(nearest, return_inverse=True)[1]
        if (clusters != before).mean() < _SETTLED:
            break
        centres = cluster_sums(points, clusters)
    return clusters


def _nearest(centres: np.ndarray, points: np.ndarray) -> np.ndarray:
    return (points @ centres.T).argmax(axis=1)


def ward(sums: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Ward's merges of clusters with these sums and sizes, cheapest first, as pairs of members.

    SciPy's `linkage` takes no sizes. This is the same nearest-neighbour chain algorithm.
    """
    sizes = sizes.astype(np.float64)
    means = sums / sizes[:, None]
    products = means @ means.T
    distances = np.add.outer(products.diagonal(), products.diagonal()) - (products + products.T)
    costs = distances * np.outer(sizes, sizes) / np.add.outer(sizes, sizes)
    np.fill_diagonal(costs, np.inf)
    merges: list[tuple[int, int]] = []
    paid, chain = [], [0]
    while len(merges) < len(sizes) - 1:
        last = chain[-1]
        nearest = int(costs[last].argmin())
        if len(chain) < 2 or costs[last, nearest] < costs[last, chain[-2]]:
            chain.append(nearest)
            continue
        gone, kept = chain.pop(), chain.pop()
        cost = costs[gone, kept]
        joined = (sizes + sizes[gone]) * costs[gone] + (sizes + sizes[kept]) * costs[kept] - sizes * cost
        sizes[kept] += sizes[gone]
        costs[kept] = costs[:, kept] = joined / (sizes + sizes[kept])
        costs[gone] = costs[:, gone] = np.inf
        merges.append((kept, gone))
        paid.append(cost)
        chain = chain or [kept]
    return np.array(merges, np.intp).reshape(-1, 2)[np.argsort(paid, kind="stable")]


def cut(merges: np.ndarray, n_clusters: int) -> np.ndarray:
    """Each leaf's cluster, from 0, once enough `merges` are made that at most `n_clusters` remain."""
    clusters = np.arange(len(merges) + 1)
    for kept, gone in merges[: max(0, len(clusters) - n_clusters)]:
        clusters[clusters == clusters[gone]] = clusters[kept]
    return np.unique(clusters, return_inverse=True)[1]
