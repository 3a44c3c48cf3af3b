"""Average the classifiers that the shards have learned."""

from dataclasses import replace
from functools import reduce
from typing import NamedTuple

import numpy as np

from topicboost.corpus.corpus import Part
from topicboost.evaluation.metrics import Evaluation
from topicboost.model.labels import Calibration, Labels
from topicboost.model.model import Model
from topicboost.parallel.shards import Shards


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
    total = fits.map(_without_held_out).fold(_added).only()
    for array in total[:4] if len(fits) > 1 else ():
        array /= len(fits)
    return total


def merged(evaluations: Shards[Evaluation]) -> Evaluation:
    return reduce(Evaluation.merge, evaluations.fetch())


def _without_held_out(fit: ShardFit) -> ShardFit:
    return fit._replace(held_out=HeldOut(np.empty(0), np.empty(0)))


def _added(first: ShardFit, second: ShardFit) -> ShardFit:
    weights, bias, calibration, thresholds = map(np.add, first[:4], second[:4])
    return first._replace(weights=weights, bias=bias, calibration=calibration, thresholds=thresholds)


def _evaluate(fit: ShardFit, part: Part, labels: Labels) -> Evaluation:
    evaluation = Evaluation(labels)
    evaluation.add(fit.held_out.probabilities, *part.labels[fit.held_out.rows].nonzero())
    return evaluation
