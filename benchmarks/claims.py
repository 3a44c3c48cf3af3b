"""Intervals, and the verdicts that they allow on a paper's claims."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import stats

_RESAMPLES = 1_000

Metric = Callable[[np.ndarray, np.ndarray], float]
"""A score from true and predicted classes."""


class Interval(NamedTuple):
    """A mean with the half-width of its 95% interval."""

    mean: float
    margin: float

    def __str__(self) -> str:
        return f"{self.mean:+.1f} ± {self.margin:.1f}".replace("-", "−")

    def verdict(self, claimed: float = 0.0) -> str:
        """On the claim that the quantity is above zero, and about as large as `claimed`."""
        low, high = self.mean - self.margin, self.mean + self.margin
        if high < claimed:
            return "no, a smaller gain" if low > 0 else "no"
        return "yes" if low > 0 else "not shown"


def over_runs(values: np.ndarray) -> Interval:
    """Student's interval for the mean of independent runs."""
    return Interval(float(np.mean(values)), float(stats.t.ppf(0.975, len(values) - 1) * stats.sem(values)))


def lead(truth: np.ndarray, first: np.ndarray, second: np.ndarray, metric: Metric) -> Interval:
    """The points by which one method leads another, from the (runs, documents) predictions of each.

    The interval covers the luck of the runs and, by a paired bootstrap, that of the test documents.
    """

    def gaps(rows: np.ndarray) -> np.ndarray:
        pairs = zip(first[:, rows], second[:, rows], strict=True)
        return 100 * np.array([metric(truth[rows], one) - metric(truth[rows], other) for one, other in pairs])

    by_run = over_runs(gaps(np.arange(len(truth))))
    resamples = np.random.default_rng(0).integers(len(truth), size=(_RESAMPLES, len(truth)))
    by_document = stats.norm.ppf(0.975) * np.std([gaps(rows).mean() for rows in resamples])
    return Interval(by_run.mean, float(np.hypot(by_run.margin, by_document)))


def accuracy(truth: np.ndarray, predicted: np.ndarray) -> float:
    return float(np.mean(truth == predicted))


def precisions(truth: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    """Of each class. scikit-learn's function is too slow to bootstrap."""
    n_classes = truth.max() + 1
    given = np.bincount(predicted, minlength=n_classes)
    return np.bincount(predicted, truth == predicted, n_classes) / given.clip(min=1)


def mean_precision(truth: np.ndarray, predicted: np.ndarray) -> float:
    return float(precisions(truth, predicted).mean())
