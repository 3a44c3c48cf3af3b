"""The members of the ensemble, and the fitting of those that a shard's design allows."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from topicboost.ensemble.design import Design
from topicboost.ensemble.encoder_member import centred_matrix, discriminant_member, uncentred
from topicboost.ensemble.folds import Fold, Member
from topicboost.ensemble.naive_bayes import FeatureCounts
from topicboost.ensemble.one_vs_rest import Learner, Problems, Solutions, fit_one_vs_rest
from topicboost.ensemble.svm import character_scales, equal_scales, fit_svm, word_scales

TERMS, NGRAMS, VECTORS = range(3)
# A student ignores features of fewer documents than this, by which it would only learn its guesses by heart.
_LEAST_STUDENT_DOCUMENTS = 3
# A text has many overlapping n-grams, so on many documents they fit wrong labels and overlook rare ones
# more readily than words do.
_MANY_DOCUMENTS, _COST_ON_MANY, _CHARACTER_BALANCE = 2_000, 0.5, 0.5


class Role(NamedTuple):
    """A member's place in the ensemble. Its shares are its usual weight, when held-out rows cannot tell."""

    reads: int  # the features that its weights are for
    share_without_labels: float
    share_with_labels: float


ROLES = {
    "words": Role(TERMS, 0.05, 1.5),
    "naive Bayes": Role(TERMS, 0.05, 1.5),
    "plain words": Role(TERMS, 0.05, 1),
    "characters": Role(NGRAMS, 0.15, 6),
    "topics": Role(TERMS, 0.2, 6),
    "encoder": Role(VECTORS, 0.4, 4),
    "encoder discriminant": Role(VECTORS, 1.2, 12),
    "self-training": Role(TERMS, 6, 6),
    "self-trained naive Bayes": Role(TERMS, 4, 4),
    "self-trained characters": Role(NGRAMS, 8, 8),
    "self-trained encoder": Role(VECTORS, 24, 16),
}


def expected_shares(trust: float) -> dict[str, float]:
    """Each member's usual weight, given `Validation.trust`."""
    return {
        name: (1 - trust) * role.share_without_labels + trust * role.share_with_labels
        for name, role in ROLES.items()
    }


def fit_supervised(design: Design, folds: Sequence[Fold], seed: int) -> dict[str, Member]:
    """The members that learn from the labelled documents."""
    learners: list[Learner] = [(partial(_solve_words, ("words", "naive Bayes"), seed), design.words)]
    if design.characters is not None:
        learners.append((partial(_solve_characters, "characters", seed), design.characters))
        learners.append((partial(_solve_plain, "plain words", seed), design.words))
    if design.vectors is not None:
        learners.append((partial(_solve_plain, "encoder", seed), centred_matrix(design.vectors)))
    members = fit_one_vs_rest(learners, folds, "Learning from the labels")
    if design.vectors is not None:
        members["encoder"] = uncentred(members["encoder"], design.vectors)
        members["encoder discriminant"] = discriminant_member(design.vectors, folds)
    if design.topics is not None:
        members["topics"] = design.topics.member(folds)
    return members


def fit_students(design: Design, guessed: Sequence[Fold], seed: int) -> dict[str, Member]:
    """The members that learn from guessed labels too."""
    members: dict[str, Member] = {}
    for solve, matrix in (
        (partial(_solve_words, ("self-training", "self-trained naive Bayes"), seed), design.words),
        (partial(_solve_characters, "self-trained characters", seed), design.characters),
    ):
        if matrix is not None:
            common = np.bincount(matrix.indices, minlength=matrix.shape[1]) >= _LEAST_STUDENT_DOCUMENTS
            fitted = fit_one_vs_rest(
                [(solve, matrix[:, common])], guessed, "Learning from the unlabelled rows"
            )
            members |= {name: member._replace(features=common) for name, member in fitted.items()}
    if design.vectors is not None:
        members["self-trained encoder"] = discriminant_member(design.vectors, guessed)
    return members


def _solve_words(names: tuple[str, str], seed: int, matrix: csr_array, problems: Problems) -> Solutions:
    counts = FeatureCounts(matrix, problems)
    yield names[0], *fit_svm(matrix, problems, word_scales(counts.ratios()), seed)
    yield names[1], *counts.complement()


def _solve_characters(name: str, seed: int, matrix: csr_array, problems: Problems) -> Solutions:
    scales = character_scales(FeatureCounts(matrix, problems).ratios())
    cost = 1 if matrix.shape[0] <= _MANY_DOCUMENTS else _COST_ON_MANY
    yield name, *fit_svm(matrix, problems, scales, seed, cost, _CHARACTER_BALANCE)


def _solve_plain(name: str, seed: int, matrix: csr_array, problems: Problems) -> Solutions:
    yield name, *fit_svm(matrix, problems, equal_scales(matrix.shape[1]), seed)
