"""Weigh the members on held-out scores, calibrate their sum, and add them into one weight matrix."""

import numpy as np

from topicboost.ensemble.design import Design
from topicboost.ensemble.folds import Member
from topicboost.ensemble.members import ROLES, expected_shares
from topicboost.ensemble.thresholds import fit_thresholds
from topicboost.ensemble.validation import Scores, Validation
from topicboost.parallel.threads import thread_map
from topicboost.training.calibration import cautious_calibration, fit_calibration
from topicboost.training.merging import HeldOut, ShardFit
from topicboost.training.stacking import Stack

_CROSS_FITTED_ROWS = 2_000  # On more rows than this, the stack cannot flatter itself by a tenth of a point.
# With all the documents, scores grow faster than accuracy does, and would be a little too confident.
# They are shrunk by this power of the share of the documents that a fold trains on.
_SHRINKAGE_POWER = 0.25


def combine(members: dict[str, Member], design: Design, validation: Validation) -> ShardFit:
    """The stacked ensemble of `members`."""
    scores = {name: member.scores for name, member in members.items()}
    stack, held_out = _cross_fit(scores, validation)
    multilabel = validation.multilabel
    if validation.weights.any():
        calibration = fit_calibration(held_out, validation.labels, validation.weights, multilabel)
    else:
        n_scored = len(validation.folds[-1].scored)
        calibration = cautious_calibration(stack.scores([own[-1][-n_scored:] for own in scores.values()]))
    probabilities = calibration.probabilities(held_out, multilabel)
    thresholds = np.empty(0)
    if multilabel:
        thresholds = fit_thresholds(
            probabilities, validation.labels.astype(bool).toarray(), validation.weights
        )
    return ShardFit(
        *_added(members, stack, design, validation, held_out),
        np.array(calibration),
        thresholds,
        HeldOut(validation.rows, probabilities),
        validation.shares(scores, stack),
    )


def _cross_fit(members: dict[str, Scores], validation: Validation) -> tuple[Stack, np.ndarray]:
    """The stack, and held-out scores that come from a stack which did not see their rows either.

    Scored on the few rows that it was fitted to, a stack looks several points better than it is.
    """
    numbers = range(len(validation.folds) - 1 if len(validation.rows) < _CROSS_FITTED_ROWS else 0)
    stack, *others = thread_map(lambda number: validation.stack(members, expected_shares(validation.trust), number), [-1, *numbers])
    held_out = [validation.held_out(scores) for scores in members.values()]
    stacked = stack.scores(held_out)
    for number, other in enumerate(others):
        own = validation.fold_numbers == number
        stacked[own] = other.scores([scores[own] for scores in held_out])
    return stack, stacked


def _added(
    members: dict[str, Member], stack: Stack, design: Design, validation: Validation, held_out: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The weights and bias of the stack's sum."""
    first, final = validation.folds[0], validation.folds[-1]
    trained_share = max(first.weights.sum() / max(final.weights.sum(), 1e-9), 0.5)
    shrinkage = np.float32(trained_share**_SHRINKAGE_POWER)
    weights = np.zeros((sum(design.widths), len(stack.offsets)), np.float32)
    blocks = np.split(weights, np.cumsum(design.widths[:-1]))
    bias = stack.offsets.copy()
    for (name, member), weight in zip(members.items(), stack.weights, strict=True):
        if weight > 0:
            blocks[ROLES[name].reads][member.features] += shrinkage * weight * member.weights
        bias += weight * member.bias
    # Towards each class's mean score. Towards zero would make rare classes likelier.
    typical = held_out.mean(axis=0) if len(held_out) else bias
    return weights, shrinkage * bias + (1 - shrinkage) * typical
