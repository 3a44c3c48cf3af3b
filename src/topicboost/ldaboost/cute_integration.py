"""Cute Integration: train the learners in two passes, and settle each one's weight (§4.2, §4.4, Fig. 8)."""

from collections.abc import Callable, Sequence

import numpy as np

from topicboost.ldaboost.naive_bayes import NaiveBayes, Sample, weighted_vote
from topicboost.ldaboost.severity import learner_weight

Costs = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""The cost of each (true, predicted) pair of classes."""

_ATTEMPTS = 3
_LEAST_PER_CLASS = 3  # documents in a subset, on average
_OUTLIER = 0.5  # of the median weight


def split_subsets(classes: np.ndarray, count: int, random: np.random.Generator) -> list[np.ndarray]:
    """D1..Dn, each with an even share of every class."""
    shuffled = random.permutation(len(classes))
    dealt = shuffled[np.argsort(classes[shuffled], kind="stable")]
    return [dealt[start::count] for start in range(count)]


def one_pass(
    sample: Sample, subsets: Sequence[np.ndarray], costs: Costs
) -> tuple[list[np.ndarray], np.ndarray]:
    """Train a learner on each subset and on the errors of the one before.

    Returns the documents that each was trained on, and its weight from its costs on the whole sample.
    """
    taught, weights, errors = [], [], np.empty(0, np.int64)
    for subset in subsets:
        rows = np.union1d(subset, errors)
        predicted = NaiveBayes.fit(sample.take(rows)).predict(sample.counts)
        errors = rows[predicted[rows] != sample.classes[rows]]
        error = np.average(costs(sample.classes, predicted), weights=sample.weights)
        taught.append(rows)
        weights.append(learner_weight(error, sample.n_classes))
    return taught, np.array(weights)


def final_weights(forward: np.ndarray, reverse: np.ndarray) -> np.ndarray:
    """Fig. 8, lines 15–22. High and low are the quartiles of all weights, and far apart is their gap."""
    floor, low, high, cap = np.quantile(np.concatenate([forward, reverse]), [0, 0.25, 0.75, 1])
    smaller, larger = np.minimum(forward, reverse), np.maximum(forward, reverse)
    cases = [smaller > high, larger < low, larger - smaller > high - low]
    return np.select(cases, [cap, floor, smaller], default=(forward + reverse) / 2)


def has_outliers(weights: np.ndarray) -> bool:
    """Fig. 8, line 23."""
    return bool((np.abs(weights - np.median(weights)) > _OUTLIER * np.median(weights)).any())


def integrate(sample: Sample, n_learners: int, costs: Costs, seed: int) -> NaiveBayes:
    """The strong classifier. Each learner keeps what it was taught in both passes."""
    random = np.random.default_rng(seed)
    count = min(n_learners, max(1, len(sample.classes) // (_LEAST_PER_CLASS * sample.n_classes)))
    for _ in range(_ATTEMPTS):
        subsets = split_subsets(sample.classes, count, random)
        first, forward = one_pass(sample, subsets, costs)
        second, reverse = one_pass(sample, subsets[::-1], costs)
        weights = final_weights(forward, reverse)
        if not has_outliers(weights):
            break
    learners = [NaiveBayes.fit(sample.take(np.union1d(*rows))) for rows in zip(first, second, strict=True)]
    return weighted_vote(learners, weights + 1e-9)
