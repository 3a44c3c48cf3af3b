"""The levels of multi-level naive Bayes, merged and split by relative entropy (§3.2)."""

import numpy as np
from scipy.special import rel_entr

from topicboost.text.levels import QUARTERS, SLOTS

# In bits. The paper names both bounds and gives no values. These set titles and first paragraphs apart.
LOWER_BOUND, UPPER_BOUND = 0.01, 0.04
_SMOOTHING = 0.5  # A feature that only one side has would make the divergence infinite.

Level = list[int]
"""Neighbouring slots."""


def relative_entropy(first: np.ndarray, second: np.ndarray) -> float:
    """The mean of the two Kullback–Leibler divergences between feature counts, in bits.

    Two samples of one distribution differ by about (features - 1) / 2 × (1/m + 1/n) nats by chance alone,
    so that much is taken off.
    """
    used = first + second > 0
    p, q = first[used] + _SMOOTHING, second[used] + _SMOOTHING
    p, q = p / p.sum(), q / q.sum()
    divergence = (rel_entr(p, q) + rel_entr(q, p)).sum() / 2
    chance = (used.sum() - 1) / 2 * (1 / max(first.sum(), 1) + 1 / max(second.sum(), 1))
    return max(0.0, float(divergence - chance) / np.log(2)) if used.any() else 0.0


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
        if first and distance(first, second) > upper:
            return split(first) + split(second)
        return [level]

    zones = [list(range(start, start + QUARTERS)) for start in range(0, SLOTS, QUARTERS)]
    pieces = [piece for zone in zones if slot_counts[zone].any() for piece in split(zone)]
    levels: list[Level] = []
    for piece in pieces:
        if levels and distance(levels[-1], piece) < lower:
            levels[-1] = levels[-1] + piece
        else:
            levels.append(piece)
    return levels
