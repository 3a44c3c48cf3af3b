"""Group days into periods: days, weeks, months, quarters or years."""

from collections.abc import Mapping
from datetime import date
from typing import Literal, NamedTuple

import numpy as np

from topicboost.limits import check_limit
from topicboost.report.breakdown.dates import spelled

Period = Literal["day", "week", "month", "quarter", "year"]
"""The length of time that one column of a breakdown covers. Weeks start on Monday."""

# The shortest period that needs no more columns than this is used: up to a month of days, and so on.
_READABLE_COLUMNS: dict[Period, int] = {"day": 31, "week": 18, "month": 36, "quarter": 28}
_MOST_PERIODS = 400  # A year of days, for whoever asks for them.
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
_TAIL = 0.02  # The share of rows at either end in which stray dates are looked for.
_NEAR_DAYS = 366  # A date this near to the rest is never a stray.


class Timeline(NamedTuple):
    """Consecutive periods, with none skipped."""

    period: Period
    names: list[str]
    places: dict[date, int]  # each day's period; stray days have none


def timeline_of(rows_by_day: Mapping[date, int], period: Period | None) -> Timeline:
    """The periods that cover the days, by default of a length that suits their span."""
    days = _without_strays(rows_by_day)
    period = period or _suitable_period(days)
    first, last = _number(days[0], period), _number(days[-1], period)
    check_limit(last - first + 1, _MOST_PERIODS, f"{period}s", "Choose a longer --period.")
    names = [_name(number, period) for number in range(first, last + 1)]
    return Timeline(period, names, {day: _number(day, period) - first for day in days})


def _without_strays(rows_by_day: Mapping[date, int]) -> list[date]:
    """The days in order, less the few that lie far from all others, such as 1970 for a missing time."""
    days = sorted(rows_by_day)
    shares = np.cumsum([rows_by_day[day] for day in days]) / sum(rows_by_day.values())
    low, high = (days[place].toordinal() for place in np.searchsorted(shares, [_TAIL, 1 - _TAIL]))
    reach = max(high - low, _NEAR_DAYS)
    return [day for day in days if low - reach <= day.toordinal() <= high + reach]


def _suitable_period(days: list[date]) -> Period:
    # Dates such as "March 2025" or "Q1 2025" are read as their first day, and can be split no finer.
    only_months = all(day.day == 1 for day in days)
    only_quarters = only_months and len(days) > 1 and all(day.month % 3 == 1 for day in days)
    only_weeks = len(days) > 1 and all(day.weekday() == 0 for day in days)
    too_fine = {"day": only_weeks or only_months, "week": only_months, "month": only_quarters}
    for period, most in _READABLE_COLUMNS.items():
        if not too_fine.get(period) and _number(days[-1], period) - _number(days[0], period) < most:
            return period
    return "year"


def _number(day: date, period: Period) -> int:
    """Consecutive periods have consecutive numbers."""
    if period == "day":
        return day.toordinal()
    if period == "week":
        return (day.toordinal() - 1) // 7  # Day 1 of the calendar is a Monday.
    return (12 * day.year + day.month - 1) // _MONTHS_IN[period]


def _name(number: int, period: Period) -> str:
    if period == "day":
        return spelled(date.fromordinal(number))
    if period == "week":
        return spelled(date.fromordinal(7 * number + 1))
    year, month = divmod(number * _MONTHS_IN[period], 12)
    if period == "month":
        return f"{date(year, month + 1, 1):%b %Y}"
    return f"Q{month // 3 + 1} {year}" if period == "quarter" else str(year)
