"""For multi-label data: the probability above which each label is given."""

import numpy as np

_PRIOR_TRIES = 10  # A rare label's F1 leans on that of all labels.


def fit_thresholds(probabilities: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """One threshold for each label, from held-out (documents, labels) probabilities.

    On calibrated probabilities the threshold that maximises F1 is half of that F1. Solving for this is
    steadier than a search, which on a label with three examples fits those three.
    """
    thresholds = np.full(truth.shape[1], 0.25)
    for _ in range(4):
        given = probabilities >= thresholds
        hits, tries = 2 * (given & truth).sum(axis=0), given.sum(axis=0) + truth.sum(axis=0)
        overall = (hits.sum() + 1) / (tries.sum() + 2)
        thresholds = (hits + _PRIOR_TRIES * overall) / (tries + _PRIOR_TRIES) / 2
    return thresholds
