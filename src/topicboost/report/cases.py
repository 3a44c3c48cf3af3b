"""The few documents that a report shows, chosen from a stream of any length."""

from collections import Counter
from typing import NamedTuple

from topicboost.text.documents import Documents

UNLABELLED = -1
Pair = tuple[int, int]
"""A true label, or `UNLABELLED`, and a predicted one. Labels go by their place in `Evaluation.names`."""

_KEPT_CHARACTERS = 10_000
_MOST_PAIRS, _PER_PAIR = 2_000, 3


class Case(NamedTuple):
    row: int  # from 0, in the order given
    fields: tuple[str, ...]
    true: list[int] | None
    predicted: list[int]
    confidence: float
    pair: Pair  # the evidence to show: for the second label, as against the first

    def opening(self) -> "Case":
        return self._replace(fields=tuple(field[:_KEPT_CHARACTERS] for field in self.fields))

    def document(self) -> Documents:
        return Documents(list(self.fields), len(self.fields))


class Shortlist:
    """The `size` cases of highest merit, with no text twice. Of equals, the earliest stays."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._ranked: list[tuple[float, Case]] = []

    def offer(self, merit: float, case: Case) -> None:
        if len(self._ranked) == self._size and merit <= self._ranked[-1][0]:
            return
        case = case.opening()
        if all(case.fields != kept.fields for _, kept in self._ranked):
            self._ranked = sorted([*self._ranked, (merit, case)], key=lambda item: -item[0])[: self._size]

    @property
    def cases(self) -> list[Case]:
        return [case for _, case in self._ranked]


class CasesByPair:
    """How many documents each pair of labels has, and the most confident of them."""

    def __init__(self) -> None:
        self.counts: Counter[Pair] = Counter()
        self.shortlists: dict[Pair, Shortlist] = {}

    def offer(self, case: Case) -> None:
        self.counts[case.pair] += 1
        if case.pair not in self.shortlists:
            self.shortlists[case.pair] = Shortlist(_PER_PAIR)
        self.shortlists[case.pair].offer(case.confidence, case)

    def prune(self) -> None:
        """Drop the documents of the rarest pairs, of which hundreds of labels make too many to hold."""
        for pair in sorted(self.shortlists, key=lambda pair: -self.counts[pair])[_MOST_PAIRS:]:
            del self.shortlists[pair]
