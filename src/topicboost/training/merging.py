"""Average the classifiers that the shards have learned."""

from dataclasses import replace
from functools import reduce
from typing import NamedTuple

import numpy as np

from topicboost.model.evaluation import Evaluation
from topicboost.model.frozen import Model
from topicboost.model.labels import Calibration, Labels
from topicboost.parallel.shards import Shards
from topicboost.training.corpus import Part


class HeldOut(NamedTuple):
    """Probabilities for labelled documents, each from a classifier that never saw its label."""

    rows: np.ndarray  # positions in the shard
    probabilities: np.ndarray


class ShardFit(NamedTuple):
    weights: np.ndarray
    bias: np.ndarray
    calibration: np.ndarray
    thresholds: np.ndarray  # empty unless documents have several labels
    held_out: HeldOut
    says: dict[str, float] | None = None

    def calibrated(self, labels: Labels) -> Labels:
        thresholds = self.thresholds if labels.multilabel else None
        return replace(labels, calibration=Calibration(*self.calibration.tolist()), thresholds=thresholds)


class Trained(NamedTuple):
    model: Model
    shards: Shards[Part]
    fits: Shards[ShardFit]

    def held_out(self) -> Evaluation:
        return merged(self.fits.map(_evaluate, self.shards, self.model.labels))


def average(fits: Shards[ShardFit]) -> ShardFit:
    """The mean of the fits. Shards are even samples, so each is a noisy estimate of the same weights."""
    each_fit = fits.map(_without_held_out).fetch()
    first = next(each_fit)
    if len(fits) == 1:
        return first
    sums = [array.copy() for array in first[:4]]
    for fit in each_fit:
        for total, array in zip(sums, fit[:4], strict=True):
            total += array
    weights, bias, calibration, thresholds = (np.divide(total, len(fits), out=total) for total in sums)
    return ShardFit(weights, bias, calibration, thresholds, first.held_out, first.says)


def merged(evaluations: Shards[Evaluation]) -> Evaluation:
    return reduce(Evaluation.merge, evaluations.fetch())


def _without_held_out(fit: ShardFit) -> ShardFit:
    return fit._replace(held_out=HeldOut(*(array[:0].copy() for array in fit.held_out)))


def _evaluate(fit: ShardFit, part: Part, labels: Labels) -> Evaluation:
    evaluation = Evaluation(labels)
    evaluation.add(fit.held_out.probabilities, *part.labels[fit.held_out.rows].nonzero())
    return evaluation
