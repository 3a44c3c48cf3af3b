"""A grid of cells, from a delimited file or a sheet, tidied into a table."""

import re
from collections.abc import Callable

from topicboost.tables import names
from topicboost.tables.cells import Row, as_text, is_blank
from topicboost.tables.header import Top
from topicboost.tables.notes import Notes
from topicboost.tables.profiles import Profile, is_figure
from topicboost.tables.table import SAMPLE_ROWS, Chunks, Table, unpaused

_TOTAL = re.compile(r"((grand |sub)?totals?|sum|summe|gesamt|合计|总计|合計|總計)\b[\s:：]*(\d+( \w+)?)?")
_RULE = re.compile(r"[ :]*---[- :]*")
_FENCE = re.compile(r"```\w*")  # round a table copied from Markdown


def grid_table(
    kind: str, start: list[Row], top: Top, chunks: Callable[[Notes], Chunks], delimiter: str | None = None
) -> Table:
    """The table in a grid that begins with the rows `start`."""
    grid = _Grid(start, top, delimiter)
    sample = unpaused(grid.tidied(iter([start]), Notes()))[:SAMPLE_ROWS]
    remarks = [] if top.header or grid.width == 1 else ["No header row was found, so the first row is data."]
    return Table(
        kind,
        grid.header,
        sample,
        lambda notes: grid.tidied(chunks(notes), notes),
        remarks,
        delimiter=delimiter,
    )


def usual_width(rows: list[Row]) -> int:
    """The commonest number of cells in a row; the smaller of two that are equally common."""
    widths = [len(row) for row in rows if not is_blank(row)]
    return min(set(widths), key=lambda width: (-widths.count(width), width), default=1)


class _Grid:
    def __init__(self, start: list[Row], top: Top, delimiter: str | None) -> None:
        self._top, self._delimiter = top, delimiter or ""
        body = [row for row in start[top.height :] if not is_blank(row)]
        header = top.header or names.numbered(usual_width(body))
        if top.header and len(header) > 1 and _has_row_names(header, body):
            header = ["", *header]
        self.header = header if top.header or len(header) > 1 else ["text"]
        self.width = len(header)
        self._columns = Profile.of_columns([row for row in body if len(row) == self.width], self.width)
        self._longest = max(range(self.width), key=lambda place: self._columns[place].length)
        self._units = top.height + 1 if top.header and self._starts_with_units(start[top.height :]) else 0
        if not self._columns[self._longest].texts:
            named = (place for place, name in enumerate(header) if names.rank(name, names.TEXT) is not None)
            self._longest = next(named, self.width - 1)

    def tidied(self, chunks: Chunks, notes: Notes) -> Chunks:
        """The data rows alone, each as wide as the header."""
        header, width = self._top.header, self.width
        number = 0
        held: list[Row] = []  # a row of totals, until it proves to be the last row or not
        for chunk in chunks:
            if chunk is None:
                yield None
                continue
            rows, held = held, []
            for row in chunk:
                number += 1
                if number <= self._top.height:
                    if number <= self._top.titles and not is_blank(row):
                        notes.add("Title rows left out", f"row {number}")
                elif row == header and width > 1:
                    notes.add("Repeats of the header left out", f"row {number}")
                elif number == self._units:
                    notes.add("Rows of units or dashes left out", f"row {number}")
                elif len(row) == width and (width == 1 or not _is_empty(row)):
                    rows.append(row)
                elif not is_blank(row) and not (len(row) == 1 and _FENCE.fullmatch(as_text(row[0]))):
                    rows.append(self._fitted(row, notes, f"row {number}"))
                else:
                    notes.add("Empty rows left out")
            if rows and width > 1 and _is_total(rows[-1]):
                held = [rows.pop()]
            yield rows
        notes.add("Rows of totals left out", count=len(held))

    def _fitted(self, row: Row, notes: Notes, place: str) -> Row:
        extra = len(row) - self.width
        if len(row) == 1 and self._longest and not self._fit([*row, *[""] * -extra]):
            # A footer, or the rest of a text with an unquoted line break, must not become a label.
            notes.add("Lines with no delimiter, read as text alone", place)
            return [row[0] if column == self._longest else "" for column in range(self.width)]
        if extra < 0:
            notes.add("Short rows filled with empty cells", place)
            return row + [""] * -extra
        while extra and self.width > 1 and is_blank(row[-1:]):
            row, extra = row[:-1], extra - 1
        if not extra:
            return row
        text = self._longest
        joined = self._delimiter.join(map(as_text, row[text : text + extra + 1]))
        mended = [*row[:text], joined, *row[text + extra + 1 :]]
        if self._fit(row[: self.width]) > self._fit(mended):
            notes.add("Rows whose cells beyond the last column were left out", place)
            return row[: self.width]
        if self.width > 1:
            notes.add("Rows with extra cells, which were joined to the text", place)
        return mended

    def _starts_with_units(self, rows: list[Row]) -> bool:
        """Whether the first row has words such as "kg" over columns of numbers, or is a rule of dashes."""
        if len(rows) < 3 or is_blank(rows[0]):
            return False
        if self.width > 1 and _RULE.fullmatch("".join(map(as_text, rows[0]))):
            return True
        cells = zip(map(as_text, rows[0]), Profile.of_columns(rows[1:100], self.width), strict=False)
        return all(column.figures and not is_figure(cell) for cell, column in cells if cell.strip())

    def _fit(self, row: Row) -> int:
        """How many cells are like the others in their column."""
        return sum(
            (column.categories and column.holds(text)) or (column.figures and is_figure(text))
            for text, column in zip((as_text(cell).strip() for cell in row), self._columns, strict=True)
        )


def _is_empty(row: Row) -> bool:
    # The first test settles nearly every row, at a fraction of the cost of the second.
    return not (isinstance(row[0], str) and row[0].strip()) and is_blank(row)


def _is_total(row: Row) -> bool:
    first, *others = [text for cell in row if (text := as_text(cell).strip())]
    figures = all(is_figure(text) or text.startswith("=") for text in others)
    # "sum" beside one number could be a text and its label; a count of rows would not be so small.
    labelled = len(others) == len(row) - 1 and all(len(text) == 1 for text in others)
    return bool(_TOTAL.fullmatch(first.casefold())) and figures and not labelled


def _has_row_names(header: list[str], body: list[Row]) -> bool:
    """Whether each row starts with a number that the header has no name for, as R writes them."""
    return len(body) > 1 and all(
        len(row) == len(header) + 1 and row[0] == str(number) and not is_blank(row[-1:])
        for number, row in enumerate(body[:20], 1)
    )
