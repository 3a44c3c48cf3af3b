"""For multi-label data: the probability above which each label is given."""

import numpy as np

_ROUNDS = 4  # The thresholds barely move after the second.
_PRIOR_TRIES = 10  # A rare label's F1 leans on that of all labels.


def fit_thresholds(probabilities: np.ndarray, truth: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """One threshold for each label, from held-out (documents, labels) probabilities.

    On calibrated probabilities the threshold that maximises F1 is half of that F1. Solving for this is
    steadier than a search, which on a label with three examples fits those three.
    """
    weights = weights.astype(np.float64)
    thresholds = np.full(truth.shape[1], 0.25)
    for _ in range(_ROUNDS):
        given = probabilities >= thresholds
        hits = 2 * weights @ (given & truth)  # F1 is hits over tries.
        tries = weights @ given + weights @ truth
        overall = (hits.sum() + 1) / (tries.sum() + 2)
        thresholds = (hits + _PRIOR_TRIES * overall) / (tries + _PRIOR_TRIES) / 2
    return thresholds
