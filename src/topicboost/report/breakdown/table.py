"""A breakdown as the report shows it: a chart of the main labels, a table of all, and what stands out."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from topicboost.report.breakdown.groups import Grouping, group_values
from topicboost.report.breakdown.peaks import find_peaks
from topicboost.report.breakdown.tally import Breakdown
from topicboost.text.documents import Label

_COLOURS = 8  # The style sheet has as many that are easy to tell apart.
_MOST_GREY = 0.65  # If the labels without a colour hold more than this share, they would flatten the chart.
_AXIS_STEPS = 5


class Series(NamedTuple):
    """One label's documents in each group."""

    name: str
    counts: list[int]
    label: int | None  # its place among the names, or past their end for the rows that are no label
    colour: str  # its place among the chart's colours, or "other"


class BreakdownTable:
    """Each label's count in each group. `unfamiliar_apart` gives unfamiliar predictions their own row."""

    def __init__(self, breakdown: Breakdown, names: Sequence[Label], unfamiliar_apart: bool) -> None:
        self.column = breakdown.column
        self.grouping = group_values(breakdown)
        self.documents = [group.outcomes.total() for group in self.grouping.groups]
        counts = _counts(self.grouping, len(names), unfamiliar_apart)
        largest_first = [row for row in np.argsort(-counts.sum(axis=1), kind="stable") if counts[row].any()]
        counts = counts[largest_first]

        real = [group.name for group in self.grouping.groups if not group.leftover]
        self._n_real = len(real)
        compared = np.array(self.documents[: len(real)])
        self.peaks = find_peaks(counts[:, : len(real)], compared, real, self.grouping.period)

        # The labels that stand out get a colour first, and then the largest.
        candidates = dict.fromkeys([*(peak.row for peak in self.peaks), *range(len(counts))])
        coloured = sorted(list(candidates)[:_COLOURS])
        colours = {row: str(colour) for colour, row in enumerate(coloured)}
        row_names = [*map(str, names), "(no label)", "(unfamiliar)"]
        self.rows = [
            Series(row_names[label], counts[row].tolist(), int(label), colours.get(row, "other"))
            for row, label in enumerate(largest_first)
        ]

        self.chart = [self.rows[row] for row in coloured]
        rest = np.delete(counts, coloured, axis=0)
        self.n_uncharted = len(rest)
        if 0 < rest.sum() <= _MOST_GREY * counts.sum():
            self.chart.append(Series(f"{len(rest):,} more", rest.sum(axis=0).tolist(), None, "other"))
            self.n_uncharted = 0

    def axis(self) -> list[int]:
        """The grid of the chart over time: counts from 0, in steps of 1, 2 or 5 times a power of ten."""
        highest = max(int(self._charted()[: self._n_real].max()), 1)
        power = 10 ** max(0, math.floor(math.log10(highest / _AXIS_STEPS)))
        step = next(factor * power for factor in (1, 2, 5, 10) if _AXIS_STEPS * factor * power >= highest)
        return list(range(0, highest + step, step))

    def longest_bar(self) -> float:
        """The largest share of a group's documents that the chart's labels add up to."""
        return float((self._charted() / np.maximum(self.documents, 1)).max())

    def shares_over_time(self, series: Series) -> list[float | None]:
        """The label's share of each period's documents, or None for a period that has none."""
        periods = zip(series.counts, self.documents[: self._n_real], strict=False)
        return [count / documents if documents else None for count, documents in periods]

    def _charted(self) -> np.ndarray:
        return np.sum([series.counts for series in self.chart], axis=0)


def _counts(grouping: Grouping, n_labels: int, unfamiliar_apart: bool) -> np.ndarray:
    """The (labels + 2, groups) counts. The last two rows are for no label, and for unfamiliar documents."""
    counts = np.zeros((n_labels + 2, len(grouping.groups)), np.int64)
    for place, group in enumerate(grouping.groups):
        for (labels, predicted, unfamiliar), documents in group.outcomes.items():
            apart = unfamiliar_apart and unfamiliar and predicted
            rows = [n_labels + 1] if apart else list(labels) or [n_labels]
            counts[rows, place] += documents
    return counts
