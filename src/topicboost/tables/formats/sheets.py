"""The cells of Excel and OpenDocument workbooks."""

import io
import re
import zipfile
import zlib

import python_calamine as calamine

from topicboost import limits
from topicboost.errors import DataError, LimitError
from topicboost.tables.cells import Cell, ErrorCell, Row
from topicboost.tables.streams import Stream

_EXTENT = re.compile(rb'<(?:\w+:)?dimension ref="\w+:([A-Z]+)(\d+)"')
_FILLED_CELL = re.compile(rb' r="([A-Z]+)(\d+)"[^>/]*><(?!/)')
_ODS_GAP = re.compile(  # many empty rows or columns, with a value after them in the sheet or the row
    rb'-repeated="(?:(?<=rows-repeated=")\d{5,}"(?:(?!</table:table>).)*?|\d{4,}"/><[^>]*)office:value-type',
    re.DOTALL,
)
_STRAY = "Delete any stray cells far from the table."
_ALWAYS_READ_CELLS = 5_000_000  # A sheet is held as a full rectangle, at 40 bytes a cell.
_CELLS_PER_FILLED = 20


def visible_sheets(stream: Stream) -> dict[str, list[Row]]:
    """The rows of each visible sheet that has any."""
    data = stream.whole(limits.WORKBOOK_BYTES)
    try:
        if data.startswith(b"PK"):
            _check_size(zipfile.ZipFile(io.BytesIO(data)), stream.name)
        workbook = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        return {
            sheet.name: rows
            for sheet in workbook.sheets_metadata
            if sheet.visible == calamine.SheetVisibleEnum.Visible
            and sheet.typ == calamine.SheetTypeEnum.WorkSheet
            and (rows := _rows(workbook, sheet.name))
        }
    except calamine.PasswordError:
        raise DataError(f"{stream.name} is protected by a password. Save a copy without one.") from None
    except BaseException as error:
        # A panic in the library's Rust code is not an Exception, and has no class that can be imported.
        panicked = type(error).__name__ == "PanicException"
        if not panicked and not isinstance(error, calamine.CalamineError | zipfile.BadZipFile | zlib.error):
            raise
        raise DataError(
            f"{stream.name} is not a workbook that can be read ({error}). If it is a zip archive, unpack it; "
            "if it is a document, save it as DOCX or PDF."
        ) from error


def _check_size(archive: zipfile.ZipFile, name: str) -> None:
    """Refuse, before it is loaded, a workbook that would take far more memory than its size suggests."""
    parts = [part for part in archive.infolist() if part.filename.endswith(".xml")]
    size, advice = sum(part.file_size for part in parts), "Save it as CSV, which may be of any size."
    limits.check_limit(size, limits.WORKBOOK_BYTES, f"unpacked bytes in {name}", advice)
    if "content.xml" in archive.namelist() and _ODS_GAP.search(archive.read("content.xml")):
        raise LimitError(
            f"{name} has cells past the limit of 9,999 empty rows or 999 empty columns. {_STRAY}"
        )
    for part in (part for part in parts if "worksheets/" in part.filename):
        with archive.open(part) as sheet:
            block = sheet.read(1_000_000)
            if (extent := _EXTENT.search(block)) and _number(extent[1]) * int(
                extent[2]
            ) <= _ALWAYS_READ_CELLS:
                continue
            # The stated extent also covers cells that are only formatted, and those cost nothing.
            filled, last_row, letters = 0, 0, {b"A"}
            while block:
                cells = _FILLED_CELL.findall(block)
                filled, last_row = filled + len(cells), int(cells[-1][1]) if cells else last_row
                letters.update(column for column, _ in cells)
                block = sheet.read(1_000_000)
        last_column = max(letters, key=_number)
        limits.check_limit(
            _number(last_column) * last_row,
            min(max(_ALWAYS_READ_CELLS, _CELLS_PER_FILLED * filled), limits.SHEET_CELLS),
            f"cells in a sheet of {name} that has {filled:,} filled",
            f"It reaches to {last_column.decode()}{last_row}. {_STRAY}",
        )


def _number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _rows(workbook: calamine.CalamineWorkbook, name: str) -> list[Row]:
    try:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
        merged = sheet.merged_cell_ranges
    except calamine.MergedCellsNotSupported:
        sheet, merged = workbook.get_sheet_by_name(name, load_merged_cells=False), []
    limits.check_columns(sheet.width, f"the sheet {name!r}")
    rows: list[Row] = [
        [cell if type(cell) is str else _plain(cell) for cell in row] if row.count(None) < len(row) else []
        for row in sheet.to_python(preserve_errors=True, empty_as_none=True)
    ]
    # A label merged down several rows is stored in the first of them only.
    top, left = sheet.start or (0, 0)
    for (first, column), (last, last_column) in merged:
        block = rows[first - top : last - top + 1] if first >= top else []
        if column == last_column and block and 0 <= column - left < len(block[0]):
            for row in filter(None, block[1:]):
                row[column - left] = block[0][column - left]
    return [row or [None] * sheet.width for row in rows] if sheet.width == 1 else rows


def _plain(cell: Cell) -> Cell:
    if type(cell) is float and cell.is_integer() and abs(cell) < 1e20:
        return int(cell)
    return ErrorCell(cell.value) if type(cell) is calamine.CellError else cell
