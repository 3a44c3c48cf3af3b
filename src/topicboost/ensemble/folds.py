"""What a member is taught and asked. Every fold and the final fit is one lesson, and all run together."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from topicboost.parallel.compile import kernel
from topicboost.parallel.lanes import LANES, lane_rows, load, prefetch, splat, store
from topicboost.parallel.threads import thread_map
from topicboost.progress import Advance

LOOK_AHEAD = 48  # cells, for prefetching


class Lesson(NamedTuple):
    labels: csr_array  # (documents, classes), 1 where a document has a label
    weights: np.ndarray  # float32; 0 for a document that is not taught
    asked: np.ndarray  # the documents to score


class Member(NamedTuple):
    """A linear member: its answers in each lesson, and what it learned in the last."""

    scores: list[np.ndarray]  # each (asked, classes)
    weights: np.ndarray  # (features, classes)
    bias: np.ndarray


class Problems(NamedTuple):
    """Up to sixteen one-against-the-rest problems, one in each lane."""

    rows: np.ndarray  # the documents that any of them teaches
    positive: np.ndarray  # (documents, 16) weights
    negative: np.ndarray


Solution = tuple[np.ndarray, np.ndarray]
"""(features, 16) weights and (16,) bias."""


def assign_folds(labels: csr_array, fingerprints: np.ndarray, n_folds: int) -> np.ndarray:
    """Spread each class evenly over the folds, keeping copies of a text together."""
    # A document with several labels goes by its rarest, which is the one that can least afford bad luck.
    strata = labels.multiply(1 / labels.sum(axis=0).clip(min=1)).argmax(axis=1)
    _, firsts, texts = np.unique(fingerprints, return_index=True, return_inverse=True)
    folds = np.empty(len(firsts), np.int64)
    folds[np.argsort(strata[firsts], kind="stable")] = np.arange(len(firsts)) % n_folds
    return folds[texts]


def teach(
    solve: Callable[[Problems], Iterator[Solution]],
    matrix: csr_array,
    lessons: Sequence[Lesson],
    advance: Advance,
) -> list[Member]:
    """The members whose solutions `solve` yields, sixteen (lesson, class) problems at a time."""
    n_documents, n_classes = lessons[0].labels.shape
    by_class = [lesson.labels.tocsc() for lesson in lessons]
    problems = [(number, label) for number in range(len(lessons)) for label in range(n_classes)]
    members: dict[int, Member] = {}

    def solve_block(first: int) -> None:
        spans = list(_spans(problems[first : first + LANES]))
        positive, negative = lane_rows(n_documents, LANES), lane_rows(n_documents, LANES)
        for number, classes, lanes in spans:
            positive[:, lanes] = by_class[number][:, classes].toarray() * lessons[number].weights[:, None]
            negative[:, lanes] = lessons[number].weights[:, None] - positive[:, lanes]
        taught = np.flatnonzero(np.any([lessons[number].weights > 0 for number, _, _ in spans], axis=0))
        asked = np.unique(np.concatenate([lessons[number].asked for number, _, _ in spans]))
        for index, (weights, bias) in enumerate(solve(Problems(taught, positive, negative))):
            member = members.setdefault(index, _blank(lessons, matrix.shape[1]))
            scores = lane_rows(n_documents, LANES)
            _multiply(matrix.indptr, matrix.indices, matrix.data, asked, weights, scores)
            for number, classes, lanes in spans:
                member.scores[number][:, classes] = scores[lessons[number].asked, lanes] + bias[lanes]
                if number == len(lessons) - 1:
                    member.weights[:, classes], member.bias[classes] = weights[:, lanes], bias[lanes]
        advance(LANES / len(problems))

    thread_map(solve_block, range(0, len(problems), LANES))
    return [members[index] for index in range(len(members))]


def _blank(lessons: Sequence[Lesson], n_features: int) -> Member:
    n_classes = lessons[0].labels.shape[1]
    scores = [np.empty((len(lesson.asked), n_classes), np.float32) for lesson in lessons]
    return Member(scores, np.empty((n_features, n_classes), np.float32), np.empty(n_classes, np.float32))


def _spans(problems: list[tuple[int, int]]) -> Iterator[tuple[int, slice, slice]]:
    """For each lesson in a block: its number, its classes there, and their lanes."""
    lane = 0
    for number, group in groupby(problems, key=lambda problem: problem[0]):
        classes = [label for _, label in group]
        yield number, slice(classes[0], classes[-1] + 1), slice(lane, lane + len(classes))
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
