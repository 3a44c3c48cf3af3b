"""Fit the ensemble of one shard: make folds, fit the members, and learn from the pool if it can help."""

from typing import NamedTuple

import numpy as np

from topicboost.corpus.copies import copy_groups
from topicboost.corpus.part import EXAMPLE, Part
from topicboost.ensemble.combination import combine
from topicboost.ensemble.design import Design, Features
from topicboost.ensemble.folds import Fold, Member, validation_rows
from topicboost.ensemble.members import ROLES, VECTORS, expected_shares, fit_students, fit_supervised
from topicboost.ensemble.self_training import Unlabelled, guess_labels, with_probe
from topicboost.ensemble.validation import Validation
from topicboost.parallel.blas import single_threaded_blas
from topicboost.training.merging import ShardFit
from topicboost.training.stacking import ClassPrior

_LEAST_POOL = 20  # documents
_SPREAD_DOCUMENTS = 500  # enough to measure how far a member's scores lie apart
# A class floods the pool if this share of the pool is a surplus of it, beyond its share of the labels.
_FLOOD = 0.6
_OFFSET_STRENGTH = 30.0  # A class's own offset rests on its few held-out rows, and is mostly noise.


class Recipe(NamedTuple):
    """How to fit each shard."""

    multilabel: bool
    seed: int
    every_row: bool = False  # whether every labelled row needs held-out scores, however many there are
    distil: bool = False  # whether to leave the encoder out once it has taught the other members


def fit_shard(part: Part, features: Features, recipe: Recipe) -> ShardFit:
    """The shard's ensemble, whose weights have a row for each term, then n-gram, then encoder dimension."""
    with single_threaded_blas():
        design = features.design(part)
        groups = copy_groups(part)
        validation = _validation(part, groups, recipe)
        pool = _pool(part, groups, recipe)
        folds = [fold._replace(scored=np.append(pool.rows, fold.scored)) for fold in validation.folds]
        members = fit_supervised(design, folds, recipe.seed)
        if len(pool.rows):
            members = _with_pool(members, design, pool, validation, recipe.seed)
        n_probe = len(pool.probe) if "self-training" in members else 0
        fit = combine(members, design, validation, n_probe)
        if not recipe.distil:
            return fit
        kept = {name: member for name, member in members.items() if ROLES[name].reads != VECTORS}
        student = combine(kept, design, validation, n_probe)
        if not validation.weights.any():
            return student
        lost = validation.hits(fit.held_out.probabilities) - validation.hits(student.held_out.probabilities)
        return student._replace(distillation_cost=lost / float(validation.weights.sum()))


def _validation(part: Part, groups: np.ndarray, recipe: Recipe) -> Validation:
    """The folds and then the final fit. The copies of a text share the weight of one."""
    labelled = part.weights > 0
    from_input = labelled & (part.rows != EXAMPLE)
    once = 1 / np.bincount(groups, labelled)[groups].clip(min=1)
    weights = (part.weights * once).astype(np.float32)
    candidates = np.flatnonzero(from_input)
    every_row = recipe.every_row or recipe.multilabel  # Each label's threshold needs all its few examples.
    folds = []
    for rows in validation_rows(part.labels, candidates, groups, every_row):
        training_weights = weights.copy()
        training_weights[rows] = 0
        folds.append(Fold(part.labels, training_weights, rows))
    sample = np.arange(0, len(weights), len(weights) // _SPREAD_DOCUMENTS + 1)
    folds.append(Fold(part.labels, weights, sample))

    log_counts = np.log(part.labels.T @ (once * from_input) + 1)
    log_totals = np.log(part.labels.T @ (weights * from_input) + 1)
    return Validation.of(
        folds, ClassPrior(log_counts, log_totals - log_counts, _OFFSET_STRENGTH), recipe.multilabel
    )


def _pool(part: Part, groups: np.ndarray, recipe: Recipe) -> Unlabelled:
    """The unlabelled documents to guess labels for."""
    rows = np.flatnonzero(part.weights == 0)
    # In multi-label data, only an encoder knows enough to teach what the labels have not.
    if len(rows) < _LEAST_POOL or (recipe.multilabel and not part.vectors.shape[1]):
        rows = rows[:0]
    rows = rows[np.argsort(groups[rows], kind="stable")]
    return Unlabelled(rows, 1 / np.bincount(groups[rows])[groups[rows]])


def _with_pool(
    members: dict[str, Member], design: Design, pool: Unlabelled, validation: Validation, seed: int
) -> dict[str, Member]:
    """The members and their students; or, if the pool would mislead, none that has learned from it."""
    without_pool = {name: member for name, member in members.items() if name != "topics"}
    scores = {name: member.scores for name, member in members.items()}
    stack = validation.stack(scores, expected_shares(validation.trust))
    first_guess = [stack.scores(own) for own in zip(*scores.values(), strict=True)]
    if _is_flooded(pool, first_guess[-1], validation):
        return without_pool
    shares = validation.shares(scores, stack)
    encoder_share = sum(share for name, share in shares.items() if ROLES[name].reads == VECTORS)
    guessed = guess_labels(design, pool, first_guess, encoder_share, validation)
    students = fit_students(design, with_probe(guessed, pool), seed)
    # More held-out rows lost than chance would explain: the pool is about something else.
    before, after = (validation.held_out(own.scores) for own in (members["words"], students["self-training"]))
    lost = validation.hits(before) - validation.hits(after)
    return without_pool if lost > np.sqrt(validation.weights.sum()) / 2 else members | students


def _is_flooded(pool: Unlabelled, scores: np.ndarray, validation: Validation) -> bool:
    """Whether one class fills the pool but not the labels. Its misjudged rows would swamp the others."""
    if validation.multilabel or not validation.weights.any():
        return False
    guesses = scores[: len(pool.rows)].argmax(axis=1)
    in_pool = np.bincount(guesses, pool.weights, scores.shape[1]) / pool.weights.sum()
    in_labels = validation.labels.T @ validation.weights / validation.weights.sum()
    return bool((in_pool - in_labels > _FLOOD * (1 - in_labels)).any())
