"""A grid of cells, from a delimited file or a sheet, tidied into a table."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import compress

from topicboost.errors import DataError
from topicboost.limits import check_columns
from topicboost.tables.cells import Row, as_text, is_blank, quoted
from topicboost.tables.formats.header import find_top, is_more_header, is_text_name
from topicboost.tables.names import numbered
from topicboost.tables.profiles import is_figure, profiles
from topicboost.tables.table import SAMPLE_ROWS, Chunks, Notes, Table

START_ROWS = SAMPLE_ROWS + 100  # enough for the sample and the rows above it
_MOST_HEADER_ROWS = 4
_TOTAL = re.compile(r"((grand |sub)?totals?|sum|summe|gesamt|合计|总计|合計|總計)\b[\s:：]*(\d+( \w+)?)?")


def usual_width(rows: list[Row]) -> int:
    """The commonest number of cells in a row; the smaller of two that are equally common."""
    widths = Counter(len(row) for row in rows if not is_blank(row))
    return min(widths, key=lambda width: (-widths[width], width), default=1)


class Grid:
    """The shape of the grid that begins with the rows `start`, in the input `name`."""

    def __init__(self, name: str, start: list[Row], expected: set[str], delimiter: str = "") -> None:
        self._name, self._start, self._delimiter = name, start, delimiter
        header, titles = find_top(start, expected)
        self.names, self.height = header, titles + bool(header)  # rows above the data
        body = [row for row in start[self.height :] if not is_blank(row)]
        self._width = width = len(header) or usual_width(body)
        check_columns(width, name)
        self.header = header or (numbered(width) if width > 1 else ["text"])
        self._columns = profiles([row for row in body[:-1] if len(row) == width], width)
        named = [is_text_name(name, expected) for name in self.header]
        self._text = max(range(width), key=lambda place: (self._columns[place].length, named[place]))
        notes = Notes()
        for number, row in enumerate(start[:titles], 1):
            notes.add("Title rows left out", f"row {number}", count=not is_blank(row))
        if header and width > 1 and len(body) > _MOST_HEADER_ROWS + 1:
            below = profiles(body[_MOST_HEADER_ROWS - 1 : -1], width)
            while self.height < titles + _MOST_HEADER_ROWS and is_more_header(start[self.height], below):
                self.height += 1
                notes.add("Further header rows left out", f"row {self.height}")
        self.remarks = notes.sentences()
        if not header and width > 1:
            self.remarks.append("No header row was found, so the first row is data.")

    def table(self, kind: str, read: Callable[[], Chunks]) -> Table:
        """The table in the rows that `read` gives: the data rows alone, each as wide as the header."""
        sample = next(self._tidied(iter([self._start]), Notes(), strict=False))[:SAMPLE_ROWS]

        def chunks(notes: Notes) -> Chunks:
            return self._tidied(read(), notes, strict=True)

        return Table(self._name, kind, self.header, sample, chunks, self.remarks, self._delimiter)

    def _tidied(self, chunks: Chunks, notes: Notes, *, strict: bool) -> Chunks:
        width, header, before = self._width, self.header, 0
        joined = "".join if self._delimiter else lambda row: "".join(map(as_text, row))
        held: list[Row] = []  # a row of totals, until it proves to be the last row or not
        for chunk in chunks:
            above = max(self.height - before, 0)
            rows, data = held, chunk[above:]
            notes.add("Empty rows left out", count=data.count([]))
            for number, row in compress(enumerate(data, before + above + 1), data) if any(data) else ():
                if row == header and width > 1:
                    notes.add("Repeats of the header left out", f"row {number}")
                elif len(row) == width and (width == 1 or joined(row).strip(" \xa0")):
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
            held = [rows.pop()] if rows and width > 1 and self._is_total(rows[-1]) else []
            yield rows
        notes.add("Rows of totals left out", count=len(held))

    def _fitted(self, row: Row, notes: Notes, place: str) -> Row | None:
        """The row with as many cells as the header, or None if that would take a guess."""
        text, width, extra = self._text, self._width, len(row) - self._width
        if extra < 0:
            notes.add("Short rows filled with empty cells", place)
            # A footer, or the rest of a text with an unquoted line break, must not become a label.
            before = text if len(row) == 1 and not self._columns[0].fits(row[0]) else 0
            return [""] * before + row + [""] * (-extra - before)
        if width > 1 and is_blank(row[width:]) and (self._ends_well(row) or not self._columns[0].cells):
            return row[:width]
        joined = self._delimiter.join(map(as_text, row[text : text + extra + 1]))
        mended = [*row[:text], joined, *row[text + extra + 1 :]]
        notes.add("Rows with extra cells, which were joined to the text", place, count=width > 1)
        return mended if self._ends_well(mended) else None

    def _ends_well(self, row: Row) -> bool:
        """Whether each cell after the text is empty or like the others in its column."""
        after = range(self._text + 1, self._width)
        return all(is_blank([row[place]]) or self._columns[place].fits(row[place]) for place in after)

    def _is_total(self, row: Row) -> bool:
        first, *others = [as_text(cell).strip() for cell in row if not is_blank([cell])] or [""]
        pairs = zip(map(as_text, row), self._columns, strict=True)
        labelled = any(column.categories and text in column.labels for text, column in pairs)
        are_sums = all(is_figure(text) or text.startswith("=") for text in others)
        return bool(_TOTAL.fullmatch(first.casefold())) and are_sums and not labelled
