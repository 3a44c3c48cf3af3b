"""Choose the topics that set the classes apart, by Mahalanobis distance (§2.3, Eq. 8)."""

import numpy as np

from topicboost.ldaboost.naive_bayes import TrainingSet

# Proportions sum to one, so their covariance is singular until its diagonal is raised by this share.
_SHRINKAGE = 0.1
_TINY = 1e-9
# Each class keeps this much of its own distance. One total for all would drop the only topic of a rare class.
_KEPT_DISTANCE = 0.95


def distance_terms(sample: TrainingSet) -> np.ndarray:
    """Each topic's term in each class's squared distance (μ_c - μ)ᵀ Σ⁻¹ (μ_c - μ), as (classes, topics).

    Σ is the within-class covariance. A class without documents has no distance.
    """
    sizes, sums = sample.class_counts()
    means = sums.T / sizes.clip(min=_TINY)[:, None]
    residuals = (sample.counts - means[sample.classes]) * np.sqrt(sample.weights)[:, None]
    covariance = residuals.T @ residuals / sizes.sum()
    covariance += np.diag(_SHRINKAGE * covariance.diagonal() + _TINY)
    offsets = (means - np.average(means, axis=0, weights=sizes)) * (sizes > 0)[:, None]
    return offsets * np.linalg.solve(covariance, offsets.T).T


def select_topics(sample: TrainingSet) -> np.ndarray:
    """The topics that some class needs. Each class takes its heaviest, up to nearly all of its distance."""
    lengths = sample.counts.sum(axis=1, keepdims=True)
    terms = distance_terms(sample._replace(counts=sample.counts / lengths.clip(min=_TINY))).clip(min=0)
    order = np.argsort(-terms, axis=1, kind="stable")
    ranked = np.take_along_axis(terms, order, axis=1)
    heavier = np.cumsum(ranked, axis=1) - ranked
    kept = np.unique(order[heavier < _KEPT_DISTANCE * terms.sum(axis=1, keepdims=True)])
    # With fewer than two topics, naive Bayes has nothing to compare.
    return kept if len(kept) >= 2 else np.arange(terms.shape[1])
