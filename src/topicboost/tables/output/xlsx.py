"""Writing an Excel workbook, through XlsxWriter."""

import datetime
import math
import tempfile
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path

import xlsxwriter

from topicboost.errors import OutputError
from topicboost.tables.cells import Cell, as_json, spelled

_ROWS, _COLUMNS, _CELL_CHARACTERS, _DIGITS = 1_048_576, 16_384, 32_767, 15  # Excel's limits
_MEASURED_ROWS, _WIDEST = 200, 70
_NUMBER_FORMATS = {
    datetime.date: "yyyy-mm-dd",
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    datetime.time: "hh:mm:ss",
    datetime.timedelta: "[h]:mm:ss",
    int: "0",  # Excel would show a long id as 1.2E+12.
    float: "0.0000",
    str: "@",
}


@contextmanager
def xlsx_writer(
    path: Path, header: list[str], rounded: Collection[int], choices: Mapping[str, Sequence[Cell]]
) -> Iterator[Callable[[Iterable[Sequence[Cell]]], None]]:
    """Write `path` on leaving the block. Columns in `rounded` get four decimals; in `choices`, a list."""
    with tempfile.TemporaryDirectory() as folder:
        book = xlsxwriter.Workbook(path, {"constant_memory": True, "tmpdir": folder, "use_zip64": True})
        book.set_properties({"created": datetime.datetime(2000, 1, 1)})  # The same rows give the same bytes.
        sheet = _Sheet(book, "documents", header, rounded)
        try:
            sheet.write([header], book.add_format({"bold": True, "bottom": 1}))
            yield sheet.write
            sheet.finish(choices)
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise OSError(str(error)) from error
        finally:
            for worksheet in book.worksheets():
                worksheet.row_data_fh.close()


class _Sheet:
    def __init__(
        self, book: xlsxwriter.Workbook, name: str, header: list[str], rounded: Collection[int] = ()
    ) -> None:
        if len(header) > _COLUMNS:
            raise _too_large(f"{_COLUMNS:,} columns")
        self._book, self._header, self._rounded = book, header, rounded
        self._sheet = book.add_worksheet(name)
        self._formats = {
            kind: book.add_format({"num_format": code}) for kind, code in _NUMBER_FORMATS.items()
        }
        self._widths = [0] * len(header)
        self._count = 0

    def write(self, rows: Iterable[Sequence[Cell]], style: object = None) -> None:
        for row in rows:
            if self._count == _ROWS:
                raise _too_large(f"{_ROWS - 1:,} rows under a header")
            for place, cell in enumerate(row):
                if cell is not None and cell != "":
                    self._write_cell(place, cell, style)
                    if self._count < _MEASURED_ROWS:
                        self._widths[place] = max(
                            self._widths[place], 6 if isinstance(cell, float) else len(str(cell))
                        )
            self._count += 1

    def finish(self, choices: Mapping[str, Sequence[Cell]]) -> None:
        last_row, last_column = self._count - 1, len(self._header) - 1
        self._sheet.freeze_panes(1, 0)
        self._sheet.autofilter(0, 0, last_row, last_column)
        self._sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
        for place, name in enumerate(self._header):
            labels = list(map(str, choices.get(name, ())))
            width = min(max([self._widths[place], *map(len, labels)]) + 3, _WIDEST)
            # Cells for typing in are text, so that the label 007 stays as it is typed.
            self._sheet.set_column(place, place, width, self._formats[str] if name in choices else None)
            if labels and last_row:
                # A list inside the rule could hold neither commas nor more than 255 characters.
                hidden = _Sheet(self._book, f"choices{place}", [name])
                hidden.write([label] for label in labels)
                hidden._sheet.hide()
                rule = {
                    "validate": "list",
                    "source": f"=choices{place}!$A$1:$A${len(labels)}",
                    "show_error": False,
                }
                self._sheet.data_validation(1, place, last_row, place, rule)

    def _write_cell(self, place: int, cell: Cell, style: object) -> None:
        sheet, row = self._sheet, self._count
        if isinstance(cell, str):
            self._write_text(place, cell, style)
        elif isinstance(cell, bool):
            sheet.write_boolean(row, place, cell)
        elif isinstance(cell, float) and math.isfinite(cell) and place in self._rounded:
            sheet.write_number(row, place, round(cell, 4), self._formats[float])
        elif _fits_as_number(cell):
            sheet.write_number(row, place, cell, self._formats[int] if isinstance(cell, int) else None)
        elif _fits_as_moment(cell):
            sheet.write_datetime(row, place, cell, self._formats[type(cell)])
        else:
            self._write_text(
                place, as_json(cell) if isinstance(cell, list | tuple | dict) else spelled(cell), None
            )

    def _write_text(self, place: int, text: str, style: object) -> None:
        if not text.isascii():
            text = text.encode("utf-8", "backslashreplace").decode()  # JSON can hold half a surrogate pair.
        # Excel counts a character such as an emoji twice.
        if 2 * len(text) > _CELL_CHARACTERS and len(text.encode("utf-16-le")) > 2 * _CELL_CHARACTERS:
            where = f"{self._header[place]!r} in row {self._count + 1:,} has {len(text):,}"
            raise _too_large(f"{_CELL_CHARACTERS:,} characters in a cell, and {where}")
        if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for its own markup.
            self._sheet.write_rich_string(self._count, place, "<", "r>", text[3:])
        else:
            self._sheet.write_string(self._count, place, text, style)


def _fits_as_number(cell: Cell) -> bool:
    """Whether Excel's numbers hold the cell. A longer one, such as an id of 19 digits, is written as text."""
    if isinstance(cell, Decimal):
        return cell == Decimal(repr(float(cell)))
    return (
        math.isfinite(cell) if isinstance(cell, float) else isinstance(cell, int) and abs(cell) < 10**_DIGITS
    )


def _fits_as_moment(cell: Cell) -> bool:
    is_moment = type(cell) in (datetime.date, datetime.datetime, datetime.time, datetime.timedelta)
    return is_moment and not getattr(cell, "tzinfo", None) and getattr(cell, "year", 1901) > 1900


def _too_large(limit: str) -> OutputError:
    return OutputError(f"Excel holds at most {limit}. Nothing was written; use .csv, .jsonl or .parquet.")
