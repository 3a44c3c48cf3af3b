"""Excel and OpenDocument workbooks: their cells, and the sheets that hold the documents."""

import io
import re
import zipfile
import zlib

import python_calamine as calamine

from topicboost import limits
from topicboost.errors import DataError, LimitError
from topicboost.tables.cells import Cell, ErrorCell, Row, as_text, quoted
from topicboost.tables.formats.grids import START_ROWS, Grid
from topicboost.tables.names import SPLITS
from topicboost.tables.streams import BLOCK_BYTES, Stream
from topicboost.tables.table import Request, Table
from topicboost.text.column_names import LABEL, TEXT, as_words, folded, rank

_EXTENT = re.compile(rb'<(?:\w+:)?dimension ref="\w+:([A-Z]+)(\d+)"')
_FILLED_CELL = re.compile(rb' r="([A-Z]+)(\d+)"[^>/]*><(?!/)')
_ODS_GAP = re.compile(  # many empty rows or columns, with a value after them in the sheet or the row
    rb'(?s)-repeated="(?:(?<=rows-repeated=")\d{5,}"(?:(?!</table:table>).)*?|\d{4,}"/><[^>]*)office:value-type'
)
_STRAY = "Delete any stray cells far from the table."
_ALWAYS_READ_CELLS = 5_000_000  # A sheet is held as a full rectangle, at 40 bytes a cell.
_CELLS_PER_FILLED = 20


def open_workbook(stream: Stream, request: Request) -> Table:
    """The chosen sheet, or else the one that holds the documents and any others with the same header."""
    sheets, expected = visible_sheets(stream), request.expected_names()
    allowed = [name for name in sheets if request.sheet is None or folded(name) == folded(request.sheet)]
    if not allowed:
        problem = f"has no visible sheet {request.sheet!r} with cells. Its sheets are {quoted(sheets)}"
        raise DataError(f"{stream.name} {problem if sheets else 'is empty'}.")
    grids = {name: Grid(stream.name, sheets[name][:START_ROWS], expected) for name in allowed}
    main = grids[max(grids, key=lambda name: len(grids) > 1 and _promise(grids[name].names, sheets[name]))]
    used = [name for name, grid in grids.items() if grid is main or grid.names == main.names != []]
    if len(used) > 1 and SPLITS.intersection(as_words(" ".join(used)).split()):
        raise DataError(
            f"The sheets {quoted(used)} of {stream.name} are named as parts for training and testing, "
            "which must not be joined. Choose one with --sheet."
        )
    rows = sheets[used[0]] + [row for name in used[1:] for row in sheets[name][grids[name].height :]]
    kind = f"a workbook, sheet{'s' * (len(used) > 1)} {quoted(used)}"
    table = grids[used[0]].table(kind, lambda: iter([rows]))
    if others := [name for name in allowed if name not in used]:
        table.remarks.append(f"Sheets left out: {quoted(others)}. Choose one with --sheet.")
    return table


def visible_sheets(stream: Stream) -> dict[str, list[Row]]:
    """The rows of each visible sheet that has any."""
    data = stream.whole(limits.WORKBOOK_BYTES)
    try:
        if data.startswith(b"PK"):
            _check_size(zipfile.ZipFile(io.BytesIO(data)), stream.name)
        workbook = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        shown = (calamine.SheetVisibleEnum.Visible, calamine.SheetTypeEnum.WorkSheet)
        names = [sheet.name for sheet in workbook.sheets_metadata if (sheet.visible, sheet.typ) == shown]
        return {name: rows for name in names if (rows := _rows(workbook, name))}
    except BaseException as error:
        # A panic in the library's Rust code is not an Exception, and has no class that can be imported.
        panicked = type(error).__name__ == "PanicException"
        if not panicked and not isinstance(error, calamine.CalamineError | zipfile.BadZipFile | zlib.error):
            raise
        raise DataError(
            f"{stream.name} is not a workbook that can be read ({error}). If it has a password, save a copy "
            "without one; if it is a zip archive, unpack it; if it is a document, save it as DOCX or PDF."
        ) from error


def _promise(header: list[str], rows: list[Row]) -> tuple[bool, bool, int]:
    """Sheets of notes and totals have no column named as text, and few words."""
    text, label = (any(rank(name, role) is not None for name in header) for role in (TEXT, LABEL))
    return text and len(header) > 1, text and label, sum(len(as_text(row)) for row in rows)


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
    return [row or [None] for row in rows] if sheet.width == 1 else rows


def _plain(cell: Cell) -> Cell:
    if type(cell) is float and cell.is_integer() and abs(cell) < 1e20:
        return int(cell)
    return ErrorCell(cell.value) if type(cell) is calamine.CellError else cell


def _check_size(archive: zipfile.ZipFile, name: str) -> None:
    """Refuse, before it is loaded, a workbook that would take far more memory than its size suggests."""
    parts = [part for part in archive.infolist() if part.filename.endswith(".xml")]
    size, advice = sum(part.file_size for part in parts), "Save it as CSV, which may be of any size."
    limits.check_limit(size, limits.WORKBOOK_BYTES, f"unpacked bytes in {name}", advice)
    if "content.xml" in archive.namelist() and _ODS_GAP.search(archive.read("content.xml")):
        raise LimitError(f"{name} has cells past the limit of 9,999 empty rows or 999 columns. {_STRAY}")
    for sheet in (archive.open(part) for part in parts if "worksheets/" in part.filename):
        stated = _EXTENT.search(block := sheet.read(BLOCK_BYTES))
        if stated and _number(stated[1]) * int(stated[2]) <= _ALWAYS_READ_CELLS:
            continue
        # The stated extent also covers cells that are only formatted, and those cost nothing.
        filled, row, column = 0, 0, b"A"
        while block:
            cells, block = _FILLED_CELL.findall(block), sheet.read(BLOCK_BYTES)
            filled, row = filled + len(cells), int(cells[-1][1]) if cells else row
            column = max({column, *(letters for letters, _ in cells)}, key=_number)
        limit = min(max(_ALWAYS_READ_CELLS, _CELLS_PER_FILLED * filled), limits.SHEET_CELLS)
        what = f"cells in a sheet of {name} that has {filled:,} filled"
        advice = f"It reaches to {column.decode()}{row}. {_STRAY}"
        limits.check_limit(_number(column) * row, limit, what, advice)


def _number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
