"""Where cross-validation errs, and by how much. The constants were fitted on public corpora."""

from math import log, sqrt

import numpy as np

from topicboost.evaluation.checks import Checks

_LEAST_CHECKS = 10
_LEAST_CHECKABLE_SHARE = 0.4  # A random sample of many classes has this many; one row a class has none.
_FOLD_SHARE = 0.8  # of the labels, that a fold's model learns from
_LEARNING_RATE = 0.65  # A good model's error falls as about this power of the number of labels.
# Rows from `suggest` add to that power. It avoids rows like those already labelled, so each one that is held
# out leaves a gap, which unlabelled rows partly fill.
_HARD_LEARNING_RATE, _HARD_LEARNING_RATE_WITH_POOL = 2.5, 1.2
_PLENTY = 1_000  # labels a class, at which that power has halved, as more of the error is beyond learning
# Folds that each get the sample's own mix of classes hide that the mix is partly luck. That lowers the
# held-out error by this many times 1 / sqrt(n) of itself, and by more where guessed labels spread that mix.
_LUCK, _LUCK_WITH_POOL = 0.5, 0.75
_GAIN_SD, _OPTIMISM_SD = 0.25, 1.0  # the standard deviation of each correction, as a share of its size
_NEAREST_TO_CERTAIN = 1e-4


def class_sizes(checks: Checks) -> np.ndarray:
    """The weight of each label, or each set of labels."""
    return np.bincount(np.unique(checks.truths, return_inverse=True)[1], checks.weights)


def can_be_checked(checks: Checks) -> bool:
    """Whether enough rows had a chance when held out. The only row of a class usually has none."""
    classes = np.unique(checks.truths, return_inverse=True)[1]
    has_company = class_sizes(checks)[classes].round() > 1
    checkable = checks.weights[has_company | checks.right].sum()
    return bool(round(checkable) >= max(_LEAST_CHECKS, _LEAST_CHECKABLE_SHARE * checks.weights.sum()))


def is_by_quota(checks: Checks) -> bool:
    """Whether most classes have just the same number of rows, as when someone labels ten of each."""
    sizes = class_sizes(checks).round()
    return bool(np.median(sizes) == sizes.max() > 1)


def corrected(
    accuracy: float, baseline: float, checks: Checks, n_labels: int, hard_share: float, has_pool: bool
) -> tuple[float, float]:
    """The accuracy of the final model, given that of the folds' models; and the variance of that step.

    `hard_share` of the `n_labels` were chosen by `suggest`.
    """
    cross_validated = len(checks.keys) >= n_labels
    luck = cross_validated * (_LUCK_WITH_POOL if has_pool else _LUCK) / sqrt(checks.weights.sum())
    fold_share = _FOLD_SHARE
    if is_by_quota(checks):
        fold_share, luck = min(fold_share, 1 - 1 / float(class_sizes(checks).max())), 0
    error = 1 - accuracy
    # A model that is no better than the commonest label has little to gain from a few more labels.
    skill = max(accuracy - baseline, 0) / max(1 - baseline, _NEAREST_TO_CERTAIN)
    hard_rate = _HARD_LEARNING_RATE_WITH_POOL if has_pool else _HARD_LEARNING_RATE
    learning_rate = (_LEARNING_RATE + hard_rate * hard_share) * skill**2
    learning_rate /= 1 + n_labels / len(class_sizes(checks)) / _PLENTY
    gain = learning_rate * -log(fold_share) * error
    optimism = min(luck * error, accuracy / 2)
    accuracy = min(max(accuracy + gain - optimism, _NEAREST_TO_CERTAIN), 1 - _NEAREST_TO_CERTAIN)
    return accuracy, (_GAIN_SD * gain) ** 2 + (_OPTIMISM_SD * optimism) ** 2
