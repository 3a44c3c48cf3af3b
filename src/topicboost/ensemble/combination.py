"""Weigh the members on held-out scores, calibrate their sum, and add them into one weight matrix."""

from collections.abc import Mapping

import numpy as np

from topicboost.ensemble.design import Design
from topicboost.ensemble.folds import Member
from topicboost.ensemble.members import ROLES, expected_shares
from topicboost.ensemble.thresholds import fit_thresholds
from topicboost.ensemble.validation import Scores, Validation
from topicboost.model.labels import Calibration, prefer_rare
from topicboost.parallel.threads import thread_map
from topicboost.training.calibration import cautious_calibration, damping, fit_calibration
from topicboost.training.merging import HeldOut, ShardFit
from topicboost.training.stacking import ClassPrior, Stack

_CROSS_FITTED_ROWS = 2_000  # On more rows than this, the stack cannot flatter itself by a tenth of a point.
# With all the documents, scores grow faster than accuracy does, and would be a little too confident.
# They are shrunk by this power of the share of the documents that a fold trains on.
_SHRINKAGE_POWER = 0.25
# A right answer adds to accuracy, and to macro-F1 in inverse proportion to its class's share. Close calls are
# decided by their sum at this weight, which gains up to three points of macro-F1 and costs a third of a point
# of accuracy at most. The limit keeps a very rare class from winning on a small probability.
_MACRO_WEIGHT, _MOST_PREFERENCE = 0.6, 6.0


def combine(members: dict[str, Member], design: Design, validation: Validation, n_probe: int) -> ShardFit:
    """The stacked ensemble of `members`, whose scores in each fold start with `n_probe` rows of the pool."""
    scores = {name: member.scores for name, member in members.items()}
    stack, held_out = _cross_fit(scores, validation)
    multilabel = validation.multilabel
    if validation.weights.any():
        calibration = fit_calibration(held_out, validation.labels, validation.weights, multilabel)
    else:
        n_scored = len(validation.folds[-1].scored)
        calibration = cautious_calibration(stack.scores([own[-1][-n_scored:] for own in scores.values()]))
    probabilities = calibration.probabilities(held_out, multilabel)
    thresholds, preferences = np.empty(0), None
    if multilabel:
        truth = validation.labels.astype(bool).toarray()
        thresholds = fit_thresholds(probabilities, truth, validation.weights)
    else:
        preferences = _preferences(validation.prior)
        probabilities = prefer_rare(probabilities, preferences)
    shrinkage = 1.0 if multilabel else _shrinkage(validation)  # Thresholds were fitted to unshrunk scores.
    return ShardFit(
        *_added(members, stack, design, held_out, shrinkage),
        np.array(calibration),
        thresholds,
        HeldOut(validation.rows, probabilities),
        validation.shares(scores, stack),
        preferences=preferences,
        damping=1.0 if multilabel else _damping(scores, stack, calibration, n_probe, shrinkage),
    )


def _preferences(prior: ClassPrior) -> np.ndarray:
    sizes = np.exp(prior.log_counts + prior.log_weights)
    return (1 + _MACRO_WEIGHT * sizes.mean() / sizes).clip(max=_MOST_PREFERENCE)


def _shrinkage(validation: Validation) -> float:
    first, final = (float(fold.weights.sum()) for fold in (validation.folds[0], validation.folds[-1]))
    return max(first / final, 0.5) ** _SHRINKAGE_POWER if final else 1.0


def _damping(
    members: Mapping[str, Scores], stack: Stack, calibration: Calibration, n_probe: int, shrinkage: float
) -> float:
    """What makes the final fit no surer of the probe than the folds are, which did not learn its guesses."""
    if not n_probe:
        return 1.0
    *folds, final = (
        stack.scores([scores[:n_probe] for scores in own]) for own in zip(*members.values(), strict=True)
    )
    if not folds:
        return 1.0
    confidence = calibration.probabilities(np.concatenate(folds), False).max(axis=1).mean()
    return damping(shrinkage * final, calibration, confidence)


def _cross_fit(members: Mapping[str, Scores], validation: Validation) -> tuple[Stack, np.ndarray]:
    """The stack, and held-out scores that come from a stack which did not see their rows either.

    Scored on the few rows that it was fitted to, a stack looks several points better than it is.
    """
    numbers = range(len(validation.folds) - 1 if len(validation.rows) < _CROSS_FITTED_ROWS else 0)
    stack, *others = thread_map(
        lambda number: validation.stack(members, expected_shares(validation.trust), number), [-1, *numbers]
    )
    held_out = [validation.held_out(scores) for scores in members.values()]
    stacked = stack.scores(held_out)
    for number, other in enumerate(others):
        own = validation.fold_numbers == number
        stacked[own] = other.scores([scores[own] for scores in held_out])
    return stack, stacked


def _added(
    members: dict[str, Member], stack: Stack, design: Design, held_out: np.ndarray, shrinkage: float
) -> tuple[np.ndarray, np.ndarray]:
    """The weights and bias of the stack's sum."""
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
