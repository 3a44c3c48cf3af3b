"""Excel and OpenDocument workbooks."""

import io
from typing import NamedTuple

import python_calamine as calamine

from topicboost.errors import DataError
from topicboost.tables import names
from topicboost.tables.cells import Row, as_text
from topicboost.tables.columns import Request
from topicboost.tables.grids import grid_table
from topicboost.tables.header import Top, find_lone_header, find_top
from topicboost.tables.notes import quoted
from topicboost.tables.streams import Stream, whole
from topicboost.tables.table import SAMPLE_ROWS, Table


class _Sheet(NamedTuple):
    name: str
    rows: list[Row]
    top: Top

    def promise(self, needs_labels: bool) -> tuple[bool, bool, int]:
        """Sheets of notes and totals have no column named as text, and few words."""
        text, label = (
            any(names.rank(name, role) is not None for name in self.top.header or ())
            for role in (names.TEXT, names.LABEL)
        )
        size = sum(len(as_text(cell)) for row in self.rows for cell in row)
        return text and len(self.rows[0]) > 1, text and label and needs_labels, size


def open_workbook(stream: Stream, request: Request) -> Table:
    """The chosen sheet, or else the one that holds the documents and any others with the same header."""
    sheets = [_Sheet(name, rows, _top(rows, request)) for name, rows in _visible_sheets(stream) if rows]
    if not sheets:
        raise DataError(f"{stream.name} is empty.")
    chosen = request.sheet
    used = _likeliest(sheets, request) if chosen is None else [_named(sheets, chosen, stream.name)]
    rows = used[0].rows + [row for sheet in used[1:] for row in sheet.rows[sheet.top.height :]]
    kind = f"a workbook, sheet{'s' * (len(used) > 1)} {quoted(sheet.name for sheet in used)}"
    table = grid_table(kind, rows[: SAMPLE_ROWS + 100], used[0].top, lambda _: iter([rows]))
    if chosen is None and (others := [sheet.name for sheet in sheets if sheet not in used]):
        table.remarks.append(f"Sheets left out: {quoted(others)}. Choose one with --sheet.")
    return table


def _likeliest(sheets: list[_Sheet], request: Request) -> list[_Sheet]:
    if len(sheets) == 1:
        return sheets
    main = max(sheets, key=lambda sheet: sheet.promise(request.labels == "required"))
    header = main.top.header
    return [sheet for sheet in sheets if sheet is main or (header and sheet.top.header == header)]


def _named(sheets: list[_Sheet], name: str, workbook: str) -> _Sheet:
    for sheet in sheets:
        if names.folded(sheet.name) == names.folded(name):
            return sheet
    raise DataError(
        f"{workbook} has no visible sheet {name!r} with anything on it. "
        f"Its sheets are {quoted(sheet.name for sheet in sheets)}."
    )


def _top(rows: list[Row], request: Request) -> Top:
    if len(rows[0]) == 1:
        return find_lone_header(rows, request.expected_names(), likely=True)
    return find_top(rows, request.expected_names())


def _visible_sheets(stream: Stream) -> list[tuple[str, list[Row]]]:
    try:
        workbook = calamine.CalamineWorkbook.from_filelike(io.BytesIO(whole(stream)))
        return [
            (sheet.name, _rows(workbook, sheet.name))
            for sheet in workbook.sheets_metadata
            if sheet.visible == calamine.SheetVisibleEnum.Visible
            and sheet.typ == calamine.SheetTypeEnum.WorkSheet
        ]
    except calamine.PasswordError:
        raise DataError(f"{stream.name} is protected by a password. Save a copy without one.") from None
    except calamine.CalamineError as error:
        raise DataError(
            f"{stream.name} is not a workbook that can be read ({error}). If it is a zip archive, unpack it."
        ) from error


def _rows(workbook: calamine.CalamineWorkbook, name: str) -> list[Row]:
    try:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
        merged = sheet.merged_cell_ranges
    except calamine.MergedCellsNotSupported:
        sheet, merged = workbook.get_sheet_by_name(name, load_merged_cells=False), []
    rows: list[Row] = [
        [int(cell) if isinstance(cell, float) and cell.is_integer() else cell for cell in row]
        for row in sheet.to_python()
    ]
    # A label merged down several rows is stored in the first of them only.
    top, left = sheet.start or (0, 0)
    for (first, column), (last, last_column) in merged:
        block = rows[first - top : last - top + 1] if first >= top else []
        if column == last_column and block and 0 <= column - left < len(block[0]):
            for row in block[1:]:
                row[column - left] = block[0][column - left]
    return rows
