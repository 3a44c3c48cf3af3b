"""Cross-validation folds. Each member is fitted once for each fold, and once more to all the labels."""

from math import ceil
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from topicboost.parallel.lanes import padded

FEW_DOCUMENTS = 1_000  # Below this, three folds would hold out too much of what there is to learn from.
# This many validation rows fix the members' weights, and the estimate to within about a point.
# Further folds would cost as much again, and are not fitted.
_ENOUGH_ROWS, _ENOUGH_ROWS_PER_CLASS = 3_000, 30


class Fold(NamedTuple):
    """One fit of a member. In a list of folds, the last is the final fit, which holds nothing out."""

    labels: csr_array  # (documents, classes), 1 where a document has a label
    weights: np.ndarray  # float32; 0 for a document that is not trained on
    scored: np.ndarray  # the documents to score


class Member(NamedTuple):
    """A linear member: its scores in each fold, and what it learned in the final fit."""

    scores: list[np.ndarray]  # each (scored documents, classes)
    weights: np.ndarray  # (features, classes)
    bias: np.ndarray
    features: np.ndarray | slice = slice(None)  # those that `weights` has rows for


def validation_rows(
    labels: csr_array, candidates: np.ndarray, groups: np.ndarray, every_row: bool
) -> list[np.ndarray]:
    """The `candidates` that each fold holds out: all of them in turn if they are few, or if `every_row`."""
    if not len(candidates):
        return []
    n_folds = 5 if len(candidates) < FEW_DOCUMENTS else 3
    numbers = assign_folds(labels[candidates], groups[candidates], n_folds)
    n_classes = labels.shape[1]
    rows_per_fold = len(np.unique(groups[candidates])) / n_folds
    needed = ceil(max(_ENOUGH_ROWS, _ENOUGH_ROWS_PER_CLASS * n_classes) / rows_per_fold)
    free = padded((needed + 1) * n_classes) // n_classes - 1  # Spare lanes of the last vector cost nothing.
    n_fitted = numbers.max() + 1 if every_row else min(free, numbers.max() + 1)
    return [candidates[numbers == number] for number in range(n_fitted)]


def assign_folds(labels: csr_array, groups: np.ndarray, n_folds: int) -> np.ndarray:
    """Spread each class evenly over the folds, keeping each group of copies together."""
    # A multi-label document goes by its rarest label, which is the one that can least afford bad luck.
    rarest_first = np.argsort(np.bincount(labels.indices, minlength=labels.shape[1]), kind="stable")
    strata = np.full(labels.shape[0], labels.shape[1])
    documents = np.repeat(np.arange(labels.shape[0]), np.diff(labels.indptr))
    np.minimum.at(strata, documents, np.argsort(rarest_first)[labels.indices])
    _, firsts, group_of = np.unique(groups, return_index=True, return_inverse=True)
    folds = np.empty(len(firsts), np.int64)
    folds[np.argsort(strata[firsts], kind="stable")] = np.arange(len(firsts)) % n_folds
    return folds[group_of]
