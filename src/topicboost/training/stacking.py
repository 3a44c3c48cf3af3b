"""Stacking: weigh the members of an ensemble by how well their held-out scores predict the labels."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array

from topicboost.training.losses import STOPPING, Targets, softmax_loss

# Member weights are in units of each member's spread. The strengths are precisions of Gaussian priors, which
# decide the fit when there are few documents.
_EXPECTED_TOTAL, _TOTAL_STRENGTH = 2.0, 0.1
_SHARE_STRENGTH = 3.0
_PRIOR_STRENGTH = 2.0
_LEAST_FIRST_WEIGHT = 0.1  # The first member is always used, so that a model is never constant.

Loss = Callable[[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]
"""From scores and labels to each document's loss, and its gradient in the scores."""


class Stack(NamedTuple):
    """A weighted sum of members' scores."""

    weights: np.ndarray  # one for each member, never negative
    offsets: np.ndarray  # one for each class

    def scores(self, members: Sequence[np.ndarray]) -> np.ndarray:
        """The (documents, classes) sum."""
        weighted = (weight * scores for weight, scores in zip(self.weights, members, strict=True))
        return sum(weighted, self.offsets)


class ClassPrior(NamedTuple):
    """What the class offsets are expected to follow."""

    log_counts: np.ndarray  # of the training documents. The fit finds how much of this the members lack.
    log_weights: np.ndarray  # of the user's weights for each class; 0 without any
    strength: float  # how firmly each class's offset is held to these


def spread(scores: np.ndarray) -> float:
    """How far a member's scores for one document typically lie apart."""
    return max(float((scores - scores.mean(axis=1, keepdims=True)).std()), 1e-6) if len(scores) else 1.0


def fit_stack(
    members: Sequence[np.ndarray],
    spreads: Sequence[float],
    labels: csr_array,
    weights: np.ndarray,
    *,
    loss: Loss = softmax_loss,
    prior: ClassPrior | None = None,
    shares: Sequence[float] | None = None,
) -> Stack:
    """The sum of the members' (documents, classes) scores that best predicts `labels`.

    With few documents, members of equal `spreads` are weighted about as `shares` has it, by default equally.
    Without a `prior` there are no offsets.
    """
    n_members, n_classes = len(members), labels.shape[1]
    targets = Targets.of(labels, weights)
    units = np.array(spreads, np.float32)
    scores = np.array([member[targets.rows] / unit for member, unit in zip(members, units, strict=True)])
    scores = scores.reshape(n_members, -1)
    expected_shares = np.array(shares or [1.0] * n_members)
    expected_shares /= expected_shares.sum()
    log_counts, log_weights, offset_strength = prior or (np.zeros(n_classes), np.zeros(n_classes), 0.0)
    log_counts = log_counts - log_counts.mean()

    def offsets_of(parameters: np.ndarray) -> np.ndarray:
        offsets = log_weights + parameters[n_members] * log_counts + parameters[n_members + 1 :]
        return offsets.astype(np.float32)

    def objective(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        member_weights, prior_weight = parameters[:n_members], parameters[n_members]
        summed = (member_weights.astype(np.float32) @ scores).reshape(-1, n_classes)
        losses, errors = loss(summed + offsets_of(parameters), targets.labels)
        errors *= targets.weights
        by_member = (scores @ errors.ravel()).astype(np.float64)
        by_class = errors.sum(axis=0, dtype=np.float64)

        excess = member_weights.sum() - _EXPECTED_TOTAL
        imbalance = member_weights - member_weights.sum() * expected_shares
        deviation = parameters[n_members + 1 :] - parameters[n_members + 1 :].mean()
        penalty = _TOTAL_STRENGTH * excess**2 + _SHARE_STRENGTH * imbalance @ imbalance
        penalty += _PRIOR_STRENGTH * prior_weight**2 + offset_strength * deviation @ deviation
        by_member += _TOTAL_STRENGTH * excess + _SHARE_STRENGTH * (imbalance - imbalance @ expected_shares)
        by_prior = by_class @ log_counts + _PRIOR_STRENGTH * prior_weight
        gradient = np.concatenate([by_member, [by_prior], by_class + offset_strength * deviation])
        total = (losses * targets.weights).sum(dtype=np.float64) + penalty / 2
        return total / targets.total, gradient / targets.total

    start = np.concatenate([_EXPECTED_TOTAL * expected_shares, np.zeros(1 + n_classes)])
    member_bounds = [(_LEAST_FIRST_WEIGHT, None), *[(0.0, None)] * (n_members - 1)]
    bounds = member_bounds + [(None, None) if prior else (0, 0)] * (1 + n_classes)
    best = minimize(objective, start, jac=True, method="L-BFGS-B", bounds=bounds, options=STOPPING).x
    return Stack((best[:n_members] / units).astype(np.float32), offsets_of(best))
