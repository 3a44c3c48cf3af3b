"""Cute Integration: train the learners in two passes, and settle each one's weight (§4.2, §4.4, Fig. 8)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from topicboost.ldaboost.naive_bayes import NaiveBayes, RunningCounts, TrainingSet, weighted_vote
from topicboost.ldaboost.severity import Information, log_weight

# Fig. 8 names five thresholds and gives no values. Ours are multiples of the median learner's weight.
HIGH, LOW = 2.0, 0.5  # α and β
CAP, FLOOR = 4.0, 0.25  # w_MAX and w_MIN
FAR_APART = 1.0  # T
RULES = ("both high", "both low", "far apart", "otherwise")

ATTEMPTS = 3  # Line 23 could restart for ever.
_MOST_SUBSETS = 10
_LEAST_PER_CLASS = 3  # documents in a subset, on average; errors on fewer tell nothing about a learner
_LARGEST_LOG_WEIGHT = 50  # Far past every threshold, and safe to exponentiate.


class Pass(NamedTuple):
    """The outcome of training every learner on every subset."""

    repeats: np.ndarray  # (learners, documents): how many times each learner was trained on each document
    weights: np.ndarray  # of the learners; the median one has 1


class Integration(NamedTuple):
    """Both passes, and how many times they were run."""

    forward: Pass
    reverse: Pass
    attempts: int

    def vote(self, sample: TrainingSet, weights: np.ndarray) -> NaiveBayes:
        """The strong classifier with these weights. A learner's counts are the mean of its two passes'."""
        repeats = (self.forward.repeats + self.reverse.repeats) / 2
        return weighted_vote((NaiveBayes.fit(sample.reweighted(own)) for own in repeats), weights)

    @property
    def weights(self) -> np.ndarray:
        """The learners' final weights."""
        return final_weights(self.forward.weights, self.reverse.weights)


def split_subsets(classes: np.ndarray, count: int, random: np.random.Generator) -> list[np.ndarray]:
    """The rows of D1..Dm, each with an even share of every class."""
    shuffled = random.permutation(len(classes))
    by_class = shuffled[np.argsort(classes[shuffled], kind="stable")]
    return [by_class[start::count] for start in range(count)]


def one_pass(
    sample: TrainingSet, subsets: Sequence[np.ndarray], n_learners: int, information: Information
) -> Pass:
    """Fig. 8, lines 2–6: each learner adds each subset to its counts, with the previous learner's errors.

    An error comes on top of the subset, so a document that the last k learners got wrong counts k + 1 times.
    A learner's weight is Eq. 24 over its errors in all subsets. The figure nests the two loops the other way
    round, which gives the same result but keeps the counts of all learners in memory.
    """
    pieces = [sample.take(rows).compact() for rows in subsets]
    repeats = np.ones((n_learners + 1, len(sample.classes)), np.float32)
    log_weights = np.zeros(n_learners)
    for learner in range(n_learners):
        counts = RunningCounts(sample.counts.shape[1], sample.n_classes)
        for rows, (piece, features) in zip(subsets, pieces, strict=True):
            so_far = counts.add(piece.reweighted(repeats[learner, rows]), features)
            predicted = so_far.predict(piece.counts)
            log_weights[learner] += log_weight(piece, predicted, information)
            errors = rows[predicted != piece.classes]
            repeats[learner + 1, errors] += repeats[learner, errors]
    relative = np.clip(log_weights - np.median(log_weights), -_LARGEST_LOG_WEIGHT, _LARGEST_LOG_WEIGHT)
    return Pass(repeats[:-1], np.exp(relative))


def rules_of(forward: np.ndarray, reverse: np.ndarray) -> np.ndarray:
    """Fig. 8, lines 15–21: the first of the `RULES` that each learner's two weights meet."""
    smaller, larger = np.minimum(forward, reverse), np.maximum(forward, reverse)
    return np.select([smaller > HIGH, larger < LOW, larger - smaller > FAR_APART], [0, 1, 2], default=3)


def final_weights(forward: np.ndarray, reverse: np.ndarray) -> np.ndarray:
    """Fig. 8, lines 16–22: by rule, the cap, the floor, the smaller weight or the mean."""
    return rules_of(forward, reverse).choose(
        [CAP, FLOOR, np.minimum(forward, reverse), (forward + reverse) / 2]
    )


def has_outliers(weights: np.ndarray) -> bool:
    """Fig. 8, line 23: whether a final weight is out of bounds. None can be above the cap."""
    return bool((weights < FLOOR).any())


def integrate(
    sample: TrainingSet, n_learners: int, information: Information, seed: int, attempts: int = ATTEMPTS
) -> Integration:
    """Fig. 8. While there are outliers it restarts with new subsets; the last attempt stands as it is."""
    random = np.random.default_rng(seed)
    n_subsets = len(sample.classes) // (_LEAST_PER_CLASS * sample.n_classes)
    n_subsets = min(max(n_subsets, 1), _MOST_SUBSETS)
    for attempt in range(1, attempts + 1):
        subsets = split_subsets(sample.classes, n_subsets, random)
        forward = one_pass(sample, subsets, n_learners, information)
        reverse = one_pass(sample, subsets[::-1], n_learners, information)
        integration = Integration(forward, reverse, attempt)
        if not has_outliers(integration.weights):
            break
    return integration
