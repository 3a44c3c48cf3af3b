"""The levels of multi-level naive Bayes: merged and split by relative entropy, then weighted (§3.2)."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array, vstack
from scipy.special import rel_entr

from topicboost.ldaboost.naive_bayes import NaiveBayes, Sample
from topicboost.text.levels import QUARTERS, SLOTS
from topicboost.training.stacking import fit_vote, spread

LOWER_BOUND, UPPER_BOUND = 0.01, 0.04  # bits
_LEAST_WEIGHT = 0.2

Level = list[int]
"""Neighbouring slots."""


def relative_entropy(first: np.ndarray, second: np.ndarray) -> float:
    """The mean of the two Kullback–Leibler divergences between feature counts, in bits.

    Two samples of one distribution differ by about (features - 1) / 2 × (1/m + 1/n) nats by chance alone,
    so that much is taken off.
    """
    used = first + second > 0
    p, q = ((counts[used] + 0.5) / (counts[used] + 0.5).sum() for counts in (first, second))
    chance = (used.sum() - 1) / 2 * (1 / max(first.sum(), 1) + 1 / max(second.sum(), 1))
    return max(0.0, float((rel_entr(p, q) + rel_entr(q, p)).sum() / 2 - chance) / np.log(2))


def adapt_levels(
    slot_counts: np.ndarray, lower: float = LOWER_BOUND, upper: float = UPPER_BOUND
) -> list[Level]:
    """Start from the zones in use; split those whose halves differ, then merge neighbours that do not.

    `slot_counts` is the corpus's (slots, features) counts.
    """

    def distance(first: Level, second: Level) -> float:
        return relative_entropy(slot_counts[first].sum(axis=0), slot_counts[second].sum(axis=0))

    def split(level: Level) -> list[Level]:
        first, second = level[: len(level) // 2], level[len(level) // 2 :]
        return split(first) + split(second) if first and distance(first, second) > upper else [level]

    zones = [list(range(start, start + QUARTERS)) for start in range(0, SLOTS, QUARTERS)]
    levels: list[Level] = []
    for level in (level for zone in zones if slot_counts[zone].any() for level in split(zone)):
        if levels and distance(levels[-1], level) < lower:
            levels[-1] = levels[-1] + level
        else:
            levels.append(level)
    return levels


def weigh_levels(by_level: Sequence[Sample]) -> np.ndarray:
    """How much a token of each level counts, from how well the level's evidence predicts held-out labels.

    The average token counts 1.
    """
    whole = by_level[0]._replace(counts=sum(level.counts for level in by_level))
    halves = [np.arange(start, len(whole.classes), 2) for start in (0, 1)]
    tables = [NaiveBayes.fit(whole.take(half)).log_likelihoods for half in reversed(halves)]
    damping = 1 / np.sqrt(whole.counts.sum(axis=1)[:, None] + 1)
    evidence = [
        np.concatenate(
            [(level.counts[half] @ table) * damping[half] for half, table in zip(halves, tables, strict=True)]
        )
        for level in by_level
    ]
    identity = csr_array(np.eye(whole.n_classes, dtype=np.float32))
    labels = vstack([identity[whole.classes[half]] for half in halves], format="csr")
    vote = fit_vote(
        evidence,
        [spread(np.sum(evidence, axis=0))] * len(evidence),
        labels,
        whole.weights[np.concatenate(halves)],
    )
    sizes = np.array([level.counts.sum() for level in by_level])
    weights = vote.weights.clip(min=_LEAST_WEIGHT * np.average(vote.weights, weights=sizes))
    return weights / np.average(weights, weights=sizes)
