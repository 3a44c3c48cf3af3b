from datetime import date, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from topicboost.errors import DataError, LimitError
from topicboost.report.breakdown import Breakdown, tally
from topicboost.report.breakdown.groups import group_values
from topicboost.report.cases import Case

CASE = Case(0, ("text",), None, [0], 1.0, False, 0)
MOMENTS = [datetime(2025, 3, 4, 14, 30, 5), datetime(2025, 3, 4, 9, 5), datetime(2025, 3, 25, 23, 59, 59)]


def grouped(cells, column="created", **options):
    breakdown = Breakdown(column, **options)
    breakdown.add(cells, [CASE] * len(cells))
    return group_values(breakdown)


def counts(cells, **options):
    return {
        group.name: group.outcomes.total() for group in grouped(cells, **options).groups if group.outcomes
    }


@pytest.mark.parametrize(
    "form",
    [
        "%Y-%m-%d",
        "%Y-%m-%dT%H:%M:%S.%fZ",
        "%Y-%m-%d %H:%M:%S-08:00",
        "%Y-%m-%d %H:%M:%S +0530",
        "%Y/%m/%d %H:%M",
        "%Y%m%d",
        "%Y%m%dT%H%M%SZ",
        "%Y%m%d%H%M%S",
        "%d/%m/%Y",
        "%m/%d/%Y %I:%M:%S %p",
        "%m/%d/%y %I%p",
        "%d.%m.%y",
        "%d.%m.%Y, %H:%M Uhr",
        "%d.%m.%Y %H.%M.%S",
        "%d. %m. %Y",
        "%d-%m-%Y %Hh%M",
        "%H:%M %d/%m/%Y",
        "%y/%m/%d",
        "%d-%b-%y",
        "%d/%b/%y %I:%M %p",
        "%d/%b/%Y:%H:%M:%S +0000",
        "%d%b%Y",
        "%B %d, %Y at %I:%M %p PST",
        "%a, %d %b %Y %H:%M:%S +0100",
        "%a %b %d %H:%M:%S +0000 %Y",
        "%a %b %d %Y %H:%M:%S GMT+0100 (Central European Time)",
        "%d. März %Y um %H:%M",
        "%d de marzo de %Y",
        "%d марта %Y г.",
        "%Y年%m月%d日 下午%I:%M",
        "%Y年%m月%d日(火) %H時%M分",
        "%y年%m月%d日",
        "２０２５／０３／%d",
        "令和7年3月%d日",
        "R7.3.%d",
        "%Y. %m. %d. 오후 %I:%M",
    ],
)
def test_written_dates(form):
    moments = [*MOMENTS, datetime(2025, 3, 14), datetime(2025, 3, 20)]
    expected = {"4 Mar 2025": 2, "14 Mar 2025": 1, "20 Mar 2025": 1, "25 Mar 2025": 1}
    assert counts([moment.strftime(form) for moment in moments]) == expected


