"""Train the members that can help, weigh them, and add them into one weight matrix."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from topicboost import progress
from topicboost.ensemble.folds import Lesson, Member, Problems, Solution, assign_folds, teach
from topicboost.ensemble.naive_bayes import Evidence
from topicboost.ensemble.self_training import self_train
from topicboost.ensemble.svm import fit_margin
from topicboost.ensemble.topic_member import TopicView
from topicboost.model.labels import Calibration
from topicboost.parallel.threads import thread_map
from topicboost.training.stacking import fit_calibration, fit_vote, spread

_FEW_DOCUMENTS = 1_000  # Below this, three folds would hold out too much of what there is to learn from.
_LEAST_UNLABELLED = 20
_SPREAD_DOCUMENTS = 500


class Committee(NamedTuple):
    weights: np.ndarray  # (features, classes)
    bias: np.ndarray
    held_out: np.ndarray  # (labelled documents, classes) scores, each from members that never saw it
    calibration: Calibration
    says: dict[str, float]  # each member's share of the vote


def fit_committee(
    matrix: csr_array,
    labels: csr_array,
    weights: np.ndarray,
    fingerprints: np.ndarray,
    topics: TopicView | None,
    multilabel: bool,
    seed: int,
) -> Committee:
    """Fit to the rows of `matrix`. Those of weight 0 are unlabelled; `topics` sees the same rows."""
    labelled, unlabelled = np.flatnonzero(weights), np.flatnonzero(weights == 0)
    if topics is None or multilabel or len(unlabelled) < _LEAST_UNLABELLED:
        unlabelled = unlabelled[:0]
    n_folds = 5 if len(labelled) < _FEW_DOCUMENTS else 3
    folds = np.full(len(weights), -1)
    folds[labelled] = assign_folds(labels[labelled], fingerprints[labelled], n_folds)
    lessons = [
        Lesson(labels, weights * (folds != fold), np.flatnonzero(folds == fold)) for fold in range(n_folds)
    ]
    lessons.append(Lesson(labels, weights, labelled[:: len(labelled) // _SPREAD_DOCUMENTS + 1]))

    members = _fit_members(matrix, lessons, unlabelled, topics, seed)
    if len(unlabelled):
        loss = _hits(members["words"], lessons) - _hits(members["self-training"], lessons)
        if loss > np.sqrt(len(labelled)) / 2:  # Beyond chance: the unlabelled rows are about something else.
            del members["self-training"], members["topics"]
    order = np.argsort(np.concatenate([lesson.asked for lesson in lessons[:-1]]))
    held_out = [np.concatenate(member.scores[:-1])[order] for member in members.values()]
    spreads = [spread(member.scores[-1]) for member in members.values()]
    # A document whose label no other fold has could not have been got right, and would only mislead.
    in_fold = np.array([labels[lesson.asked].sum(axis=0) for lesson in lessons[:-1]])
    alone = labels[labelled].multiply((in_fold == in_fold.sum(axis=0))[folds[labelled]]).sum(axis=1) > 0
    truth = labels[labelled], weights[labelled] * (multilabel | ~alone), multilabel
    vote = fit_vote(held_out, spreads, *truth)
    scores = vote.scores(held_out)

    # With all the documents, scores grow faster than accuracy does, and would be a little too confident.
    modesty = ((n_folds - 1) / n_folds) ** 0.25
    total, bias = np.zeros_like(members["words"].weights), modesty * vote.offsets
    for say, member in zip(modesty * vote.weights, members.values(), strict=True):
        total += np.multiply(member.weights, say, out=member.weights)
        bias += say * member.bias
    says = vote.weights * spreads
    shares = dict(zip(members, (says / says.sum()).tolist(), strict=True))
    return Committee(total, bias, scores, fit_calibration(scores, *truth), shares)


def _hits(member: Member, lessons: list[Lesson]) -> float:
    """How many held-out documents the member gets right."""
    folds = zip(member.scores[:-1], lessons, strict=False)
    return sum(
        lesson.labels[lesson.asked].toarray()[np.arange(len(scores)), scores.argmax(axis=1)].sum()
        for scores, lesson in folds
    )


def _fit_members(
    matrix: csr_array, lessons: list[Lesson], unlabelled: np.ndarray, topics: TopicView | None, seed: int
) -> dict[str, Member]:
    with progress.step("Learning from the labels", 1) as advance:
        asking_all = [lesson._replace(asked=np.append(unlabelled, lesson.asked)) for lesson in lessons]
        words, bayes = teach(partial(_solve, matrix, seed, True), matrix, asking_all, advance)
    members = {
        name: member._replace(scores=[scores[len(unlabelled) :] for scores in member.scores])
        for name, member in (("words", words), ("naive Bayes", bayes))
    }
    if topics is not None:
        members["topics"] = topics.member(lessons)
    if topics is not None and len(unlabelled):
        with progress.step("Learning from the unlabelled rows", 1) as advance:
            common = matrix[:, topics.columns]
            # Each fold guesses afresh. Guesses made with a held-out label would hand that label back.
            guessed = thread_map(
                lambda both: self_train(both[0], unlabelled, both[1][: len(unlabelled)], common, topics),
                zip(lessons, words.scores, strict=True),
            )
            (members["self-training"],) = teach(
                partial(_solve, matrix, seed, False), matrix, guessed, advance
            )
    return members


def _solve(matrix: csr_array, seed: int, with_bayes: bool, problems: Problems) -> Iterator[Solution]:
    evidence = Evidence(matrix, problems)
    yield fit_margin(matrix, problems, evidence.ratios(), seed)
    if with_bayes:
        yield evidence.complement()
