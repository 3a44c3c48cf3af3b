"""The few documents that a report shows, chosen from a stream of any length."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from topicboost.text.documents import OPENING_CHARACTERS, Documents

Pair = tuple[int, int]
"""A true label and a predicted one. Labels go by their place in `Evaluation.names`."""

_KEPT_CHARACTERS = 10_000  # Of each field: enough to find a telling passage in, and quick to explain.


class Case(NamedTuple):
    """One document with the model's answer. Its card shows the evidence for `label` as against `rival`."""

    row: int  # from 0, in the order given
    fields: tuple[str, ...]
    true: list[int] | None
    predicted: list[int]  # the likeliest first
    confidence: float
    unfamiliar: bool
    label: int
    rival: int | None = None

    def opening(self, characters: int = _KEPT_CHARACTERS) -> "Case":
        """The case with its fields cut short."""
        return self._replace(fields=tuple(field[:characters] for field in self.fields))

    def document(self) -> Documents:
        """The document as a model takes it."""
        return Documents(list(self.fields), len(self.fields))


class Shortlist:
    """The `size` cases of highest merit, with no text twice. Of equals, the earliest stays."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._ranked: list[tuple[float, Case]] = []

    def offer(self, merit: float, case: Case) -> None:
        """Keep the case if it is among the best so far."""
        if len(self._ranked) == self._size and merit <= self._ranked[-1][0]:
            return
        case = case.opening()
        if all(case.fields != kept.fields for _, kept in self._ranked):
            self._ranked.append((merit, case))
            self._ranked.sort(key=lambda item: -item[0])
            del self._ranked[self._size :]

    @property
    def cases(self) -> list[Case]:
        """The cases kept, the best first."""
        return [case for _, case in self._ranked]


class CaseSample:
    """A random sample of at most `size` cases from a stream of any length, whatever its batches."""

    def __init__(self, size: int) -> None:
        self.offered = 0
        self._size = size
        self._drawn: list[tuple[float, Case]] = []  # each with its lot; the lowest lots stay
        self._random = np.random.default_rng(0)

    def offer(self, cases: Sequence[Case]) -> None:
        """Give each case its chance."""
        self.offered += len(cases)
        highest = self._drawn[-1][0] if len(self._drawn) == self._size else 1
        lots = self._random.random(len(cases))
        self._drawn += [
            (lots[place], cases[place].opening(OPENING_CHARACTERS))
            for place in np.flatnonzero(lots < highest).tolist()
        ]
        self._drawn.sort(key=lambda item: item[0])
        del self._drawn[self._size :]

    @property
    def cases(self) -> list[Case]:
        """The sample, in random order."""
        return [case for _, case in self._drawn]