@pytest.mark.parametrize(
    "cell_of",
    [
        lambda moment: moment,
        datetime.date,
        lambda moment: (moment - datetime(1970, 1, 1)).total_seconds() + 0.25,
        lambda moment: str((moment - datetime(1970, 1, 1)) // timedelta(milliseconds=1)),
        lambda moment: (moment - datetime(1970, 1, 1)) // timedelta(microseconds=1) * 1_000,
        lambda moment: (moment - datetime(1899, 12, 30)) / timedelta(1),
    ],
)
def test_cells_and_numbers(cell_of):
    assert counts(list(map(cell_of, MOMENTS))) == {"4 Mar 2025": 2, "25 Mar 2025": 1}


@pytest.mark.parametrize("form", ["%Y-%m", "%B %Y", "%b-%y", "%m/%Y", "%Y年%m月"])
def test_months_are_not_split_into_days(form):
    cells = [date(2025, month, 1).strftime(form) for month in (2, 3, 3)]
    assert counts(cells) == {"Feb 2025": 1, "Mar 2025": 2}


def test_ambiguous_dates_stop_until_the_order_is_given():
    cells = ["03/04/2025", "05/04/2025"]
    with pytest.raises(DataError, match=r"'03/04/2025' could be 3 Apr 2025 or 4 Mar 2025.*--date-order"):
        counts(cells)
    assert counts(cells, date_order="dmy") == {"3 Apr 2025": 1, "5 Apr 2025": 1}
    assert counts(cells, date_order="mdy", period="month") == {"Mar 2025": 1, "May 2025": 1}
    with pytest.raises(DataError, match=r"No value .* in the order ymd"):
        counts(cells, date_order="ymd")
    with pytest.raises(DataError, match="25 Mar 2024 or 24 Mar 2025"):
        counts(["25/03/24"])
    with pytest.raises(DataError, match="ambiguous"):
        counts(["Thu 03/04/2025"])
    with pytest.raises(DataError, match="ambiguous"):  # the first of each month, and not all in 2001
        counts([f"01/{month:02}/{year}" for year in range(20, 26) for month in range(1, 13)])


def test_dates_in_two_orders_stop():
    cells = ["25/03/2025", "26/03/2025", "03/27/2025"]
    with pytest.raises(DataError, match="'25/03/2025' and '03/27/2025'"):
        counts(cells)
    assert counts(cells, date_order="dmy") == {"25 Mar 2025": 1, "26 Mar 2025": 1, "No date": 1}


def test_what_is_no_date_is_counted_and_named():
    cells = [f"2025-03-{day:02}" for day in range(1, 31)] * 3 + ["", None, "n/a", "2025-02-31", "1970-01-01"]
    grouping = grouped(cells)
    assert grouping.period == "day" and grouping.groups[-1].outcomes.total() == 5
    assert grouping.unread == ["n/a", "2025-02-31", "1970-01-01"]


@pytest.mark.parametrize(
    ("days", "period", "first"),
    [
        (60, "week", "30 Dec 2024"),
        (400, "month", "Jan 2025"),
        (1_500, "quarter", "Q1 2025"),
        (4_000, "year", "2025"),
    ],
)
def test_the_period_suits_the_span(days, period, first):
    grouping = grouped([date(2025, 1, 2), date(2025, 1, 2) + timedelta(days)])
    assert (grouping.period, grouping.groups[0].name) == (period, first)
    assert not grouping.groups[1].outcomes  # A quiet period keeps its place.


@given(st.lists(st.datetimes(datetime(1995, 1, 1), datetime(2050, 1, 1)), min_size=1, max_size=20))
def test_every_moment_falls_in_its_year(moments):
    years = [str(moment.year) for moment in moments]
    assert counts(moments, period="year") == {year: years.count(year) for year in years}


@pytest.mark.parametrize(
    "cells",
    [
        ["email", "chat"],
        ["May", "June"],
        ["shift 09:00", "shift 17:00"],
        ["2.1.0", "2.10.1"],
        [45202, 45219],
        [2024, 2025],
    ],
)
def test_other_values_are_not_dates(cells):
    assert counts(cells, column="site") == dict.fromkeys(map(str, cells), 1)


def test_values_are_merged_and_the_rarest_pooled():
    found = counts(["Chat", "chat ", "Chat", "", None, *(f"agent {chr(0x4E00 + n)}" for n in range(40))])
    assert (found["Chat"], found["11 more"], found["Empty"], len(found)) == (3, 11, 2, 32)


def test_moments_take_bounded_memory_and_ids_are_refused(monkeypatch):
    with pytest.raises(DataError, match="Nearly every row"):
        counts(list(range(200)))
    monkeypatch.setattr(tally, "MOST_VALUES", 10)
    assert counts([MOMENTS[0] + timedelta(seconds=n) for n in range(50)]) == {"4 Mar 2025": 50}
    with pytest.raises(LimitError, match="different values in the column 'created'"):
        counts([f"T-{n}" for n in range(50)])
