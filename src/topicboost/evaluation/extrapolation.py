"""From held-out answers on the labelled documents to the accuracy on the others.

The checks tell how often an answer of each confidence is right. What remains is to know how confident the
model is in the other rows, and up to three samples tell that: the labelled rows, those of them that were
drawn at random, and the unlabelled rows. docs/methods/estimates.md has the reasons and the measurements.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq

from topicboost.evaluation.checks import Checks, PoolSample, ReliabilityCurve
from topicboost.evaluation.estimate import About, Estimate
from topicboost.evaluation.fold_bias import can_be_checked, class_sizes, corrected, is_by_quota
from topicboost.evaluation.intervals import equivalent_trials, wilson_interval
from topicboost.evaluation.lottery import RANDOM_SHARE, Draw, find_draw, tickets

# Standard deviations, in accuracy, of how far a sample may lie from the rows that it stands for.
_HARD_ROWS_SD = 0.4  # rows that `suggest` chose for being hard
_QUOTA_SD = 0.05  # the same number of rows for each label
_POOL_SD = 0.025  # unlabelled rows, whose confidence comes from the final model and not the folds'
_SHIFT_SD = 0.3  # of the whole step from the labelled rows to the others, if no random row vouches for it
_CHANCE = 1.5  # standard deviations that two samples may differ by before one is doubted
_LEAST_POOL = 50  # Fewer unlabelled rows are only gaps in the label column.
_LEAST_POOL_SHARE = 0.25  # of the collection. Fewer may be only the unfinished part of a batch of hard rows.
_MOST_LABELLED_SHARE = 0.5  # Subtracting more of a collection than this would mostly amplify noise.
_STEEPEST_TILT = 8.0  # so that a few checks never carry all the weight


class _ConfidenceSample(NamedTuple):
    """What one sample of confidences tells of the accuracy on the other rows."""

    accuracy: float
    variance: float  # given the reliability curve
    gradient: np.ndarray  # of `accuracy`, in the curve's coefficients

    @classmethod
    def of(
        cls, curve: ReliabilityCurve, confidences: np.ndarray, weights: np.ndarray, sd: float
    ) -> "_ConfidenceSample":
        chances = curve.chances(confidences)
        mean = float(np.average(chances, weights=weights))
        # One imagined row, as far from the mean as a coin is, keeps a handful of rows from seeming exact.
        spread = ((weights * (chances - mean) ** 2).sum() + mean * (1 - mean)) / (weights.sum() + 1)
        return cls(mean, float(spread / weights.sum() + sd**2), curve.gradient(confidences, weights))

    @classmethod
    def combined(cls, samples: Sequence["_ConfidenceSample"]) -> "_ConfidenceSample":
        accuracies, variances, gradients = map(np.array, zip(*samples, strict=True))
        precisions = 1 / variances.clip(min=1e-12)
        shares = precisions / precisions.sum()
        return cls(float(shares @ accuracies), float(1 / precisions.sum()), shares @ gradients)


def extrapolate(checks: Checks, pool: PoolSample, labelled: np.ndarray) -> tuple[Estimate, np.ndarray] | None:
    """The estimate, and weights under which the checks stand for the other rows; None if it would mislead.

    `labelled` holds the keys of all the labelled documents, of which the checks may be a sample.
    """
    if not can_be_checked(checks):
        return None
    n_labelled, n_checks = len(np.unique(labelled)), float(checks.weights.sum())
    draw = find_draw(labelled)
    drawn = tickets(checks.keys) <= (draw.cutoff if draw else 0)
    hard_share = min(1, draw.drawn * (1 / RANDOM_SHARE - 1) / (n_labelled - draw.drawn)) if draw else 0
    curve = ReliabilityCurve.fit(checks, hard_share * ~drawn)

    uses_pool, by_quota = _stands_for_the_rest(pool, draw, n_labelled), is_by_quota(checks)
    sd = _HARD_ROWS_SD * hard_share + _QUOTA_SD * (uses_pool and by_quota)
    own = _ConfidenceSample.of(curve, checks.confidences, checks.weights, sd)
    others = []
    if draw and drawn.any():
        sample = _ConfidenceSample.of(curve, checks.confidences[drawn], checks.weights[drawn], 0)
        others.append(_without(sample, own, min(n_labelled / draw.population, _MOST_LABELLED_SHARE)))
    if uses_pool:
        others.append(_ConfidenceSample.of(curve, pool.confidences, np.ones(len(pool.confidences)), _POOL_SD))
    target = _reconciled(own, _ConfidenceSample.combined(others)) if others else own

    weights = _tilted(checks.weights, curve.chances(checks.confidences), target.accuracy)
    baseline = float(class_sizes(checks._replace(weights=weights)).max() / n_checks)
    accuracy, variance = corrected(target.accuracy, baseline, checks, len(labelled), hard_share, uses_pool)
    variance += target.variance + float(target.gradient @ curve.covariance @ target.gradient)
    if uses_pool:  # The figure is for just these rows, which have luck of their own.
        chances = curve.chances(pool.confidences)
        variance += float(np.mean(chances * (1 - chances))) / pool.size
    if not draw:
        variance += (_SHIFT_SD * (target.accuracy - own.accuracy)) ** 2
    low, high = wilson_interval(accuracy, min(equivalent_trials(accuracy, variance), n_checks))
    about = _about(uses_pool, draw is not None, by_quota)
    n_drawn = round(float(checks.weights[drawn].sum()))
    estimate = Estimate(accuracy, low, high, min(baseline, 1.0), round(n_checks), n_drawn, about)
    return estimate, _with_accuracy(weights, checks.right, accuracy)


def _about(uses_pool: bool, has_draw: bool, by_quota: bool) -> About:
    if uses_pool:
        return "unlabelled"
    if has_draw:
        return "collection"
    return "balanced" if by_quota else "similar"


def _stands_for_the_rest(pool: PoolSample, draw: Draw | None, n_labelled: int) -> bool:
    rest = draw.population - n_labelled if draw else 0
    return pool.size >= max(_LEAST_POOL, _LEAST_POOL_SHARE * rest)


def _without(whole: _ConfidenceSample, part: _ConfidenceSample, share: float) -> _ConfidenceSample:
    """What is left of a collection when a `share` of it is taken out."""
    accuracy = (whole.accuracy - share * part.accuracy) / (1 - share)
    gradient = (whole.gradient - share * part.gradient) / (1 - share)
    return _ConfidenceSample(min(max(accuracy, 0), 1), whole.variance / (1 - share) ** 2, gradient)


def _reconciled(own: _ConfidenceSample, others: _ConfidenceSample) -> _ConfidenceSample:
    """Both together. Labelled rows that differ by more than chance were selected somehow, and count less."""
    unexplained = (own.accuracy - others.accuracy) ** 2 - _CHANCE**2 * (own.variance + others.variance)
    return _ConfidenceSample.combined([own._replace(variance=own.variance + max(unexplained, 0)), others])


def _tilted(weights: np.ndarray, chances: np.ndarray, target: float) -> np.ndarray:
    """`weights` leaning to the surer or the less sure checks, until their mean chance is `target`."""

    def excess(tilt: float) -> float:
        return float(np.average(chances, weights=weights * np.exp(tilt * chances))) - target

    if excess(-_STEEPEST_TILT) < 0 < excess(_STEEPEST_TILT):
        tilt = brentq(excess, -_STEEPEST_TILT, _STEEPEST_TILT)
    else:
        tilt = -_STEEPEST_TILT * np.sign(excess(0))
    tilted = weights * np.exp(tilt * chances)
    return tilted * (weights.sum() / tilted.sum())


def _with_accuracy(weights: np.ndarray, right: np.ndarray, accuracy: float) -> np.ndarray:
    """`weights` with the right and the wrong checks scaled so that the right ones make up `accuracy`."""
    if right.all() or not right.any():
        return weights
    share = np.average(right, weights=weights)
    return weights * np.where(right, accuracy / share, (1 - accuracy) / (1 - share))
