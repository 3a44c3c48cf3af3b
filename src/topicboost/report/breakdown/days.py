"""The part of a cell that names a day. A column of a million moments has few days, so each is parsed once."""

import re
import unicodedata
from datetime import date, timedelta

# Bare numbers are read as dates only between these days, so that few ids and amounts pass for dates.
_EARLIEST, _LATEST = date(1990, 1, 1), date(2060, 1, 1)
_UNIX_EPOCH, _EXCEL_EPOCH = date(1970, 1, 1), date(1899, 12, 30)
_UNIX_TICKS_A_DAY = [86_400 * 1_000**power for power in range(4)]  # from seconds to nanoseconds

# The year before each era's first: Japan's last three, and Taiwan's.
_ERAS = {"令和": 2018, "R": 2018, "平成": 1988, "H": 1988, "昭和": 1925, "民國": 1911, "民国": 1911}
_ERA_YEAR = re.compile(rf"^({'|'.join(_ERAS)}) ?(\d{{1,3}}|元)(?=年|[./]\d\d?[./]\d)")

_NUMBER = re.compile(r"(\d{5,19})(?:[.,]\d*)?")
_COMPACT_MOMENT = re.compile(r"((?:19|20)\d{6})[T _]?\d{4}(?:\d\d)?(?:Z|[+-]\d+)?")
_TIME = re.compile(
    r"""
    (?: \b(?:at|um|à|a\ las|às|kl\.?|klo|в)\ | 上午|下午|午前|午後|오전|오후|(?<=\d)T )? \ ?
    (?<!\d)
    (?: \d\d?:\d\d(?::\d\d)?                  # 14:30:00
      | \d\d?[h时時点시]\ ?\d*                # 14h30
      | (?<=[\d,]\ )\d\d?\.\d\d(?=$|\ |\.\d\d$)  # 14.30, after a date
    )
    (?:\ ?[ap]m\b)?
    """,
    re.VERBOSE | re.IGNORECASE,
)
_YEAR = re.compile(r"(?<![\d+.-])(?:19|20)\d\d(?!\d)")


def day_text(cell: str) -> str:
    """The cell without its time of day and zone. A Unix time becomes an ISO date, in UTC."""
    text = unicodedata.normalize("NFKC", cell)
    if compact := _COMPACT_MOMENT.fullmatch(text):
        return compact[1]
    if number := _NUMBER.fullmatch(text):
        days = (_day_after(_UNIX_EPOCH, int(number[1]) // ticks) for ticks in _UNIX_TICKS_A_DAY)
        return str(next(filter(None, days), number[1]))
    return _without_time(_ERA_YEAR.sub(_western_year, text))


def serial_day(text: str) -> date | None:
    """The day that a spreadsheet means by a number such as 45720: a date that has lost its format."""
    return _day_after(_EXCEL_EPOCH, int(text)) if len(text) == 5 and text.isdecimal() else None


def _day_after(epoch: date, days: int) -> date | None:
    if (_EARLIEST - epoch).days <= days < (_LATEST - epoch).days:
        return epoch + timedelta(days)
    return None


def _western_year(era: re.Match[str]) -> str:
    year = 1 if era[2] == "元" else int(era[2])
    return str(_ERAS[era[1]] + year)


def _without_time(text: str) -> str:
    time = _TIME.search(text)
    if time is None:
        return text
    before, after = text[: time.start()], text[time.end() :]
    if not any(map(str.isdigit, before)):  # 14:30 04/03/2025
        before = after
    elif not _YEAR.search(before) and (year := _YEAR.search(after)):  # Tue Mar 4 14:30:00 UTC 2025
        before += " " + year[0]
    return before.strip(" ,:_-")
