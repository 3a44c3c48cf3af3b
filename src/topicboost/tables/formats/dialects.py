"""Delimited text: standard CSV where that fits, and otherwise the dialect that CleverCSV finds."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, dropwhile, islice
from typing import Any, NamedTuple

from topicboost.errors import DataError, LimitError
from topicboost.limits import DOCUMENT_CHARACTERS
from topicboost.tables.cells import Row, is_blank
from topicboost.tables.decoding import split_lines
from topicboost.tables.formats.grids import usual_width
from topicboost.tables.formats.header import has_names
from topicboost.tables.table import Chunks

_NO_CELLS: Row = []
_TRIAL_ROWS = 100
_SNIFFED_CHARACTERS = 20_000


class Dialect(NamedTuple):
    """Settings for `csv.reader`."""

    delimiter: str
    quotechar: str | None = '"'
    escapechar: str | None = None
    skipinitialspace: bool = False

    def reader(self, lines: Iterable[str], *, strict: bool = True) -> Any:
        """A `csv.reader` of `lines`."""
        csv.field_size_limit(max(csv.field_size_limit(), DOCUMENT_CHARACTERS))
        return csv.reader(lines, strict=strict, **self._asdict())

    def first_rows(self, lines: list[str], count: int = _TRIAL_ROWS) -> list[Row]:
        """The first rows that are not blank, read leniently."""
        return [
            row for row in islice(filter(None, self.reader(lines, strict=False)), count) if not is_blank(row)
        ]


def parse(blocks: Iterator[str], dialect: Dialect, name: str) -> Chunks:
    """The rows in pieces of text that each end with a line. A row that does not parse is refused."""
    parsed = handed = 0  # lines

    def lines_of(block: str) -> list[str]:
        nonlocal handed
        handed += len(lines := split_lines(block))
        return lines

    try:
        for block in blocks:
            if dialect[1:] == ('"', None, False) and '"' not in block:
                # The csv module would give the same cells, several times more slowly.
                lines = block.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n").split("\n")
                parsed = handed = handed + len(lines)
                yield [line.split(dialect.delimiter) if line else _NO_CELLS for line in lines if block]
                continue
            # The reader takes further blocks only to finish a quoted cell.
            reader = dialect.reader(chain.from_iterable(map(lines_of, chain([block], blocks))))
            rows: list[Row] = []
            before, boundary = parsed, 0
            for row in reader:
                rows.append(row)
                parsed, boundary = before + reader.line_num, boundary or handed
                if parsed >= boundary:
                    yield rows
                    rows, boundary = [], 0
                    if parsed == handed:
                        break
    except csv.Error as error:
        place = f"{name}, line {parsed + 1}"
        if "field limit" in str(error):
            raise LimitError(
                f"{place}: a cell is over the limit of {DOCUMENT_CHARACTERS:,} characters, or is not closed."
            ) from None
        raise DataError(
            f"{place}: a quoted cell is not closed properly, so it is not clear where the row ends. "
            'Close the quote, and write any quote inside the cell twice ("").'
        ) from None


def find_dialect(lines: list[str], delimiters: str, expected: set[str], *, complete: bool) -> Dialect | None:
    """The dialect of a text that starts with `lines`, or None if no delimiter splits them into columns."""
    start = "".join(lines[:_TRIAL_ROWS])
    trials = {mark: Dialect(mark).first_rows(lines) for mark in delimiters if mark in start}
    named = [mark for mark, rows in trials.items() if has_names(rows, expected)]
    # The rows that a delimiter does not split may be titles and footers.
    splitting = [mark for mark, rows in trials.items() if sum(len(row) > 1 for row in rows) > 0.7 * len(rows)]
    if not (marks := named or splitting):
        return None
    # Sniffers misread a few standard files in a hundred, so those that need none are not put to one.
    marks = [mark for mark in marks if len(set(map(len, trials[mark]))) == 1] or marks
    marks = [mark for mark in marks if is_tight(trials[mark])] or marks
    dialect, first_row = Dialect(marks[0]), trials[marks[0]][0]
    single_quoted = any(len(cell) > 1 and cell[0] == cell[-1] == "'" for cell in first_row)
    if len(marks) > 1 or single_quoted:
        import clevercsv

        found = clevercsv.Sniffer().sniff(start[:_SNIFFED_CHARACTERS], marks)
        if found and found.delimiter in marks:
            dialect = Dialect(found.delimiter, (single_quoted and found.quotechar) or '"')
    if f'{dialect.delimiter} "' in start and all(cell.startswith(" ") for cell in first_row[1:]):
        dialect = dialect._replace(skipinitialspace=True)
    return with_quoting(dialect, lines, complete=complete)


def with_quoting(dialect: Dialect, lines: list[str], *, complete: bool, single: bool = False) -> Dialect:
    """`dialect` if it parses `lines`; or else one with backslashes or no quoting, where that does.

    In a `single` column, any line is a row.
    """
    for quoting in (dialect, dialect._replace(escapechar="\\")):
        try:
            deque(quoting.reader(lines), maxlen=0)
        except csv.Error as error:
            # A cell that is still open may go on after these lines, or be a stray quote.
            if complete or "end of data" not in str(error) or is_unquoted(dialect, lines):
                continue
        return quoting
    return dialect._replace(quotechar=None) if single or is_unquoted(dialect, lines) else dialect


def is_unquoted(dialect: Dialect, lines: list[str]) -> bool:
    """Whether each line is a whole row when quotes are plain text, and most rows have no quoted cell."""
    rows = [line.split(dialect.delimiter) for line in lines if line.strip()]
    width = usual_width(rows[:_TRIAL_ROWS])
    body = list(dropwhile(lambda row: len(row) != width, rows))
    quoted = sum(any(cell.startswith('"') for cell in row) for row in body)
    return width > 1 and all(len(row) == width for row in body) and 2 * quoted < len(body)


def is_tight(rows: list[Row]) -> bool:
    """Whether nearly no row has a space after its delimiters, as a sentence would."""
    return sum(len(row) > 1 and row[1][:1] == row[-1][:1] == " " for row in rows) <= 0.1 * len(rows)
