"""Stacking: weigh the members of an ensemble by how well their held-out scores predict the labels."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array

from topicboost.training.losses import STOPPING, Targets, logistic_loss, softmax_loss

# Member weights are in units of each member's spread. The strengths are precisions of Gaussian priors, which
# decide the fit when there are few documents.
_EXPECTED_TOTAL, _TOTAL_STRENGTH = 2.0, 0.1
_SHARE_STRENGTH = 3.0
_LEAST_FIRST_WEIGHT = 0.1  # The first member is always used, so that a model is never constant.
_OFFSET_STRENGTH = 10.0
_MULTILABEL_OFFSET_STRENGTH = 30.0  # A rare label's own offset rests on a few examples, and is mostly noise.
_PRIOR_STRENGTH = 2.0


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

    log_shares: np.ndarray  # of the training documents. The fit finds how much of this the members lack.
    log_weights: np.ndarray  # of the user's weights for each class; 0 without any


def spread(scores: np.ndarray) -> float:
    """How far a member's scores for one document typically lie apart."""
    return max(float((scores - scores.mean(axis=1, keepdims=True)).std()), 1e-6) if len(scores) else 1.0


def fit_stack(
    members: Sequence[np.ndarray],
    spreads: Sequence[float],
    labels: csr_array,
    weights: np.ndarray,
    *,
    multilabel: bool = False,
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
    expected_shares = np.array(shares or [1.0] * n_members) / sum(shares or [1.0] * n_members)
    log_shares, log_weights = prior or np.zeros((2, n_classes))
    log_shares = log_shares - log_shares.mean()
    loss_of = logistic_loss if multilabel else softmax_loss
    offset_strength = _MULTILABEL_OFFSET_STRENGTH if multilabel else _OFFSET_STRENGTH

    def split(parameters: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        member_weights, prior_weight, own = np.split(parameters, [n_members, n_members + 1])
        return member_weights, prior_weight, own, log_weights + prior_weight * log_shares + own

    def loss(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        member_weights, prior_weight, own, offsets = split(parameters)
        logits = np.einsum("m,mic->ic", member_weights.astype(np.float32), scores)
        losses, errors = loss_of(logits + offsets.astype(np.float32), targets.labels)
        errors *= targets.weights
        by_member = np.einsum("ic,mic->mi", errors, scores).sum(axis=1, dtype=np.float64)
        by_class = errors.sum(axis=0, dtype=np.float64)

        excess = member_weights.sum() - _EXPECTED_TOTAL
        imbalance = member_weights - member_weights.sum() * expected_shares
        deviation = own - own.mean()
        penalty = _TOTAL_STRENGTH * excess**2 + _SHARE_STRENGTH * imbalance @ imbalance
        penalty += _PRIOR_STRENGTH * prior_weight @ prior_weight + offset_strength * deviation @ deviation
        by_member += _TOTAL_STRENGTH * excess + _SHARE_STRENGTH * (imbalance - imbalance @ expected_shares)
        by_prior = by_class @ log_shares + _PRIOR_STRENGTH * prior_weight
        gradient = np.concatenate([by_member, by_prior, by_class + offset_strength * deviation])
        total = (losses * targets.weights).sum(dtype=np.float64) + penalty / 2
        return total / targets.total, gradient / targets.total

    start = np.concatenate([_EXPECTED_TOTAL * expected_shares, np.zeros(1 + n_classes)])
    bounds = [(_LEAST_FIRST_WEIGHT, None), *[(0.0, None)] * (n_members - 1)]
    offset_bounds = [(None, None) if prior else (0, 0)] * (1 + n_classes)
    best = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds + offset_bounds, options=STOPPING)
    member_weights, _, _, offsets = split(best.x)
    return Stack((member_weights / units).astype(np.float32), offsets.astype(np.float32))
