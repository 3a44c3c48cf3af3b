"""Choose the topics that set the classes apart, by Mahalanobis distance (§2.3, Eq. 8)."""

import numpy as np

_SHRINKAGE = 0.1
_KEPT_SEPARATION = 0.99


def topic_weights(features: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Each topic's share of the separation Σ_c p(c) (μ_c - μ)ᵀ Σ⁻¹ (μ_c - μ).

    Σ is the within-class covariance. Proportions sum to one, which makes it singular unless it is shrunk.
    """
    _, members, sizes = np.unique(classes, return_inverse=True, return_counts=True)
    means = np.zeros((len(sizes), features.shape[1]))
    np.add.at(means, members, features)
    means /= sizes[:, None]
    residuals = features - means[members]
    covariance = residuals.T @ residuals / len(features)
    covariance += np.diag(_SHRINKAGE * covariance.diagonal() + 1e-9)
    offsets = means - features.mean(axis=0)
    separation = sizes @ (offsets * np.linalg.solve(covariance, offsets.T).T)
    return (
        separation / separation.sum()
        if separation.sum() > 0
        else np.full(len(separation), 1 / len(separation))
    )


def select_topics(features: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """The heaviest topics, which between them make up nearly all of the separation."""
    weights = topic_weights(features, classes).clip(min=0)
    order = np.argsort(-weights, kind="stable")
    enough = np.searchsorted(np.cumsum(weights[order]), _KEPT_SEPARATION * weights.sum()) + 1
    return np.sort(order[: max(enough, 2)])  # With one topic, naive Bayes has nothing to compare.
