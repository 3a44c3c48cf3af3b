"""From held-out answers on the labelled documents to the accuracy on the others."""

from typing import NamedTuple

import numpy as np

from topicboost.evaluation.estimate import Estimate
from topicboost.evaluation.intervals import wilson_interval
from topicboost.evaluation.lottery import find_draw, tickets


class Checks(NamedTuple):
    """The labelled documents, each answered by a model that did not see its label."""

    keys: np.ndarray  # from `text_keys`
    confidences: np.ndarray
    right: np.ndarray
    truths: np.ndarray  # a number for each label, or each set of labels
    weights: np.ndarray  # the copies of a text share a weight of 1


def extrapolate(checks: Checks, pool: np.ndarray, labelled: np.ndarray) -> tuple[Estimate, np.ndarray] | None:
    """The estimate, and weights under which the checks stand for the other rows."""
    weights = checks.weights
    counts = np.bincount(np.unique(checks.truths, return_inverse=True)[1], weights)
    if counts.max(initial=0) < 3:
        return None
    draw = find_draw(labelled)
    if draw:
        weights = weights * (tickets(checks.keys) <= draw.cutoff)
    accuracy = float(np.average(checks.right, weights=weights))
    n = round(weights.sum())
    low, high = wilson_interval(accuracy, n)
    baseline = float(counts.max() / counts.sum())
    about = "collection" if draw else "similar"
    return Estimate(
        accuracy, low, high, baseline, round(checks.weights.sum()), n * bool(draw), about
    ), weights * checks.weights.sum() / weights.sum()
