"""For multi-label data: the probability above which each label is given."""

import numpy as np

from topicboost.committee.evidence import K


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
        thresholds = (hits + K("TP", 4) * overall * K("TO", 0.5)) / (tries + K("TP", 4)) / 2
    return thresholds
