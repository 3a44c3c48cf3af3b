"""Whether a file has changed: whether clearly more of its rows are unfamiliar than should be."""

from collections.abc import Iterable
from math import lgamma

import numpy as np

from topicboost.model.familiarity import Familiarity

_TESTS = (
    (1.0, 0.001),  # Files are checked often, and false alarms would teach their reader to ignore them.
    (1.5, 0.05),  # A new sample of the same subjects is never quite like the old, so some excess is no news.
)
"""Multiples of the expected share, each with the significance level at which a file must exceed it."""


class UnfamiliarTally:
    """Counts the unfamiliar rows of a file, batch by batch. With no `familiarity` nothing is expected."""

    def __init__(self, familiarity: Familiarity | None) -> None:
        self._familiarity = familiarity
        self.rows = 0
        self.unfamiliar = 0

    def add(self, flags: Iterable[bool]) -> None:
        """Count rows, given whether each is unfamiliar."""
        marked = flags if isinstance(flags, np.ndarray) else np.fromiter(flags, bool)
        self.rows += len(marked)
        self.unfamiliar += int(marked.sum())

    @property
    def share(self) -> float:
        """The share of the rows that are unfamiliar."""
        return self.unfamiliar / max(self.rows, 1)

    @property
    def expected(self) -> float:
        """The share to expect of rows that are like the training documents."""
        own = self._familiarity
        return 0.0 if own is None else own.n_marked / (own.n_held_out + 1)

    @property
    def changed(self) -> bool:
        """Whether the excess is larger than is tolerated, beyond chance."""
        own = self._familiarity
        if own is None:
            return False
        for multiple, level in _TESTS:
            tolerated = min(round(multiple * own.n_marked), own.n_held_out)
            if _chance(self.unfamiliar, self.rows, tolerated, own.n_held_out) >= level:
                return False
        return True

    def describe(self) -> str:
        """The finding, for a file that has changed."""
        return (
            f"{self.unfamiliar:,} of {self.rows:,} rows ({self.share:.0%}) are unlike the training "
            f"documents, where about {self.expected:.0%} would be usual. They may be of a new kind, and the "
            "accuracy that training estimated does not apply to them."
        )


def _chance(found: int, rows: int, n_marked: int, n_held_out: int) -> float:
    """The probability of `found` or more unfamiliar rows, if all are like the held-out ones.

    The cut is uncertain too. So rank the held-out and the new rows together, least familiar first: this is
    the chance that fewer than `n_marked` held-out ones are among the first `found + n_marked - 1`.
    """
    first = found + n_marked - 1
    all_ways = _log_choose(rows + n_held_out, first)
    possible = range(max(0, first - rows), n_marked)
    ways = [_log_choose(n_held_out, held) + _log_choose(rows, first - held) for held in possible]
    return float(np.exp(np.array(ways) - all_ways).sum())


def _log_choose(n: int, k: int) -> float:
    return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)
