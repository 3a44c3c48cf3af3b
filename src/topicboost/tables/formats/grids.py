"""A grid of cells, from a delimited file or a sheet, tidied into a table."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import compress

from topicboost.errors import DataError
from topicboost.limits import check_columns
from topicboost.tables import names
from topicboost.tables.cells import Row, as_text, is_blank
from topicboost.tables.formats.header import Top, is_more_header
from topicboost.tables.notes import Notes, quoted
from topicboost.tables.profiles import Profile, is_figure
from topicboost.tables.table import SAMPLE_ROWS, Chunks, Table
from topicboost.text.column_names import TEXT, rank

START_ROWS = SAMPLE_ROWS + 100  # enough for the sample and the rows above it
_MOST_HEADER_ROWS = 4
_TOTAL = re.compile(r"((grand |sub)?totals?|sum|summe|gesamt|合计|总计|合計|總計)\b[\s:：]*(\d+( \w+)?)?")


def grid_table(
    kind: str, name: str, start: list[Row], top: Top, chunks: Callable[[Notes], Chunks], delimiter: str = ""
) -> Table:
    """The table in a grid that begins with the rows `start`."""
    grid = _Grid(name, start, top, delimiter)
    sample = next(grid.tidied(iter([start]), Notes(), strict=False))[:SAMPLE_ROWS]
    table = Table(
        kind, grid.header, sample, lambda notes: grid.tidied(chunks(notes), notes), delimiter=delimiter
    )
    if not top.header and grid.width > 1:
        table.remarks.append("No header row was found, so the first row is data.")
    return table


def usual_width(rows: list[Row]) -> int:
    """The commonest number of cells in a row; the smaller of two that are equally common."""
    widths = Counter(len(row) for row in rows if not is_blank(row))
    return min(widths, key=lambda width: (-widths[width], width), default=1)


class _Grid:
    def __init__(self, name: str, start: list[Row], top: Top, delimiter: str) -> None:
        self._name, self._top, self._delimiter = name, top, delimiter
        body = [row for row in start[top.height :] if not is_blank(row)]
        header = top.header or names.numbered(usual_width(body))
        if top.header and len(header) > 1 and _has_row_names(header, body):
            header = ["", *header]
        self.header = header if top.header or len(header) > 1 else ["text"]
        self.width = len(header)
        check_columns(self.width, name)
        self._columns = Profile.of_columns([row for row in body[:-1] if len(row) == self.width], self.width)
        sizes = [
            (column.length, rank(name, TEXT) is not None)
            for column, name in zip(self._columns, header, strict=True)
        ]
        self._longest = sizes.index(max(sizes))
        self._height = top.height
        if top.header and self.width > 1 and len(body) > _MOST_HEADER_ROWS + 1:
            below = Profile.of_columns(body[_MOST_HEADER_ROWS - 1 : -1], self.width)
            while self._height < top.titles + _MOST_HEADER_ROWS and is_more_header(
                start[self._height], below
            ):
                self._height += 1

    def tidied(self, chunks: Chunks, notes: Notes, *, strict: bool = True) -> Chunks:
        """The data rows alone, each as wide as the header."""
        width, height = self.width, self._height
        header = self._top.header if width > 1 else None
        before = 0
        held: list[Row] = []  # a row of totals, until it proves to be the last row or not
        for chunk in chunks:
            rows, held = held, []
            notes.add("Empty rows left out", count=chunk[max(height - before, 0) :].count([]))
            for number, row in compress(enumerate(chunk, before + 1), chunk) if any(chunk) else ():
                if number <= height:
                    if number != self._top.titles + bool(self._top.header) or not self._top.header:
                        kind = "Title rows" if number <= self._top.titles else "Further header rows"
                        notes.add(f"{kind} left out", f"row {number}", count=not is_blank(row))
                elif row == header:
                    notes.add("Repeats of the header left out", f"row {number}")
                elif len(row) == width and (width == 1 or _has_content(row)):
                    rows.append(row)
                elif is_blank(row) or row == ["```"]:  # the end of a table copied from Markdown
                    notes.add("Empty rows left out")
                elif fitted := self._fitted(row, notes, f"row {number}"):
                    rows.append(fitted)
                elif strict:
                    raise DataError(
                        f"{self._name}, row {number} has {len(row)} cells where {width} were expected: "
                        f"{quoted([self._delimiter.join(map(as_text, row))])}. Put quotes round a cell that "
                        f"holds {self._delimiter!r}, or give every column a name."
                    )
            before += len(chunk)
            if rows and width > 1 and self._is_total(rows[-1]):
                held = [rows.pop()]
            yield rows
        notes.add("Rows of totals left out", count=len(held))

    def _fitted(self, row: Row, notes: Notes, place: str) -> Row | None:
        """The row with as many cells as the header, or None if that would take a guess."""
        text, extra = self._longest, len(row) - self.width
        if len(row) == 1 and not self._is_familiar(row[0], 0):
            # A footer, or the rest of a text with an unquoted line break, must not become a label.
            notes.add("Lines with no delimiter, read as text alone", place)
            return [row[0] if column == text else "" for column in range(self.width)]
        if extra < 0:
            notes.add("Short rows filled with empty cells", place)
            return row + [""] * -extra
        if self.width > 1 and is_blank(row[self.width :]) and self._ends_well(row[: self.width], blanks=True):
            return row[: self.width]
        joined = self._delimiter.join(map(as_text, row[text : text + extra + 1]))
        mended = [*row[:text], joined, *row[text + extra + 1 :]]
        if not self._ends_well(mended, blanks=False) and not is_blank(mended[text + 1 :]):
            return None
        notes.add("Rows with extra cells, which were joined to the text", place, count=self.width > 1)
        return mended

    def _ends_well(self, row: Row, *, blanks: bool) -> bool:
        """Whether each cell after the text is like the others in its column."""
        after = range(self._longest + 1, self.width)
        return all(self._is_familiar(row[place], place) or (blanks and not row[place]) for place in after)

    def _is_familiar(self, cell: str, place: int) -> bool:
        column, text = self._columns[place], as_text(cell).strip()
        return column.holds(text) or (column.figures and is_figure(text))

    def _is_total(self, row: Row) -> bool:
        filled = [
            (text, column)
            for cell, column in zip(row, self._columns, strict=True)
            if (text := as_text(cell).strip())
        ]
        if not filled or not _TOTAL.fullmatch(filled[0][0].casefold()):
            return False
        labelled = any(column.categories and column.holds(text) for text, column in filled)
        return not labelled and all(is_figure(text) or text.startswith("=") for text, _ in filled[1:])


def _has_content(row: Row) -> bool:
    for cell in row:  # noqa: SIM110 (a generator would take three times as long, on every row)
        if (cell if type(cell) is str else as_text(cell)).strip(" \xa0"):
            return True
    return False


def _has_row_names(header: list[str], body: list[Row]) -> bool:
    """Whether each row starts with a number that the header has no name for, as R writes them."""
    return len(body) > 1 and all(
        len(row) == len(header) + 1 and row[0] == str(number) and not is_blank(row[-1:])
        for number, row in enumerate(body[:20], 1)
    )
