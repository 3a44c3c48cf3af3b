"""Count each label under each value of a column, a batch at a time."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, get_args

from topicboost.errors import LimitError, SettingError
from topicboost.report.breakdown.dates import DateOrder
from topicboost.report.breakdown.days import day_text
from topicboost.report.breakdown.periods import Period
from topicboost.report.cases import Case
from topicboost.tables.cells import as_text
from topicboost.text.documents import is_missing

MOST_VALUES = 20_000
"""Fifty years of days. It bounds memory, and refuses a column of ids or free text early."""

CHOOSE_ANOTHER = "Break the report down by a column of dates or of categories, such as a channel."

Outcome = tuple[tuple[int, ...], bool, bool]
"""A document's labels, whether the model predicted them, and whether the document is unfamiliar."""


class Breakdown:
    """The outcomes under each value of a column. A document's own labels win over the model's."""

    def __init__(
        self, column: str, date_order: DateOrder | None = None, period: Period | None = None
    ) -> None:
        for name, value, kind in (("date_order", date_order, DateOrder), ("period", period, Period)):
            if value is not None and value not in get_args(kind):
                raise SettingError(f"{name} must be one of {', '.join(get_args(kind))}, not {value!r}.")
        self.column = column
        self.subject = f"the column {column!r}" if column else "`by`"  # for messages
        self.date_order = date_order
        self.period = period
        self.outcomes: dict[str, Counter[Outcome]] = defaultdict(Counter)
        self.only_days = False  # True once there are so many values that their times of day were dropped

    def add(self, cells: Sequence[Any], cases: Sequence[Case]) -> None:
        """Count a batch of documents, each under its cell of the column."""
        for cell, case in zip(cells, cases, strict=True):
            value = "" if is_missing(cell) else " ".join(as_text(cell).split())
            if self.only_days:
                value = day_text(value)
            labels = case.predicted if case.true is None else case.true
            self.outcomes[value][tuple(labels), case.true is None, case.unfamiliar] += 1
        if len(self.outcomes) > MOST_VALUES:
            self.outcomes, self.only_days = self.by_day(), True
        if len(self.outcomes) > MOST_VALUES:
            raise self.too_many_values()

    def by_day(self) -> dict[str, Counter[Outcome]]:
        """The outcomes under each value, with any time of day left out of it."""
        merged: dict[str, Counter[Outcome]] = defaultdict(Counter)
        for value, outcomes in self.outcomes.items():
            merged[day_text(value)].update(outcomes)
        return merged

    def too_many_values(self) -> LimitError:
        """The error for a column that cannot be shown."""
        return LimitError(
            f"There are over {MOST_VALUES:,} different values in {self.subject}. {CHOOSE_ANOTHER}"
        )
