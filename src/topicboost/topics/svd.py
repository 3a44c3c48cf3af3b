"""The truncated singular value decomposition behind LSA and SVD-LDA."""

import numpy as np
from scipy.sparse import csr_array
from sklearn.utils.extmath import randomized_svd

from topicboost import progress
from topicboost.parallel.blas import single_threaded_blas


def singular_vectors(counts: csr_array, rank: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """The leading singular values and (rank, words) right vectors; fewer if the matrix is smaller."""
    rank = min(rank, *counts.shape)
    with progress.step(f"Finding {rank} singular vectors"), single_threaded_blas():
        _, values, vectors = randomized_svd(
            counts.astype(np.float32, copy=False), rank, n_iter=5, flip_sign=False, random_state=seed
        )
    peaks = np.take_along_axis(vectors, np.abs(vectors).argmax(axis=1)[:, None], axis=1)
    return values, vectors * np.sign(peaks)
