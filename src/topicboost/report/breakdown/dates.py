"""Read a column of dates. The whole column decides whether the day or the month comes first."""

import contextlib
import re
from collections.abc import Collection
from datetime import date
from functools import cache
from typing import Any, Literal, get_args

from topicboost.errors import DataError
from topicboost.report.breakdown.days import serial_day

DateOrder = Literal["dmy", "mdy", "ymd"]
"""The order of day, month and year in a date such as 03/04/05."""

_ORDERS: tuple[DateOrder, ...] = get_args(DateOrder)
_YEARS = range(1901, 2100)  # Others are typing slips, or stand for "no date", as 1900 and 9999 do.
_SAMPLE = 30  # Values that tell whether a column holds dates. Failing to parse one takes 50 ms.
_MOSTLY = 0.7  # Of the values with digits; leaves room for slips, but not for version numbers.
# A reading that spans this many times the years of another has taken days for years. Year-first dates are
# the rarer kind, so they win only over a reading that spans a great many years.
_YEAR_SPREAD, _MANY_YEARS = 4, 15
_COULD_BE_DATE = re.compile(r"(?=.{5,60}$)(.*\d{4}|.*\d\D+\d|[A-Za-z]{3}-\d\d$)")
_ADVICE = "Give the order of day, month and year: --date-order dmy, mdy or ymd (date_order= in Python)."
_MONTH_FORMATS = ["%b-%y", "%Y年%m月"]  # As Excel shows a month; dateparser does not guess these.
_DATE_NAME = re.compile(
    r"dat[aeu]|day|time|month|week|created|opened|closed|received|fecha|дата|日|时间|時", re.I
)


def holds_dates(texts: Collection[str], column: str, order: DateOrder | None) -> bool:
    """Whether most of these different values of a column are dates."""
    with_digits = sorted(text for text in texts if any(map(str.isdigit, text)))
    if not with_digits or len(with_digits) < len(texts) / 2:
        return False
    if all(map(serial_day, with_digits)):  # They could as well be postcodes.
        return order is not None or bool(_DATE_NAME.search(column))
    sample = with_digits[:: -(-len(with_digits) // _SAMPLE)]
    n_dates = sum(any(_parse(text, order) for order in _ORDERS) for text in sample)
    return n_dates >= _MOSTLY * len(sample)


def read_dates(texts: Collection[str], column: str, order: DateOrder | None) -> dict[str, date]:
    """The day of each text that is a date. Without `order`, only one order may fit them all."""
    readings = _fitting_orders(texts, column, _ORDERS if order is None else (order,))
    first, *others = _plausible(readings)
    for other in others:
        for text, day in first.items():
            # With the month's name, as in 04-Mar-25, the year comes last unless the column shows otherwise.
            named_month = other[text].month == day.month and re.search("[A-Za-z]{3}", text)
            if other[text] != day and not named_month:
                raise DataError(
                    f"The dates in {column} are ambiguous: {text!r} could be {spelled(day)} or "
                    f"{spelled(other[text])}, and no other row tells which. {_ADVICE}"
                )
    if not first:
        raise DataError(f"No value in {column} is a date in the order {order}. {_ADVICE}")
    return first


def spelled(day: date) -> str:
    """A date that nobody can misread, such as 4 Mar 2025."""
    return f"{day.day} {day:%b %Y}"


def _fitting_orders(
    texts: Collection[str], column: str, orders: tuple[DateOrder, ...]
) -> dict[DateOrder, dict[str, date]]:
    """The dates as read in each order that reads them all."""
    readings: dict[DateOrder, dict[str, date]] = {order: {} for order in orders}
    ruled_out_by: dict[DateOrder, str] = {}
    for text in texts:
        days = {order: day for order in readings if (day := _parse(text, order))}
        if not days:
            for order, earlier in ruled_out_by.items():
                if _parse(text, order):
                    raise DataError(
                        f"The dates in {column} are written in more than one order, such as {earlier!r} "
                        f"and {text!r}. {_ADVICE} Dates that do not fit it are counted apart."
                    )
            continue
        for order in list(readings):
            if order in days:
                readings[order][text] = days[order]
            else:
                ruled_out_by[order] = text
                del readings[order]
    return readings


def _plausible(readings: dict[DateOrder, dict[str, date]]) -> list[dict[str, date]]:
    """The readings that have not mixed up days and two-digit years."""
    spans = {}
    for order, days in readings.items():
        years = [day.year for day in days.values()]
        spans[order] = max(years, default=0) - min(years, default=0) + 1
    too_long = _YEAR_SPREAD * min(spans.values())
    limits = {"dmy": max(too_long, _MANY_YEARS), "mdy": max(too_long, _MANY_YEARS), "ymd": too_long}
    return [days for order, days in readings.items() if spans[order] < limits[order]]


def _parse(text: str, order: DateOrder) -> date | None:
    day = serial_day(text)
    with contextlib.suppress(ValueError):
        day = date.fromisoformat(text)
    if day is None and _COULD_BE_DATE.match(text) and not text.isdecimal():
        moment = _parser(order).get_date_data(text, _MONTH_FORMATS).date_obj
        day = moment and moment.date()
    return day if day and day.year in _YEARS else None


@cache
def _parser(order: DateOrder) -> Any:
    from dateparser.date import DateDataParser  # It is slow to import, and ISO dates do without it.

    settings: Any = {
        "DATE_ORDER": order.upper(),
        "STRICT_DATE_ORDER": "all",
        "PREFER_LOCALE_DATE_ORDER": False,
        "REQUIRE_PARTS": ["month", "year"],
        "PREFER_DAY_OF_MONTH": "first",
        "PARSERS": ["custom-formats", "absolute-time"],
    }
    return DateDataParser(settings=settings)
