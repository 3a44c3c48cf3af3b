"""Lines of delimited text to rows of cells, without letting a stray quote swallow the rows after it."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from topicboost.errors import DataError, LimitError
from topicboost.limits import DOCUMENT_CHARACTERS
from topicboost.tables.cells import Row, is_blank
from topicboost.tables.decoding import Lines
from topicboost.tables.grids import usual_width
from topicboost.tables.notes import Notes
from topicboost.tables.profiles import Profile
from topicboost.tables.table import SAMPLE_ROWS, Chunks

_DOUBLED_QUOTE = re.compile(r'\w""|""\w')


class Dialect(NamedTuple):
    delimiter: str
    quote: str = '"'
    escape: str | None = None
    padded: bool = False  # spaces come between a delimiter and an opening quote


@dataclass
class Parser:
    dialect: Dialect
    name: str = ""
    width: int = 0  # 0 until `learn` has seen the rows
    columns: list[Profile] = field(default_factory=list)
    quotes_properly: bool = False  # a program wrote the quotes, so they can be believed

    def learn(self, lines: list[str], *, complete: bool) -> None:
        """Note what a row looks like, in order to recognise one inside a quoted cell."""
        rows = self.sample(lines, Notes(), complete=complete)
        self.width = usual_width(rows)
        rows = [row for row in rows if len(row) == self.width]
        self.columns = Profile.of_columns(rows, self.width)
        delimiter = self.dialect.delimiter
        self.quotes_properly = any(
            delimiter in cell and "\n" not in cell and "\r" not in cell for row in rows for cell in row
        ) or any(map(_DOUBLED_QUOTE.search, lines[:SAMPLE_ROWS]))

    def sample(self, lines: list[str], notes: Notes, *, complete: bool) -> list[Row]:
        """About a thousand rows from `lines`: the start of the input or, if `complete`, all of it."""
        csv.field_size_limit(max(csv.field_size_limit(), DOCUMENT_CHARACTERS))
        rows: list[Row] = []
        used, end = 0, 0
        while len(rows) <= SAMPLE_ROWS and end < len(lines):
            end = 2 * end or SAMPLE_ROWS + 100
            more, count = self._parse(lines[used:end], notes, used, final=complete and end >= len(lines))
            rows, used = rows + more, used + count
        # A quote that is still open here is a stray one if the lines after it are all rows.
        left = [line for line in lines[used:end] if line.strip()]
        if len(left) > 20 and all(self.dialect.delimiter in line for line in left):
            rows += self._parse(lines[used:end], notes, used, final=True)[0]
        return rows

    def rows(self, chunks: Lines, notes: Notes) -> Chunks:
        csv.field_size_limit(max(csv.field_size_limit(), DOCUMENT_CHARACTERS))
        waiting: list[str] = []  # the lines of a row whose quote is still open
        before = retry_at = 0
        for chunk in chunks:
            waiting += chunk or ()
            # Waiting for twice the lines keeps a very long cell from being parsed over and over.
            if chunk is None or len(waiting) >= retry_at:
                rows, used = self._parse(waiting, notes, before, final=False)
                waiting, before = waiting[used:], before + used
                retry_at = 2 * len(waiting)
                yield rows
            if chunk is None:
                yield None
        yield self._parse(waiting, notes, before, final=True)[0]

    def _parse(self, lines: list[str], notes: Notes, before: int, *, final: bool) -> tuple[list[Row], int]:
        """The rows in `lines`, and the number of lines that they took."""
        delimiter, quote, escape, padded = self.dialect
        rows: list[Row] = []
        place, starved = 0, False

        def feed() -> Iterator[str]:
            nonlocal place, starved
            while place < len(lines):
                place += 1
                yield lines[place - 1]
            starved = True

        reader = None
        while place < len(lines):
            line, first = lines[place], place
            if quote not in line and not escape:
                # The csv module would give the same cells, several times more slowly.
                bare = line.rstrip("\r\n")
                rows.append(bare.split(delimiter) if bare else [])
                place += 1
                continue
            reader = reader or csv.reader(
                feed(), delimiter=delimiter, quotechar=quote, escapechar=escape,
                skipinitialspace=padded, strict=True,
            )  # fmt: skip
            try:
                row = next(reader)
            except csv.Error as error:
                if starved and not final:
                    return rows, first
                self._check_stray(lines[first:place], before + first + 1, error)
                reader, starved = None, False
            else:
                if place == first + 1 or not self._swallows(lines[first + 1 : place], row):
                    rows.append(row)
                    continue
            notes.add("Lines with a stray quote, which was kept as text", f"line {before + first + 1}")
            rows.append(self._loosely(line))
            place = first + 1
        return rows, place

    def _loosely(self, line: str) -> Row:
        """Split one line, taking as quoted only the cells that both start and end with a quote."""
        delimiter, quote = re.escape(self.dialect.delimiter), self.dialect.quote
        line = line.rstrip("\r\n")
        plain = line.split(self.dialect.delimiter)
        enclosed = [cell[1:-1] if len(cell) > 1 and cell[0] == cell[-1] == quote else cell for cell in plain]
        if len(plain) == self.width:
            return enclosed
        cell = rf"{delimiter}(?:{quote}(.*?){quote} *(?={delimiter}|$)|([^{delimiter}]*))"
        found = re.findall(cell, self.dialect.delimiter + line)
        return [inside.replace(quote * 2, quote) or bare for inside, bare in found]

    def _swallows(self, inside: list[str], row: Row) -> bool:
        """Whether the later lines of a well-quoted cell are in truth rows between two stray quotes."""
        if self.width < 2 or self.quotes_properly:
            return False
        split = [line.rstrip("\r\n").split(self.dialect.delimiter) for line in inside[:20] if line.strip()]
        if self.dialect.delimiter == "\t":
            wide = all(len(cells) == self.width and not is_blank(cells[:1]) for cells in split)
            # The last line of any quoted cell carries the rest of its row, so alone it proves little.
            if wide and len(split) > 1:
                return True
        return all(map(self._is_like_row, split)) and (len(split) > 1 or self._opens_with_row(row))

    def _opens_with_row(self, row: Row) -> bool:
        """Whether the row's first line, up to the line break inside its cell, is a whole row too."""
        first_line = self.dialect.delimiter.join(row).splitlines()[0]
        return self._is_like_row(first_line.split(self.dialect.delimiter))

    def _is_like_row(self, cells: list[str]) -> bool:
        if len(cells) < self.width:
            return False
        # Delimiters in the text shift the later cells, so each column is also counted from the right.
        familiar = [
            column.holds(cells[place]) or column.holds(cells[place - self.width])
            for place, column in enumerate(self.columns)
            if column.categories
        ]
        return bool(familiar) and all(familiar)

    def _check_stray(self, lines: list[str], number: int, error: csv.Error) -> None:
        """Refuse a badly quoted row whose lines do not stand as rows of their own."""
        following = next((line for line in lines[1:] if line.strip()), None)
        if following is None or following.count(self.dialect.delimiter) + 1 >= self.width:
            return
        if "field limit" in str(error):
            raise LimitError(
                f"{self.name}, line {number}: a cell is over the limit of {DOCUMENT_CHARACTERS:,} characters."
            )
        raise DataError(
            f"{self.name}, line {number}: a quoted cell is not closed properly, so it is not clear where the "
            'row ends. Close the quote, and write any quote inside the cell twice ("").'
        )
