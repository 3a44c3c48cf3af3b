"""How much each document counts, so that a much-repeated text has no sway, and which are held out."""

import numpy as np

from topicboost.corpus.corpus import held_out_fifth
from topicboost.corpus.part import Part
from topicboost.topics.fitting import first_labels


def weighted(part: Part, groups: np.ndarray) -> Part:
    """The labelled `part` with weights that average 1 in each class, which `groups` of copies then share.

    Smoothing adds one to each count, so scaling a class's counts would make it stricter and not likelier.
    """
    relative = part.weights / class_weights(part)[first_labels(part)]
    copies = np.bincount(groups)[groups]
    return part._replace(weights=(relative / copies).astype(np.float32))


def class_weights(part: Part) -> np.ndarray:
    """The mean weight of each class's documents; for a class without any, that of all documents."""
    sizes = part.labels.sum(axis=0)
    totals = part.labels.T @ part.weights.astype(np.float64)
    return np.where(sizes > 0, totals / sizes.clip(min=1), part.weights.mean())


def without_copies(part: Part, groups: np.ndarray) -> Part:
    """The first document of each group of copies that has each label. Topic models take no weights."""
    pairs = groups.astype(np.int64) * (part.labels.shape[1] + 1) + first_labels(part) + 1
    firsts = np.zeros(len(groups), bool)
    firsts[np.unique(pairs, return_index=True)[1]] = True
    return part.take(firsts)


def held_out(part: Part) -> np.ndarray:
    """Which documents are held out: about a fifth of the groups of copies, and never all of them."""
    held = held_out_fifth(part)
    return held & ~held.all()
