"""Choosing the sheets of a workbook that hold the documents."""

from typing import NamedTuple

from topicboost.errors import DataError
from topicboost.tables.cells import Row, as_text
from topicboost.tables.columns import Request
from topicboost.tables.formats.grids import START_ROWS, grid_table
from topicboost.tables.formats.header import Top, find_lone_header, find_top
from topicboost.tables.formats.sheets import visible_sheets
from topicboost.tables.names import SPLITS
from topicboost.tables.notes import quoted
from topicboost.tables.streams import Stream
from topicboost.tables.table import Table
from topicboost.text.column_names import LABEL, TEXT, as_words, folded, rank


class _Sheet(NamedTuple):
    name: str
    rows: list[Row]
    top: Top

    def promise(self) -> tuple[bool, bool, int]:
        """Sheets of notes and totals have no column named as text, and few words."""
        header = self.top.header or []
        text, label = (any(rank(name, role) is not None for name in header) for role in (TEXT, LABEL))
        size = sum(len(as_text(cell)) for row in self.rows for cell in row)
        return text and len(header) > 1, text and label, size


def open_workbook(stream: Stream, request: Request) -> Table:
    """The chosen sheet, or else the one that holds the documents and any others with the same header."""
    sheets = [_Sheet(name, rows, _top(rows, request)) for name, rows in visible_sheets(stream).items()]
    if not sheets:
        raise DataError(f"{stream.name} is empty.")
    chosen = request.sheet
    used = _likeliest(sheets, stream.name) if chosen is None else [_named(sheets, chosen, stream.name)]
    rows = used[0].rows + [row for sheet in used[1:] for row in sheet.rows[sheet.top.height :]]
    kind = f"a workbook, sheet{'s' * (len(used) > 1)} {quoted(sheet.name for sheet in used)}"
    table = grid_table(kind, stream.name, rows[:START_ROWS], used[0].top, lambda _: iter([rows]))
    if chosen is None and (others := [sheet.name for sheet in sheets if sheet not in used]):
        table.remarks.append(f"Sheets left out: {quoted(others)}. Choose one with --sheet.")
    return table


def _likeliest(sheets: list[_Sheet], workbook: str) -> list[_Sheet]:
    main = max(sheets, key=_Sheet.promise) if len(sheets) > 1 else sheets[0]
    header = main.top.header
    alike = [sheet for sheet in sheets if sheet is main or (header and sheet.top.header == header)]
    if len(alike) > 1 and any(SPLITS.intersection(as_words(sheet.name).split()) for sheet in alike):
        raise DataError(
            f"The sheets {quoted(sheet.name for sheet in alike)} of {workbook} are named as parts for "
            "training and testing, which must not be joined. Choose one with --sheet."
        )
    return alike


def _named(sheets: list[_Sheet], name: str, workbook: str) -> _Sheet:
    for sheet in sheets:
        if folded(sheet.name) == folded(name):
            return sheet
    raise DataError(
        f"{workbook} has no visible sheet {name!r} with anything on it. "
        f"Its sheets are {quoted(sheet.name for sheet in sheets)}."
    )


def _top(rows: list[Row], request: Request) -> Top:
    if max(map(len, rows[:START_ROWS])) == 1:
        return find_lone_header(rows, request.expected_names(), likely=True)
    return find_top(rows, request.expected_names())
