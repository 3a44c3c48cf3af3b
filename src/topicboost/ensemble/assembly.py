"""Fit the members to one shard, weigh them on held-out scores, and add them into one weight matrix."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from topicboost.corpus.copies import copy_groups
from topicboost.corpus.part import EXAMPLE, Part
from topicboost.ensemble.design import Design, Features
from topicboost.ensemble.folds import Fold, Member, validation_rows
from topicboost.ensemble.members import READS, fit_members
from topicboost.ensemble.thresholds import fit_thresholds
from topicboost.parallel.blas import single_threaded_blas
from topicboost.parallel.threads import thread_map
from topicboost.training.calibration import fit_calibration
from topicboost.training.merging import HeldOut, ShardFit
from topicboost.training.stacking import ClassPrior, Stack, fit_stack, spread

LEAST_UNLABELLED = 20
_SPREAD_DOCUMENTS = 500  # enough to measure how far a member's scores lie apart
_CROSS_FITTED_ROWS = 2_000  # On more rows than this, the stack cannot flatter itself by a tenth of a point.
_SHRINKAGE = 0.25


class Recipe(NamedTuple):
    """How to fit each shard."""

    multilabel: bool
    seed: int
    every_row: bool = False  # whether every labelled row needs held-out scores, however many there are


class Validation(NamedTuple):
    """The held-out rows of all folds, in the shard's order."""

    rows: np.ndarray
    folds: np.ndarray  # each row's fold
    order: np.ndarray  # which brings the folds' scores, end to end, into this order
    labels: csr_array
    weights: np.ndarray

    @classmethod
    def of(cls, folds: Sequence[Fold], multilabel: bool) -> "Validation":
        """The rows that `folds`, without the final fit, hold out."""
        *held, final = folds
        rows = np.concatenate([np.empty(0, np.int64), *(fold.scored for fold in held)])
        numbers = np.repeat(np.arange(len(held)), [len(fold.scored) for fold in held])
        order = np.argsort(rows)
        rows, numbers = rows[order], numbers[order]
        labels, weights = final.labels[rows], final.weights[rows]
        if not multilabel and held:
            # A row whose class its fold never saw could not have been got right, and would only mislead.
            seen = np.array([fold.labels.T @ fold.weights > 0 for fold in held])
            weights = weights * seen[numbers, labels.indices]
        return cls(rows, numbers, order, labels, weights)

    def scores(self, member: Member) -> np.ndarray:
        """The member's held-out scores."""
        return np.concatenate([member.scores[-1][:0], *member.scores[:-1]])[self.order]

    def hits(self, scores: np.ndarray) -> float:
        """The weight of the rows for which `scores` rank a true label first."""
        return float(self.labels.toarray()[np.arange(len(scores)), scores.argmax(axis=1)] @ self.weights)


def fit_shard(part: Part, features: Features, recipe: Recipe) -> ShardFit:
    """The ensemble of one shard. Its weights have a row for each term, then each n-gram, then each dimension."""
    with single_threaded_blas():
        design = features.design(part)
        groups = copy_groups(part)
        folds = _folds(part, groups, recipe.every_row)
        pool = np.flatnonzero(part.weights == 0)
        if recipe.multilabel or len(pool) < LEAST_UNLABELLED:
            pool = pool[:0]
        members = fit_members(design, folds, pool, recipe.seed)
        validation = Validation.of(folds, recipe.multilabel)
        if "self-training" in members and _pool_misleads(members, validation):
            del members["self-training"], members["topics"]
        return _stacked(members, design, validation, _class_prior(part, folds[-1]), recipe.multilabel)


def _folds(part: Part, groups: np.ndarray, every_row: bool) -> list[Fold]:
    """The folds and then the final fit. The copies of a text share the weight of one."""
    labelled = part.weights > 0
    copies = np.bincount(groups, labelled)[groups].clip(min=1)
    weights = (part.weights / copies).astype(np.float32)
    candidates = np.flatnonzero(labelled & (part.rows != EXAMPLE))
    folds = []
    for rows in validation_rows(part.labels, candidates, groups, every_row):
        training_weights = weights.copy()
        training_weights[rows] = 0
        folds.append(Fold(part.labels, training_weights, rows))
    sample = candidates if len(candidates) else np.arange(len(weights))
    return [*folds, Fold(part.labels, weights, sample[:: len(sample) // _SPREAD_DOCUMENTS + 1])]


def _class_prior(part: Part, final: Fold) -> ClassPrior:
    from_input = (part.weights > 0) & (part.rows != EXAMPLE)
    weighted = final.weights * from_input
    unweighted = np.divide(weighted, part.weights, out=np.zeros_like(weighted), where=from_input)
    log_counts, log_weighted = (np.log(part.labels.T @ weights + 1) for weights in (unweighted, weighted))
    return ClassPrior(log_counts, log_weighted - log_counts)


def _pool_misleads(members: dict[str, Member], validation: Validation) -> bool:
    """Whether self-training loses more held-out rows than chance would, as when the pool is of another kind."""
    with_pool, without = (validation.scores(members[name]) for name in ("self-training", "words"))
    return validation.hits(without) - validation.hits(with_pool) > np.sqrt(validation.weights.sum()) / 2


def _stacked(
    members: dict[str, Member], design: Design, validation: Validation, prior: ClassPrior, multilabel: bool
) -> ShardFit:
    held_out = [validation.scores(member) for member in members.values()]
    spreads = [spread(member.scores[-1]) for member in members.values()]

    def stack_without(fold: int) -> Stack:
        weights = validation.weights * (validation.folds != fold)
        return fit_stack(held_out, spreads, validation.labels, weights, multilabel=multilabel, prior=prior)

    # Scored on the rows that it was fitted to, a stack looks several points better than it is.
    cross_fitted = np.unique(validation.folds).tolist() if len(validation.rows) < _CROSS_FITTED_ROWS else []
    stack, *others = thread_map(stack_without, [-1, *cross_fitted])
    scores = stack.scores(held_out)
    for fold, other in zip(cross_fitted, others, strict=True):
        own = validation.folds == fold
        scores[own] = other.scores([member[own] for member in held_out])

    calibration = fit_calibration(scores, validation.labels, validation.weights, multilabel)
    probabilities = calibration.probabilities(scores, multilabel)
    thresholds = np.empty(0)
    if multilabel:
        thresholds = fit_thresholds(
            probabilities, validation.labels.astype(bool).toarray(), validation.weights
        )

    # With all the documents, scores grow faster than accuracy does, and would be a little too confident.
    shrinkage = (2 / 3 if len(validation.rows) >= 1000 else 0.8) ** _SHRINKAGE
    weights = np.zeros((sum(design.widths), len(stack.offsets)), np.float32)
    blocks = np.split(weights, np.cumsum(design.widths[:-1]))
    bias = stack.offsets.copy()
    for (name, member), weight in zip(members.items(), stack.weights, strict=True):
        blocks[READS[name]] += np.multiply(member.weights, shrinkage * weight, out=member.weights)
        typical = validation.scores(member).mean(axis=0) if len(validation.rows) else 0
        bias += weight * (shrinkage * member.bias + (1 - shrinkage) * typical)
    shares = stack.weights * spreads
    named_shares = dict(zip(members, (shares / shares.sum()).tolist(), strict=True))
    return ShardFit(
        weights,
        bias,
        np.array(calibration),
        thresholds,
        HeldOut(validation.rows, probabilities),
        named_shares,
    )
