"""The columns of a breakdown: periods of time if the values are dates, or else the commonest values."""

from collections import Counter
from datetime import date
from typing import NamedTuple

from topicboost.errors import DataError
from topicboost.report.breakdown.dates import holds_dates, read_dates
from topicboost.report.breakdown.periods import Period, timeline_of
from topicboost.report.breakdown.tally import CHOOSE_ANOTHER, Breakdown, Outcome

_MOST_VALUES_SHOWN = 30  # A bar for each fits one screen.
# So many values, and so large a share of the rows, mean ids or free text, of which a breakdown says nothing.
_FEWEST_IDS, _MOST_DISTINCT = 100, 0.9


class ValueGroup(NamedTuple):
    """The documents of one period or value."""

    name: str
    outcomes: Counter[Outcome]
    leftover: bool = False  # True for the empty cells and the like, which are no period or value


class Grouping(NamedTuple):
    """The groups in the order to show them, with the leftovers last."""

    groups: list[ValueGroup]
    period: Period | None  # None unless the values are dates
    unread: list[str]  # values among dates that are no date, or a stray one; the commonest first


def group_values(breakdown: Breakdown) -> Grouping:
    """Group what `breakdown` counted. Raises `DataError` if its dates are ambiguous."""
    column = breakdown.subject
    by_day = breakdown.by_day()
    if holds_dates(by_day.keys() - {""}, breakdown.column, breakdown.date_order):
        return _by_period(by_day, read_dates(by_day, column, breakdown.date_order), breakdown.period)
    if breakdown.only_days:
        raise breakdown.too_many_values()
    if not any(breakdown.outcomes):
        raise DataError(f"There is nothing to break the report down by: {column} is empty in every row.")
    if breakdown.date_order or breakdown.period:
        example = next(filter(None, breakdown.outcomes))
        raise DataError(f"The values in {column}, such as {example!r}, are not dates with a year.")
    n_rows = sum(outcomes.total() for value, outcomes in breakdown.outcomes.items() if value)
    if len(breakdown.outcomes) > max(_FEWEST_IDS, _MOST_DISTINCT * n_rows):
        raise DataError(f"Nearly every row has its own value in {column}. {CHOOSE_ANOTHER}")
    return _by_value(breakdown.outcomes)


def _by_period(by_day: dict[str, Counter[Outcome]], days: dict[str, date], period: Period | None) -> Grouping:
    rows_by_day: Counter[date] = Counter()
    for text, day in days.items():
        rows_by_day[day] += by_day[text].total()
    timeline = timeline_of(rows_by_day, period)

    groups = [ValueGroup(name, Counter()) for name in timeline.names]
    undated = ValueGroup("No date", Counter(), leftover=True)
    unread: Counter[str] = Counter()
    for text, outcomes in by_day.items():
        if text in days and days[text] in timeline.places:
            groups[timeline.places[days[text]]].outcomes.update(outcomes)
        else:
            undated.outcomes.update(outcomes)
            unread[text] = outcomes.total()
    if undated.outcomes:
        groups.append(undated)
    return Grouping(groups, timeline.period, [text for text, _ in unread.most_common() if text])


def _by_value(by_value: dict[str, Counter[Outcome]]) -> Grouping:
    # Values that differ only in letter case are one, under the commonest spelling.
    merged: dict[str, ValueGroup] = {}
    for value, outcomes in sorted(by_value.items(), key=lambda item: -item[1].total()):
        merged.setdefault(value.casefold(), ValueGroup(value, Counter())).outcomes.update(outcomes)
    empty = merged.pop("", None)
    ranked = sorted(merged.values(), key=lambda group: -group.outcomes.total())
    groups, rest = ranked[:_MOST_VALUES_SHOWN], ranked[_MOST_VALUES_SHOWN:]
    if all(group.name.isdecimal() for group in groups):  # years, ratings and the like
        groups.sort(key=lambda group: (len(group.name), group.name))
    if rest:
        others = ValueGroup(f"{len(rest):,} more", Counter(), leftover=True)
        for group in rest:
            others.outcomes.update(group.outcomes)
        groups.append(others)
    if empty:
        groups.append(ValueGroup("Empty", empty.outcomes, leftover=True))
    return Grouping(groups, None, [])
