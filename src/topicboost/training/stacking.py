"""Weigh the members by their held-out errors. Then calibrate their vote."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array

from topicboost.model.labels import Calibration

_MOST_CELLS = 2_000_000
_EXPECTED_TOTAL = 2.0
_STOPPING = {"maxiter": 60, "ftol": 1e-6}


class Vote(NamedTuple):
    weights: np.ndarray  # one for each member, never negative
    offsets: np.ndarray  # one for each class

    def scores(self, members: Sequence[np.ndarray]) -> np.ndarray:
        return sum(
            (weight * scores for weight, scores in zip(self.weights, members, strict=True)), self.offsets
        )


def spread(scores: np.ndarray) -> float:
    """How far a member's scores for one document typically lie apart."""
    return max(float((scores - scores.mean(axis=1, keepdims=True)).std()), 1e-6) if len(scores) else 1.0


def fit_vote(
    members: Sequence[np.ndarray],
    spreads: Sequence[float],
    labels: csr_array,
    weights: np.ndarray,
    multilabel: bool = False,
    offsets: bool = True,
) -> Vote:
    """The vote of the members' (documents, classes) scores that best predicts `labels`.

    With few documents the fit leans on its priors: equal say for members of equal `spreads`, offsets that
    only reflect class weights, and less than certainty even where no mistake was seen.
    """
    n_members, n_classes = len(members), labels.shape[1]
    rows, targets, row_weights, size = _sample(labels, weights)
    scores = np.array(
        [member[rows] / np.float32(unit) for member, unit in zip(members, spreads, strict=True)]
    )
    # A rare label of many is held out with most of its examples, so its own offset is mostly noise.
    agree, shrink = 3, 30 if multilabel else 3
    leaning = np.log(
        (labels.T @ weights + 1) / (labels.T @ (weights > 0) + 1)
    )  # 0 unless classes are weighted

    def loss(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        says, shifts = parameters[:n_members], parameters[n_members:]
        logits = np.einsum("m,mic->ic", says.astype(np.float32), scores) + shifts.astype(np.float32)
        losses, errors = (_logistic if multilabel else _softmax)(logits, targets)
        errors *= row_weights
        apart, excess, shifted = says - says.mean(), says.sum() - _EXPECTED_TOTAL, shifts - leaning
        shifted -= shifted.mean()
        penalty = agree * apart @ apart + 0.1 * excess**2 + shrink * shifted @ shifted
        gradient = np.concatenate(
            [
                np.einsum("ic,mic->mi", errors, scores).sum(axis=1, dtype=np.float64)
                + agree * apart
                + 0.1 * excess,
                errors.sum(axis=0, dtype=np.float64) + shrink * shifted,
            ]
        )
        return ((losses * row_weights).sum(dtype=np.float64) + penalty / 2) / size, gradient / size

    start = np.concatenate([np.full(n_members, _EXPECTED_TOTAL / n_members), np.zeros(n_classes)])
    least = [0.1] + [0.0] * (n_members - 1)  # The first member always has a say.
    limits = [(low, None) for low in least] + [(None, None) if offsets else (0, 0)] * n_classes
    best = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=limits, options=_STOPPING).x
    return Vote((best[:n_members] / spreads).astype(np.float32), best[n_members:].astype(np.float32))


def fit_calibration(
    scores: np.ndarray, labels: csr_array, weights: np.ndarray, multilabel: bool
) -> Calibration:
    """The calibration under which held-out `scores` best predict `labels`."""
    rows, targets, row_weights, size = _sample(labels, weights)
    scores, expected = scores[rows].astype(np.float32), np.log([1.0, 0.05])

    def loss(logs: np.ndarray) -> tuple[float, np.ndarray]:
        slope, bend = np.exp(logs).tolist()
        logits = Calibration(slope, bend).log_odds(scores, multilabel)
        by_bend = np.copysign(np.expm1(np.abs(logits) * (-bend / slope)) * (slope / bend), logits) - logits
        losses, errors = (_logistic if multilabel else _log_and_brier)(logits.copy(), targets)
        errors *= row_weights
        gradient = [(errors * change).sum(dtype=np.float64) for change in (logits, by_bend)]
        apart = logs - expected
        return ((losses * row_weights).sum(dtype=np.float64) + apart @ apart / 2) / size, (
            gradient + apart
        ) / size

    best = minimize(
        loss, expected, jac=True, method="L-BFGS-B", bounds=[(-3, 3), (-7, 1)], options=_STOPPING
    ).x
    return Calibration(*np.exp(best).tolist())


def _sample(labels: csr_array, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, float]:
    """Enough of the rows, their softened labels, their weights as a column, and their total weight."""
    rows = np.flatnonzero(weights)
    rows = rows[:: len(rows) * labels.shape[1] // _MOST_CELLS + 1]
    doubt = 1 / (len(rows) + 2)
    targets = (labels[rows].toarray() * (1 - doubt) + doubt / labels.shape[1]).astype(np.float32)
    return rows, targets, weights[rows, None], max(float(weights[rows].sum()), 1.0)


def _softmax(logits: np.ndarray, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each document's log loss, and its gradient in the logits."""
    logits -= logits.max(axis=1, keepdims=True)
    odds = np.exp(logits)
    totals = odds.sum(axis=1, keepdims=True)
    return np.log(totals) - np.einsum("ic,ic->i", logits, targets)[:, None], odds / totals - targets


def _log_and_brier(logits: np.ndarray, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Log loss, which heeds the least likely labels, plus squared error, which heeds the likeliest."""
    losses, errors = _softmax(logits, targets)
    probabilities = errors + targets
    pulls = errors - np.einsum("ic,ic->i", probabilities, errors)[:, None]
    return losses + 4 * np.einsum("ic,ic->i", errors, errors)[:, None], errors + 8 * probabilities * pulls


def _logistic(logits: np.ndarray, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Log loss, with each label a question of its own."""
    softplus = np.maximum(logits, 0) + np.log1p(np.exp(-np.abs(logits)))
    return (softplus - logits * targets).sum(axis=1, keepdims=True), np.exp(logits - softplus) - targets
