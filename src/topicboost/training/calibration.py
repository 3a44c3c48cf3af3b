"""Fit the curve that turns scores into probabilities."""

from functools import partial

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array

from topicboost.model.labels import Calibration
from topicboost.training.losses import STOPPING, Targets, logistic_loss, softmax_and_brier_loss

# The logs of slope and bend: where the fit stays when there is little to go by, and how far it may go.
_EXPECTED = np.log([1.0, 0.05])
_BOUNDS = [(-3, 3), (-7, 1)]
_BRIER_SHARE = 0.95  # Users read the probability of the likeliest label, which squared error heeds most.
# With no labels to check by, a model claims this much of the way from chance to certainty. Names alone, with
# no encoder, got about that far on the hardest corpus tried.
_UNCHECKED_CONFIDENCE = 0.4
_BISECTIONS = 12


def cautious_calibration(scores: np.ndarray) -> Calibration:
    """A calibration that claims little, for `scores` that no label can check."""
    chance = 1 / scores.shape[1]
    usual = Calibration(*np.exp(_EXPECTED).tolist())
    factor = damping(scores, usual, chance + _UNCHECKED_CONFIDENCE * (1 - chance))
    return Calibration(usual.slope * factor, usual.bend * factor)


def damping(scores: np.ndarray, calibration: Calibration, confidence: float) -> float:
    """The factor, at most 1, by which `scores` must shrink for their mean confidence to be `confidence`."""
    low, high = 0.0, 1.0
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        too_sure = calibration.probabilities(middle * scores, False).max(axis=1).mean() > confidence
        low, high = (low, middle) if too_sure else (middle, high)
    return high


def fit_calibration(
    scores: np.ndarray, labels: csr_array, weights: np.ndarray, multilabel: bool
) -> Calibration:
    """The calibration under which held-out `scores` best predict `labels`."""
    targets = Targets.of(labels, weights)
    scores = scores[targets.rows].astype(np.float32)
    loss_of = logistic_loss if multilabel else partial(softmax_and_brier_loss, brier_share=_BRIER_SHARE)

    def loss(logs: np.ndarray) -> tuple[float, np.ndarray]:
        slope, bend = np.exp(logs).tolist()
        logits = Calibration(slope, bend).log_odds(scores, multilabel)
        losses, errors = loss_of(logits.copy(), targets.labels)
        errors *= targets.weights
        # The logits' derivative in log slope is the logits themselves.
        saturation = np.expm1(np.abs(logits) * (-bend / slope)) * (slope / bend)
        by_log_bend = np.copysign(saturation, logits) - logits
        gradient = [(errors * derivative).sum(dtype=np.float64) for derivative in (logits, by_log_bend)]
        deviation = logs - _EXPECTED
        total = (losses * targets.weights).sum(dtype=np.float64) + deviation @ deviation / 2
        return total / targets.total, (gradient + deviation) / targets.total

    best = minimize(loss, _EXPECTED, jac=True, method="L-BFGS-B", bounds=_BOUNDS, options=STOPPING).x
    return Calibration(*np.exp(best).tolist())
