"""Average the classifiers that the shards have learned."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from topicboost.corpus.corpus import Part
from topicboost.model.labels import Calibration, Labels
from topicboost.model.model import Model
from topicboost.parallel.shards import Shards


class HeldOut(NamedTuple):
    """Probabilities for labelled documents, each from a classifier that never saw its label."""

    rows: np.ndarray  # positions in the shard
    probabilities: np.ndarray


class ShardFit(NamedTuple):
    """The linear classifier that one shard gives."""

    weights: np.ndarray
    bias: np.ndarray
    calibration: np.ndarray
    thresholds: np.ndarray  # empty unless the data is multi-label
    held_out: HeldOut
    members: dict[str, float] | None = None  # each member's share of the weight
    distillation_cost: float | None = None  # the held-out accuracy that leaving out an encoder lost
    preferences: np.ndarray | None = None  # see `Labels`
    damping: float = 1.0  # see `GuessedTexts`

    def calibrated(self, labels: Labels) -> Labels:
        """`labels` with this fit's calibration and thresholds."""
        calibration = Calibration(*self.calibration.tolist())
        thresholds = self.thresholds if labels.multilabel else None
        return replace(labels, calibration=calibration, thresholds=thresholds, preferences=self.preferences)


class Trained(NamedTuple):
    """A model, with the shards that it was trained on and what each of them gave."""

    model: Model
    shards: Shards[Part]
    fits: Shards[ShardFit]


def average(fits: Shards[ShardFit]) -> ShardFit:
    """The mean of the fits. Shards are even samples, so each is a noisy estimate of the same weights."""
    total = fits.map(_without_held_out).fold(_added).only()
    if len(fits) > 1:
        for array in (total.weights, total.bias, total.calibration, total.thresholds):
            array /= len(fits)
    return total


def _without_held_out(fit: ShardFit) -> ShardFit:
    return fit._replace(held_out=HeldOut(np.empty(0), np.empty(0)))


def _added(first: ShardFit, second: ShardFit) -> ShardFit:
    return first._replace(
        weights=first.weights + second.weights,
        bias=first.bias + second.bias,
        calibration=first.calibration + second.calibration,
        thresholds=first.thresholds + second.thresholds,
    )
