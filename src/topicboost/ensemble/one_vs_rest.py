"""Fit one binary problem for each fold and class, sixteen at a time in the lanes of a vector."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, product
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from topicboost import progress
from topicboost.ensemble.folds import Fold, Member
from topicboost.parallel.compile import kernel
from topicboost.parallel.lanes import LANES, lane_rows, load, prefetch, splat, store
from topicboost.parallel.threads import thread_map

LOOK_AHEAD = 48  # cells, for prefetching


class Problems(NamedTuple):
    """Up to sixteen one-against-the-rest problems, one in each lane."""

    rows: np.ndarray  # the documents that any of them trains on
    positive: np.ndarray  # (documents, 16) weights
    negative: np.ndarray


Solutions = Iterator[tuple[str, np.ndarray, np.ndarray]]
"""For each member that a learner fits: its name, (features, 16) weights and (16,) bias."""

Learner = tuple[Callable[[csr_array, Problems], Solutions], csr_array]
"""A solver, and the (documents, features) matrix to give it."""


class _Run(NamedTuple):
    """Neighbouring lanes that belong to one fold."""

    fold: int
    classes: slice
    lanes: slice


def fit_one_vs_rest(learners: Sequence[Learner], folds: Sequence[Fold], doing: str) -> dict[str, Member]:
    """The learners' members, by name. `doing` describes the step to the user."""
    n_documents, n_classes = folds[0].labels.shape
    by_class = [fold.labels.tocsc() for fold in folds]
    pairs = list(product(range(len(folds)), range(n_classes)))
    blocks = [list(_runs(pairs[first : first + LANES])) for first in range(0, len(pairs), LANES)]
    members: dict[str, Member] = {}

    def problems_of(block: list[_Run]) -> Problems:
        positive, negative = lane_rows(n_documents, LANES), lane_rows(n_documents, LANES)
        for number, classes, lanes in block:
            weights = folds[number].weights[:, None]
            positive[:, lanes] = by_class[number][:, classes].toarray() * weights
            negative[:, lanes] = weights - positive[:, lanes]
        trained_on = np.any([folds[run.fold].weights > 0 for run in block], axis=0)
        return Problems(np.flatnonzero(trained_on), positive, negative)

    def solve_block(task: tuple[Learner, list[_Run]]) -> list[str]:
        (solve, matrix), block = task
        scored = np.flatnonzero(np.bincount(np.concatenate([folds[run.fold].scored for run in block])))
        scores, names = lane_rows(n_documents, LANES), []
        for name, weights, bias in solve(matrix, problems_of(block)):
            member = members.setdefault(name, _blank(folds, matrix.shape[1]))
            _multiply(matrix.indptr, matrix.indices, matrix.data, scored, weights, scores)
            for number, classes, lanes in block:
                member.scores[number][:, classes] = scores[folds[number].scored, lanes] + bias[lanes]
                if number == len(folds) - 1:
                    member.weights[:, classes], member.bias[classes] = weights[:, lanes], bias[lanes]
            names.append(name)
        advance(1)
        return names

    with progress.step(doing, len(learners) * len(blocks)) as advance:
        names = thread_map(solve_block, product(learners, blocks))
    return {name: members[name] for own in names for name in own}  # in the learners' order, not the threads'


def _blank(folds: Sequence[Fold], n_features: int) -> Member:
    n_classes = folds[0].labels.shape[1]
    scores = [np.empty((len(fold.scored), n_classes), np.float32) for fold in folds]
    return Member(scores, np.empty((n_features, n_classes), np.float32), np.empty(n_classes, np.float32))


def _runs(pairs: list[tuple[int, int]]) -> Iterator[_Run]:
    lane = 0
    for number, group in groupby(pairs, key=lambda pair: pair[0]):
        classes = [label for _, label in group]
        yield _Run(number, slice(classes[0], classes[-1] + 1), slice(lane, lane + len(classes)))
        lane += len(classes)


@kernel
def _multiply(
    indptr: np.ndarray,
    indices: np.ndarray,
    data: np.ndarray,
    rows: np.ndarray,
    weights: np.ndarray,
    scores: np.ndarray,
) -> None:
    """scores[rows] = matrix[rows] @ weights."""
    for row in rows:
        sums = splat(0)
        for cell in range(indptr[row], indptr[row + 1]):
            prefetch(weights, indices[min(cell + LOOK_AHEAD, len(indices) - 1)] * LANES)
            sums = sums + splat(data[cell]) * load(weights, indices[cell] * LANES)
        store(scores, row * LANES, sums)
