"""The members that see a document as a pretrained encoder's vector."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from topicboost.ensemble.folds import Fold, Member
from topicboost.parallel.threads import thread_map

# The covariance is shrunk towards a sphere as if this many spherical documents were added for each dimension.
_SHRINKAGE = 1.0


def centred_matrix(vectors: np.ndarray) -> csr_array:
    """The vectors less their mean, in the form that the SVM takes. What they all share slows it down."""
    n_documents, width = vectors.shape
    indices = np.tile(np.arange(width, dtype=np.int32), n_documents)
    indptr = np.arange(n_documents + 1, dtype=np.int32) * width
    return csr_array(((vectors - vectors.mean(axis=0)).ravel(), indices, indptr), vectors.shape)


def uncentred(member: Member, vectors: np.ndarray) -> Member:
    """A member of `centred_matrix(vectors)` as one of the vectors themselves."""
    return member._replace(bias=member.bias - vectors.mean(axis=0) @ member.weights)


def discriminant_member(vectors: np.ndarray, folds: Sequence[Fold]) -> Member:
    """Linear discriminant analysis, which needs fewer examples of a class than the SVM does."""
    fits = thread_map(lambda fold: _discriminant(vectors, fold), folds)
    scores = [
        vectors[fold.scored] @ weights + bias for fold, (weights, bias) in zip(folds, fits, strict=True)
    ]
    return Member(scores, *fits[-1])


def _discriminant(vectors: np.ndarray, fold: Fold) -> tuple[np.ndarray, np.ndarray]:
    """The weights and bias that project a vector on each class's mean, once the classes are made round.

    Each projection is of unit length. A distance would be unfair to a class with one example, or only a
    name, whose mean lies further from everything than the others do.
    """
    rows = np.flatnonzero(fold.weights)
    labels, weights, width = fold.labels[rows], fold.weights[rows], vectors.shape[1]
    total = max(weights.sum(), 1e-9)
    centre = weights @ vectors[rows] / total
    centred = vectors[rows] - centre
    means = labels.T @ (centred * weights[:, None]) / (labels.T @ weights).clip(min=1e-9)[:, None]
    residuals = centred - labels @ means / labels.sum(axis=1).clip(min=1)[:, None].astype(np.float32)
    scatter = (residuals * weights[:, None]).T @ residuals
    variance = max(np.einsum("i,id,id->", weights, centred, centred) / total, 1e-6)
    scatter[np.diag_indices(width)] += _SHRINKAGE * variance
    directions = np.linalg.solve(scatter / (total + _SHRINKAGE * width), means.T)
    lengths = np.sqrt(np.einsum("dc,cd->c", directions, means).clip(min=1e-9))
    directions = (directions / lengths).astype(np.float32)
    return directions, (-centre @ directions).astype(np.float32)
