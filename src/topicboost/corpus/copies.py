"""Which documents are copies of one another."""

import numpy as np

from topicboost.corpus.corpus import Part


def copy_groups(part: Part) -> np.ndarray:
    """A number for each document, from 0, which it shares with its copies."""
    return np.unique(part.fingerprints, return_inverse=True)[1]
