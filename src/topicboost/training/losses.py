"""The losses by which held-out scores are stacked and calibrated."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from topicboost.model.labels import NOISY_SLOPE, softmax

_MOST_CELLS = 500_000  # rows × classes. More would not move the few parameters that are fitted.
_USUAL_BEND = np.float32(0.1)  # about what calibration finds; see `Calibration`
_STACKING_BRIER_SHARE = 0.8
_LEAST_LOGIT = -50  # so that no probability underflows
STOPPING = {"maxiter": 40, "ftol": 1e-5}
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


def softmax_and_brier_loss(
    logits: np.ndarray, targets: np.ndarray, brier_share: float, noise: float | None = None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each document's loss, and its gradients in the `logits` (at most 0) and in `Calibration.noise`.

    It mixes log loss, which heeds the least likely labels, with squared error, which heeds the likeliest.
    It is scaled to curve about as much as log loss alone, so that priors weigh the same against both.
    """
    if logits.shape[1] == 2:  # There are no unlikely labels, and log loss keeps a rare one's total true.
        brier_share = 0
    log_weight, brier_weight = (share / (1 - brier_share / 2) for share in (1 - brier_share, brier_share))
    logits = logits.clip(min=_LEAST_LOGIT)
    clear = softmax(logits)
    noisy = clear if noise is None else softmax(NOISY_SLOPE * logits)
    probabilities = clear if noise is None else (1 - noise) * clear + noise * noisy
    errors = probabilities - targets
    losses = brier_weight * _row_products(errors, errors)
    losses -= log_weight * _row_products(targets, np.log(probabilities))
    by_probability = 2 * brier_weight * errors - log_weight * targets / probabilities
    clear_mean, noisy_mean = _row_products(clear, by_probability), _row_products(noisy, by_probability)
    by_logit = clear * (by_probability - clear_mean)
    if noise:
        by_logit = (1 - noise) * by_logit + noise * NOISY_SLOPE * noisy * (by_probability - noisy_mean)
    return losses, by_logit, noisy_mean - clear_mean


def margin_loss(scores: np.ndarray, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The loss of scores that a usual calibration turns into probabilities.

    Under a plain softmax, the few rows that an SVM gets badly wrong would decide the fit, and cost accuracy.
    """
    documents, best = np.arange(len(scores)), scores.argmax(axis=1)
    stretch = 1 + _USUAL_BEND * (scores[documents, best][:, None] - scores)
    losses, errors, _ = softmax_and_brier_loss(np.log(stretch) / -_USUAL_BEND, targets, _STACKING_BRIER_SHARE)
    errors /= stretch
    errors[documents, best] -= np.einsum("ic->i", errors)  # Every lead is measured from the best score.
    return losses, errors


def logistic_loss(logits: np.ndarray, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Log loss, with each label a question of its own."""
    softplus = np.maximum(logits, 0) + np.log1p(np.exp(-np.abs(logits)))
    return (softplus - logits * targets).sum(axis=1, keepdims=True), np.exp(logits - softplus) - targets


def _row_products(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.einsum("ic,ic->i", first, second)[:, None]
