"""Fit the curve that turns scores into probabilities."""

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array

from topicboost.model.labels import Calibration
from topicboost.training.losses import STOPPING, Targets, logistic_loss, softmax_and_brier_loss

# The parameters are the logs of slope and bend, and the noise in units of `_NOISE_UNIT`. Each has a standard
# normal prior around its expected value, where it stays when there is little to go by.
_NOISE_UNIT = 0.15
_EXPECTED = np.array([0.0, np.log(0.05), 0.0])
_SLOPE_BOUNDS, _BEND_BOUNDS, _NOISE_BOUNDS = (-3, 3), (-7, 1), (0, 3)
_BRIER_SHARE = 0.95  # Users read the probability of the likeliest label, which squared error heeds most.
# With no labels to check by, a model claims this much of the way from chance to certainty. Names alone, with
# no encoder, got about that far on the hardest corpus tried.
_UNCHECKED_CONFIDENCE = 0.4
_BISECTIONS = 12


def fit_calibration(
    scores: np.ndarray, labels: csr_array, weights: np.ndarray, multilabel: bool
) -> Calibration:
    """The calibration under which held-out `scores` best predict `labels`."""
    targets = Targets.of(labels, weights)
    scores = scores[targets.rows].astype(np.float32)

    def objective(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        slope, bend, noise = calibration = _calibration(parameters)
        logits = calibration.log_odds(scores, multilabel)
        if multilabel:
            (losses, errors), by_noise = logistic_loss(logits, targets.labels), np.zeros(1)
        else:
            losses, errors, by_noise = softmax_and_brier_loss(logits, targets.labels, _BRIER_SHARE, noise)
        # The logits' derivative in log slope is the logits themselves.
        saturation = np.expm1(np.abs(logits) * (-bend / slope)) * (slope / bend)
        by_log_bend = np.copysign(saturation, logits) - logits
        by_row = errors * logits, errors * by_log_bend, by_noise * _NOISE_UNIT
        gradient = np.array([(part * targets.weights).sum(dtype=np.float64) for part in by_row])
        deviation = parameters - _EXPECTED
        total = (losses * targets.weights).sum(dtype=np.float64) + deviation @ deviation / 2
        return total / targets.total, (gradient + deviation) / targets.total

    # Between two labels, the bend already does what noise would.
    bounds = [_SLOPE_BOUNDS, _BEND_BOUNDS, (0, 0) if multilabel or labels.shape[1] == 2 else _NOISE_BOUNDS]
    return _calibration(
        minimize(objective, _EXPECTED, jac=True, method="L-BFGS-B", bounds=bounds, options=STOPPING).x
    )


def cautious_calibration(scores: np.ndarray) -> Calibration:
    """A calibration that claims little, for `scores` that no label can check."""
    chance = 1 / scores.shape[1]
    usual = _calibration(_EXPECTED)
    return usual.scaled(damping(scores, usual, chance + _UNCHECKED_CONFIDENCE * (1 - chance)))


def damping(scores: np.ndarray, calibration: Calibration, confidence: float) -> float:
    """The factor, at most 1, by which `scores` must shrink for their mean confidence to be `confidence`."""
    low, high = 0.0, 1.0
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        too_sure = calibration.probabilities(middle * scores, False).max(axis=1).mean() > confidence
        low, high = (low, middle) if too_sure else (middle, high)
    return high


def _calibration(parameters: np.ndarray) -> Calibration:
    log_slope, log_bend, noise = parameters.tolist()
    return Calibration(float(np.exp(log_slope)), float(np.exp(log_bend)), noise * _NOISE_UNIT)
