"""The losses by which held-out scores are stacked and calibrated."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

_MOST_CELLS = 1_000_000  # rows × classes. More would not move the few parameters that are fitted.
_BRIER_WEIGHT = 4  # At this weight, the squared error counts about as much as the log loss.
STOPPING = {"maxiter": 60, "ftol": 1e-6}
"""Options for SciPy's L-BFGS-B."""


class Targets(NamedTuple):
    """The rows that a loss is taken on."""

    rows: np.ndarray
    labels: np.ndarray  # (rows, classes), softened, so that no mistake seen is not taken for certainty
    weights: np.ndarray  # (rows, 1)
    total: float  # of the weights

    @classmethod
    def of(cls, labels: csr_array, weights: np.ndarray) -> "Targets":
        """Enough of the rows whose weight is not 0."""
        n_classes = labels.shape[1]
        rows = np.flatnonzero(weights)
        rows = rows[:: len(rows) * n_classes // _MOST_CELLS + 1]
        total = float(weights[rows].sum())
        doubt = 1 / (total + 2)
        softened = labels[rows].toarray() * (1 - doubt) + doubt / n_classes
        return cls(rows, softened.astype(np.float32), weights[rows, None], max(total, 1.0))


def softmax_loss(logits: np.ndarray, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each document's log loss, and its gradient in the logits, which are overwritten."""
    logits -= logits.max(axis=1, keepdims=True)
    odds = np.exp(logits)
    totals = odds.sum(axis=1, keepdims=True)
    return np.log(totals) - _row_products(logits, targets), odds / totals - targets


def softmax_and_brier_loss(logits: np.ndarray, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Log loss, which heeds the least likely labels, plus squared error, which heeds the likeliest."""
    losses, errors = softmax_loss(logits, targets)
    probabilities = errors + targets
    brier_gradient = 2 * probabilities * (errors - _row_products(probabilities, errors))
    return losses + _BRIER_WEIGHT * _row_products(errors, errors), errors + _BRIER_WEIGHT * brier_gradient


def logistic_loss(logits: np.ndarray, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Log loss, with each label a question of its own."""
    softplus = np.maximum(logits, 0) + np.log1p(np.exp(-np.abs(logits)))
    return (softplus - logits * targets).sum(axis=1, keepdims=True), np.exp(logits - softplus) - targets


def _row_products(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.einsum("ic,ic->i", first, second)[:, None]
