"""Fit the members that a shard's design allows."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from topicboost.ensemble.design import Design
from topicboost.ensemble.folds import Fold, Member
from topicboost.ensemble.naive_bayes import FeatureCounts
from topicboost.ensemble.one_vs_rest import Learner, Problems, Solutions, fit_one_vs_rest
from topicboost.ensemble.self_training import self_train
from topicboost.ensemble.svm import character_scales, fit_svm, word_scales
from topicboost.parallel.threads import thread_map

WORDS, CHARACTERS, VECTORS = range(3)
READS = {
    "words": WORDS,
    "naive Bayes": WORDS,
    "characters": CHARACTERS,
    "topics": WORDS,
    "self-training": WORDS,
}
"""For each member, the features that its weights are for."""


def fit_members(design: Design, folds: Sequence[Fold], pool: np.ndarray, seed: int) -> dict[str, Member]:
    """The members by name. `pool` are the unlabelled documents to learn from, which may be none."""
    with_pool = [fold._replace(scored=np.append(pool, fold.scored)) for fold in folds]
    learners: list[Learner] = [(partial(_solve_words, seed=seed), design.words)]
    if design.characters is not None:
        learners.append((partial(_solve_characters, seed=seed), design.characters))
    supervised = fit_one_vs_rest(learners, with_pool, "Learning from the labels")
    members = {
        name: member._replace(scores=[scores[len(pool) :] for scores in member.scores])
        for name, member in supervised.items()
    }
    if design.topics is not None:
        members["topics"] = design.topics.member(folds)
    if design.topics is not None and len(pool):
        common = design.words[:, design.topics.columns]
        # Each fold guesses afresh. Guesses made with a held-out label would hand that label back.
        guessed = thread_map(
            lambda both: self_train(both[0], pool, both[1][: len(pool)], common, design.topics),
            zip(folds, supervised["words"].scores, strict=True),
        )
        learners = [(partial(_solve_guesses, seed=seed), design.words)]
        members |= fit_one_vs_rest(learners, guessed, "Learning from the unlabelled rows")
    return members


def _solve_words(matrix: csr_array, problems: Problems, seed: int) -> Solutions:
    counts = FeatureCounts(matrix, problems)
    yield "words", *fit_svm(matrix, problems, word_scales(counts.ratios()), seed)
    yield "naive Bayes", *counts.complement()


def _solve_guesses(matrix: csr_array, problems: Problems, seed: int) -> Solutions:
    counts = FeatureCounts(matrix, problems)
    yield "self-training", *fit_svm(matrix, problems, word_scales(counts.ratios()), seed)


def _solve_characters(matrix: csr_array, problems: Problems, seed: int) -> Solutions:
    counts = FeatureCounts(matrix, problems)
    yield "characters", *fit_svm(matrix, problems, character_scales(counts.ratios()), seed)
