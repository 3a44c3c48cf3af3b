"""The truncated singular value decomposition behind LSA and SVD-LDA, and the choice of its rank."""

import threading

import numpy as np
from scipy.sparse import csr_array
from sklearn.utils.extmath import randomized_svd
from threadpoolctl import threadpool_limits

from topicboost import progress
from topicboost.topics import held_out

# The limit on BLAS threads holds for the whole process, so one fit must not lift it under another.
_blas = threading.Lock()


def singular_vectors(counts: csr_array, rank: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """The leading singular values and (rank, words) right vectors; fewer if the matrix is smaller."""
    rank = min(rank, *counts.shape)
    # BLAS adds in a different order on more threads, and the result must not depend on their number.
    with progress.step(f"Finding {rank} singular vectors"), _blas, threadpool_limits(1, "blas"):
        _, values, vectors = randomized_svd(
            counts.astype(np.float32, copy=False), rank, n_iter=5, flip_sign=False, random_state=seed
        )
    peaks = np.take_along_axis(vectors, np.abs(vectors).argmax(axis=1)[:, None], axis=1)
    return values, vectors * np.sign(peaks)


def choose_rank(counts: csr_array, most: int, seed: int) -> int:
    """The least rank at which half of a held-out document, once projected, is about nearest its other half.

    The halves share their signal and not their noise. A vector on which they have coordinates a and b takes
    2ab - a^2 off the squared distance, which is a gain only while it holds more signal than noise.
    """
    training, shown, hidden = held_out.split(counts, seed)
    _, vectors = singular_vectors(training, most, seed)
    a, b = shown @ vectors.T, hidden @ vectors.T
    sizes = (shown + hidden).power(2).sum(axis=1)  # Or the few longest documents would decide.
    gains = ((2 * a * b - a * a) / np.maximum(sizes, 1)[:, None]).sum(axis=0)
    return 1 + held_out.smallest_good(np.cumsum(gains))
