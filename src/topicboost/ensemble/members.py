"""The members of the ensemble, and the fitting of those that a shard's design allows."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from scipy.sparse import csr_array

from topicboost.ensemble.design import Design
from topicboost.ensemble.encoder_member import centred_matrix, discriminant_member, uncentred
from topicboost.ensemble.folds import Fold, Member
from topicboost.ensemble.naive_bayes import FeatureCounts
from topicboost.ensemble.one_vs_rest import Learner, Problems, Solutions, fit_one_vs_rest
from topicboost.ensemble.svm import character_scales, equal_scales, fit_svm, word_scales

TERMS, NGRAMS, VECTORS = range(3)


class Role(NamedTuple):
    """A member's place in the ensemble."""

    reads: int  # the features that its weights are for
    share: float  # its usual weight beside the others, which holds when labels are too few to tell


ROLES = {
    "words": Role(TERMS, 1),
    "naive Bayes": Role(TERMS, 1),
    "characters": Role(NGRAMS, 2),
    "topics": Role(TERMS, 3),
    "encoder": Role(VECTORS, 2),
    "encoder discriminant": Role(VECTORS, 6),
    "self-training": Role(TERMS, 4),
    "self-trained characters": Role(NGRAMS, 4),
    "self-trained encoder": Role(VECTORS, 8),
}
SHARES = {name: role.share for name, role in ROLES.items()}


def fit_supervised(design: Design, folds: Sequence[Fold], seed: int) -> dict[str, Member]:
    """The members that learn from the labelled documents."""
    learners: list[Learner] = [(partial(_solve_words, "words", "naive Bayes", seed), design.words)]
    if design.characters is not None:
        learners.append((partial(_solve_characters, "characters", seed), design.characters))
    if design.vectors is not None:
        learners.append((partial(_solve_vectors, "encoder", seed), centred_matrix(design.vectors)))
    members = fit_one_vs_rest(learners, folds, "Learning from the labels")
    if design.vectors is not None:
        members["encoder"] = uncentred(members["encoder"], design.vectors)
        members["encoder discriminant"] = discriminant_member(design.vectors, folds)
    if design.topics is not None:
        members["topics"] = design.topics.member(folds)
    return members


def fit_students(design: Design, guessed: Sequence[Fold], seed: int) -> dict[str, Member]:
    """The members that learn from guessed labels too."""
    learners: list[Learner] = [(partial(_solve_words, "self-training", None, seed), design.words)]
    if design.characters is not None:
        learners.append((partial(_solve_characters, "self-trained characters", seed), design.characters))
    members = fit_one_vs_rest(learners, guessed, "Learning from the unlabelled rows")
    if design.vectors is not None:
        members["self-trained encoder"] = discriminant_member(design.vectors, guessed)
    return members


def _solve_words(
    name: str, bayes_name: str | None, seed: int, matrix: csr_array, problems: Problems
) -> Solutions:
    counts = FeatureCounts(matrix, problems)
    yield name, *fit_svm(matrix, problems, word_scales(counts.ratios()), seed)
    if bayes_name:
        yield bayes_name, *counts.complement()


def _solve_characters(name: str, seed: int, matrix: csr_array, problems: Problems) -> Solutions:
    yield name, *fit_svm(matrix, problems, character_scales(FeatureCounts(matrix, problems).ratios()), seed)


def _solve_vectors(name: str, seed: int, matrix: csr_array, problems: Problems) -> Solutions:
    yield name, *fit_svm(matrix, problems, equal_scales(matrix.shape[1]), seed)
